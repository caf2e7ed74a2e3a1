// Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py.

import OpenAI from "openai";

const client = (odd: string) => new OpenAI({ baseURL: `${process.argv[2]}/${odd}`, apiKey: "the-key" });

async function vectors(odd: string): Promise<string> {
  const { data } = await client(odd).embeddings.create({ model: "m", input: ["a", "b", "c"] });
  return JSON.stringify(data.map((item) => item.embedding));
}

async function streamedArguments(odd: string): Promise<string[]> {
  const stream = client(odd).chat.completions.stream({
    model: "gpt-5.4-mini",
    messages: [{ role: "user", content: "Hi" }],
    tools: [{ type: "function", function: { name: "weather" } }],
  });
  const calls = (await stream.finalMessage()).tool_calls ?? [];
  return calls.flatMap((made) => (made.type === "function" ? made.function.arguments : []));
}

const [apart, shared] = [await streamedArguments("plain"), await streamedArguments("shared-index")];
const failed = await client("error-in-200").chat.completions.create({
  model: "gpt-5.4-mini",
  messages: [{ role: "user", content: "Hi" }],
});
const faults = {
  "ai.errors.in_body": failed.choices === undefined,
  "ai.embedding.shuffled": (await vectors("shuffled")) === "[[2],[0],[1]]",
  "ai.embedding.short_batch": (await vectors("short")) === "[[0],[1]]",
  "ai.embedding.encoding": (await vectors("numbers")) === "[[],[],[]]",
  "tools.streamed.shared_key": apart.length === 2 && shared.length === 1 && shared[0] === apart.join(""),
};
console.log(JSON.stringify({ openai: faults }));

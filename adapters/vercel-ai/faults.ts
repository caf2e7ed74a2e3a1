// Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py.

import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { type LanguageModel, embedMany, generateText, jsonSchema, streamText, tool } from "ai";

const target = (odd: string) => ({ baseURL: `${process.argv[2]}/${odd}`, apiKey: "the-key" });
const tools = { weather: tool({ inputSchema: jsonSchema({ type: "object" }) }) };

async function vectors(odd: string): Promise<string> {
  const { embeddings } = await embedMany({ model: createOpenAI(target(odd)).embedding("m"), values: ["a", "b", "c"] });
  return JSON.stringify(embeddings);
}

async function rounds(model: LanguageModel): Promise<boolean> {
  const [made] = await streamText({ model, prompt: "Hi", tools }).toolCalls;
  return !made.invalid && JSON.stringify(made.input) === '{"id":1234567890123456800}';
}

const unknown = await generateText({ model: createOpenAI(target("unknown-finish"))("gpt-5.4-mini"), prompt: "Hi" });
const reasoned = await generateText({
  model: createOpenAI(target("reasoning-text"))("gpt-oss-120b"),
  prompt: "Hi",
  tools,
});
const thinks = (value: unknown) => JSON.stringify(value).includes("Look it up.");
const openai = {
  "ai.finish.unknown_word": unknown.finishReason === "stop" && unknown.rawFinishReason === undefined,
  "ai.embedding.shuffled": (await vectors("shuffled")) === "[[2],[0],[1]]",
  "ai.embedding.short_batch": (await vectors("short")) === "[[0],[1]]",
  "tools.second_turn.state": thinks(reasoned.response.body) && !thinks(reasoned.response.messages),
  "tools.call.large_numbers": await rounds(createOpenAI(target("large-number"))("gpt-5.4-mini")),
};
const redirected = generateText({ model: createAnthropic(target("redirect"))("claude-haiku-4-5"), prompt: "Hi" });
const anthropic = {
  "ai.key.redirect": String(await redirected.catch(String)).includes("the key arrived"),
  "tools.call.large_numbers": await rounds(createAnthropic(target("large-number"))("claude-haiku-4-5")),
};
console.log(JSON.stringify({ openai, anthropic }));

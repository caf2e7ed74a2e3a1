// OpenAI's Node SDK, through chat completions and embeddings.

import OpenAI from "openai";

import { history } from "./history.ts";
import { type Call, type Failure, type Result, outcomeOf, piece, serve, withCalls } from "./protocol.mjs";

const OUTCOMES = { stop: "answered", tool_calls: "tool_calls", length: "over_budget", content_filter: "refused" } as const;

function connect(call: Call): OpenAI {
  return new OpenAI({ baseURL: call.host, apiKey: call.key });
}

function choice(given: Call["tool_choice"]): OpenAI.ChatCompletionToolChoiceOption | undefined {
  return given && typeof given === "object" ? { type: "function", function: given } : (given ?? undefined);
}

function request({ model, instructions, messages, schema, max_output, tools, tool_choice }: Call) {
  return {
    model,
    messages: [...(instructions ? [{ role: "system" as const, content: instructions }] : []), ...history(messages)],
    tools: tools?.map((tool) => ({ type: "function" as const, function: tool })),
    tool_choice: choice(tool_choice),
    max_completion_tokens: max_output ?? undefined,
    // Not `strict`: the SDK closes the objects of a Zod schema, but not those of a given one.
    response_format: schema ? { type: "json_schema" as const, json_schema: { name: "answer", schema } } : undefined,
  };
}

function readCall(made: OpenAI.ChatCompletionMessageToolCall) {
  if (made.type === "custom") throw new Error("the answer calls a custom tool");
  return { id: made.id, name: made.function.name, text: made.function.arguments };
}

function read(call: Call, { choices, usage }: OpenAI.ChatCompletion): Result {
  const { message, finish_reason } = choices[0];
  const cached = usage?.prompt_tokens_details?.cached_tokens ?? 0;
  const result: Result = {
    outcome: message.refusal ? "refused" : outcomeOf(finish_reason, OUTCOMES),
    text: message.content ?? "",
    refusal: message.refusal,
    usage: usage ? { input: usage.prompt_tokens, output: usage.completion_tokens, cached } : null,
  };
  return withCalls(call, result, () => message.tool_calls?.map(readCall) ?? [], message);
}

async function generate(call: Call): Promise<Result> {
  return read(call, await connect(call).chat.completions.create(request(call)));
}

async function stream(call: Call): Promise<Result> {
  const events = connect(call).chat.completions.stream({ ...request(call), stream_options: { include_usage: true } });
  return read(call, await events.on("content", (delta) => piece(delta)).finalChatCompletion());
}

async function embed(call: Call): Promise<Result> {
  const options = { model: call.model, input: call.texts ?? [], dimensions: call.dimensions ?? undefined };
  const { data, usage } = await connect(call).embeddings.create(options);
  return {
    outcome: "answered",
    vectors: data.map((item) => item.embedding),
    usage: usage ? { input: usage.prompt_tokens, output: 0, cached: 0 } : null,
  };
}

function explain(error: unknown): Failure {
  if (error instanceof OpenAI.APIConnectionError) return { code: "ai.network" };
  return error instanceof OpenAI.APIError ? { status: error.status, retryAfter: error.headers?.get("retry-after") } : {};
}

await serve("openai", explain, { generate, stream, embed });

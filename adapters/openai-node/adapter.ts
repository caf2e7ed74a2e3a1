// OpenAI's Node SDK, through chat completions and embeddings.

import OpenAI from "openai";

import { type Call, type Failure, type Result, outcomeOf, piece, serve } from "./protocol.mjs";

const OUTCOMES = { stop: "answered", length: "over_budget", content_filter: "refused" } as const;

function connect(call: Call): OpenAI {
  return new OpenAI({ baseURL: call.host, apiKey: call.key });
}

function request({ model, instructions, messages, schema, max_output }: Call) {
  return {
    model,
    messages: [...(instructions ? [{ role: "system" as const, content: instructions }] : []), ...(messages ?? [])],
    max_completion_tokens: max_output ?? undefined,
    // Not `strict`: the SDK closes the objects of a Zod schema, but not those of a given one.
    response_format: schema ? { type: "json_schema" as const, json_schema: { name: "answer", schema } } : undefined,
  };
}

function read({ choices, usage }: OpenAI.ChatCompletion): Result {
  const { message, finish_reason } = choices[0];
  const cached = usage?.prompt_tokens_details?.cached_tokens ?? 0;
  return {
    outcome: message.refusal ? "refused" : outcomeOf(finish_reason, OUTCOMES),
    text: message.content ?? "",
    refusal: message.refusal,
    usage: usage ? { input: usage.prompt_tokens, output: usage.completion_tokens, cached } : null,
  };
}

async function generate(call: Call): Promise<Result> {
  return read(await connect(call).chat.completions.create(request(call)));
}

async function stream(call: Call): Promise<Result> {
  const events = connect(call).chat.completions.stream({ ...request(call), stream_options: { include_usage: true } });
  return read(await events.on("content", (delta) => piece(delta)).finalChatCompletion());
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

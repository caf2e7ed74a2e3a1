// Vercel's AI SDK. Its default on the OpenAI wire is the Responses API.

import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { APICallError, NoObjectGeneratedError, Output, RetryError } from "ai";
import { embedMany, generateText, jsonSchema, streamText } from "ai";
import type { FinishReason, LanguageModelUsage } from "ai";

import { type Call, type Failure, type Result, outcomeOf, piece, serve } from "./protocol.mjs";

const OUTCOMES = { stop: "answered", length: "over_budget", "content-filter": "refused" } as const;

function openai(call: Call) {
  return createOpenAI({ baseURL: call.host, apiKey: call.key ?? undefined });
}

function anthropic(call: Call) {
  // This provider's base URL includes the API version, which the dialect's host doesn't.
  const baseURL = new URL("v1", call.host.endsWith("/") ? call.host : `${call.host}/`).href;
  return createAnthropic({ baseURL, apiKey: call.key ?? undefined });
}

function request(call: Call) {
  return {
    model: (process.env.WIREPROOF_DIALECT === "anthropic" ? anthropic : openai)(call)(call.model),
    system: call.instructions ?? undefined,
    messages: call.messages ?? [],
    maxOutputTokens: call.max_output ?? undefined,
    output: call.schema ? Output.object({ schema: jsonSchema(call.schema) }) : undefined,
    // The SDK closes the objects of a Zod schema, but not those of a given one.
    providerOptions: { openai: { strictJsonSchema: false } },
  };
}

function read(finish: FinishReason, text: string, counts: LanguageModelUsage): Result {
  const { inputTokens: input, outputTokens: output, inputTokenDetails: details } = counts;
  const usage = input === undefined ? null : { input, output: output ?? 0, cached: details.cacheReadTokens ?? 0 };
  return { outcome: outcomeOf(finish, OUTCOMES), text, usage };
}

async function generate(call: Call): Promise<Result> {
  try {
    const reply = await generateText(request(call));
    const result = read(reply.finishReason, reply.text, reply.usage);
    return call.schema && result.outcome === "answered" ? { ...result, value: reply.output } : result;
  } catch (error) {
    // A typed answer that was refused or cut off is an exception that says why.
    if (!NoObjectGeneratedError.isInstance(error) || !error.usage) throw error;
    if (error.finishReason !== "length" && error.finishReason !== "content-filter") throw error;
    return read(error.finishReason, error.text ?? "", error.usage);
  }
}

async function stream(call: Call): Promise<Result> {
  // Errors arrive as parts; the default handler would log them as well.
  const reply = streamText({ ...request(call), onError() {} });
  for await (const part of reply.fullStream) {
    if (part.type === "text-delta") piece(part.text);
    if (part.type === "error") throw part.error;
  }
  const result = read(await reply.finishReason, await reply.text, await reply.usage);
  return call.schema && result.outcome === "answered" ? { ...result, value: await reply.output } : result;
}

async function embed(call: Call): Promise<Result> {
  const { embeddings, usage } = await embedMany({
    model: openai(call).embedding(call.model),
    values: call.texts ?? [],
    providerOptions: { openai: { dimensions: call.dimensions ?? undefined } },
  });
  const counts = Number.isNaN(usage.tokens) ? null : { input: usage.tokens, output: 0, cached: 0 };
  return { outcome: "answered", vectors: embeddings, usage: counts };
}

function explain(error: unknown): Failure {
  if (RetryError.isInstance(error)) return explain(error.lastError);
  if (!APICallError.isInstance(error)) return {};
  if (error.statusCode === undefined) return { code: "ai.network" };
  return { status: error.statusCode, retryAfter: error.responseHeaders?.["retry-after"], body: error.responseBody };
}

await serve("ai", explain, { generate, stream, embed });

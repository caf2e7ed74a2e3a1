// Vercel's AI SDK. Its default on the OpenAI wire is the Responses API.

import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { APICallError, NoObjectGeneratedError, Output, RetryError, UnsupportedFunctionalityError } from "ai";
import { embedMany, generateText, jsonSchema, streamText, tool } from "ai";
import type { FinishReason, LanguageModelUsage, StepResult, ToolChoice, ToolSet, TypedToolCall } from "ai";

import { history } from "./history.ts";
import { type Call, type Failure, type Result, type Tool, outcomeOf, piece, serve, withCalls } from "./protocol.mjs";

const OUTCOMES = {
  stop: "answered",
  "tool-calls": "tool_calls",
  length: "over_budget",
  "content-filter": "refused",
} as const;

function openai(call: Call) {
  return createOpenAI({ baseURL: call.host, apiKey: call.key ?? undefined });
}

function anthropic(call: Call) {
  // This provider's base URL includes the API version, which the dialect's host doesn't.
  const baseURL = new URL("v1", call.host.endsWith("/") ? call.host : `${call.host}/`).href;
  return createAnthropic({ baseURL, apiKey: call.key ?? undefined });
}

// A tool without `execute` ends the run with its call.
function toolSet(tools: Tool[]): ToolSet {
  const define = ({ description, parameters }: Tool) => tool({ description, inputSchema: jsonSchema(parameters) });
  return Object.fromEntries(tools.map((each) => [each.name, define(each)]));
}

function choice(given: Call["tool_choice"]): ToolChoice<ToolSet> | undefined {
  return given && typeof given === "object" ? { type: "tool", toolName: given.name } : (given ?? undefined);
}

function request(call: Call) {
  return {
    model: (process.env.WIREPROOF_DIALECT === "anthropic" ? anthropic : openai)(call)(call.model),
    system: call.instructions ?? undefined,
    messages: history(call.messages ?? []),
    tools: call.tools ? toolSet(call.tools) : undefined,
    toolChoice: choice(call.tool_choice),
    maxOutputTokens: call.max_output ?? undefined,
    output: call.schema ? Output.object({ schema: jsonSchema(call.schema) }) : undefined,
    // The SDK closes the objects of a Zod schema, but not those of a given one. With storage on, it would send
    // references in place of earlier messages.
    providerOptions: { openai: { strictJsonSchema: false, store: false } },
  };
}

function read(finish: FinishReason, text: string, counts: LanguageModelUsage): Result {
  const { inputTokens: input, outputTokens: output, inputTokenDetails: details } = counts;
  const usage = input === undefined ? null : { input, output: output ?? 0, cached: details.cacheReadTokens ?? 0 };
  return { outcome: outcomeOf(finish, OUTCOMES), text, usage };
}

function readCall(made: TypedToolCall<ToolSet>) {
  if (made.invalid) throw made.error;
  return { id: made.toolCallId, name: made.toolName, arguments: made.input };
}

function readStep(call: Call, [step]: StepResult<ToolSet>[]): Result {
  const calls = () => step.toolCalls.filter((made) => !made.providerExecuted).map(readCall);
  return withCalls(call, read(step.finishReason, step.text, step.usage), calls, step.response.messages);
}

async function generate(call: Call): Promise<Result> {
  try {
    const reply = await generateText(request(call));
    const result = readStep(call, reply.steps);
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
  const result = readStep(call, await reply.steps);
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
  if (UnsupportedFunctionalityError.isInstance(error)) return { code: "ai.unsupported" };
  if (!APICallError.isInstance(error)) return {};
  if (error.statusCode === undefined) return { code: "ai.network" };
  return { status: error.statusCode, retryAfter: error.responseHeaders?.["retry-after"], body: error.responseBody };
}

await serve("ai", explain, { generate, stream, embed });

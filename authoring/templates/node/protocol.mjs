// @ts-check
// The adapter protocol. A package folder must stand alone, so each has the same copy of this file.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

/** @typedef {"answered" | "tool_calls" | "refused" | "over_budget"} Outcome */
/** @typedef {{ name: string, description: string, parameters: Record<string, unknown> }} Tool */
/** @typedef {{ id: string, name: string, arguments: Record<string, unknown> }} ToolCall */
/** @typedef {{ media_type: string, name?: string } & ({ data: string } | { url: string })} Media `data` is base64 */

/** @typedef {{ role: "user", content: string, media?: Media[] }} UserMessage */
/** @typedef {{ role: "assistant", content: string, tool_calls?: ToolCall[], state?: unknown }} AssistantMessage */
/** @typedef {{ role: "tool", id: string, content: string, failed?: boolean }} ToolMessage */
/** @typedef {UserMessage | AssistantMessage | ToolMessage} Message */

/**
 * @typedef {object} Call
 * @property {"generate" | "stream" | "embed"} op
 * @property {string} host
 * @property {string | null} key
 * @property {string} model
 * @property {string | null} instructions
 * @property {Message[] | null} messages
 * @property {Tool[] | null} [tools] only for an adapter that fills `tools`
 * @property {"auto" | "none" | "required" | { name: string } | null} [tool_choice]
 * @property {Record<string, unknown> | null} schema
 * @property {number | null} max_output
 * @property {string[] | null} texts
 * @property {number | null} dimensions
 */

/**
 * @typedef {object} Usage
 * @property {number} input all prompt tokens, cached ones included
 * @property {number} output all generated tokens, reasoning included
 * @property {number} cached
 */

/**
 * @typedef {object} Result
 * @property {Outcome} outcome
 * @property {string} [text]
 * @property {unknown} [value] the decoded answer, where the library decodes it
 * @property {string | null} [refusal]
 * @property {ToolCall[]} [tool_calls]
 * @property {AssistantMessage} [message]
 * @property {number[][]} [vectors]
 * @property {Usage | null} usage
 */

/**
 * A tool call as the library hands it over, with either `arguments` or their JSON `text`.
 * @typedef {object} Requested
 * @property {string | null} [id] absent where wire and library give none
 * @property {string} name
 * @property {unknown} [arguments]
 * @property {string} [text]
 */

/**
 * What a library's exception says besides its message.
 * @typedef {object} Failure
 * @property {"ai.network" | "ai.unsupported"} [code]
 * @property {number | null} [status]
 * @property {string | number | null} [retryAfter]
 * @property {string} [body]
 */

/**
 * Translates the library's finish word. Noticing that there is none is the library's job.
 * @type {(word: string | null | undefined, outcomes: Record<string, Outcome>) => Outcome}
 */
export function outcomeOf(word, outcomes) {
  const outcome = word ? new Map(Object.entries(outcomes)).get(word) : "answered";
  if (!outcome) throw new Error(`the answer ended with ${word}`);
  return outcome;
}

/** A choice, or a kind of media, that the wire or the library lacks. */
export class UnsupportedError extends Error {
  name = "UnsupportedError";
}

/**
 * Adds the calls and the assistant's message to a result. A reply that was refused or cut off has neither.
 * @param {Call} call
 * @param {Result} result
 * @param {() => Requested[]} readCalls
 * @param {unknown} state the library's own message
 * @returns {Result}
 */
export function withCalls(call, result, readCalls, state) {
  if (result.outcome === "refused" || result.outcome === "over_budget") return result;
  const earlier = callsIn(call.messages ?? []).length;
  const calls = (call.tools?.length ? readCalls() : []).map(({ id, name, arguments: given, text }, index) => ({
    id: id ?? `call${String(earlier + index + 1).padStart(5, "0")}`,
    name,
    arguments: text ? decoded(text) : asObject(given ?? {}),
  }));
  if (!calls.length && result.outcome === "tool_calls") {
    throw new Error("the answer ended for a tool call, but has none of a tool that was offered");
  }
  if (!call.tools?.length) return result;
  /** @type {AssistantMessage} */
  const message = { role: "assistant", content: result.text ?? "", tool_calls: calls, state };
  return calls.length ? { ...result, outcome: "tool_calls", tool_calls: calls, message } : { ...result, message };
}

/** @type {(messages: Message[]) => ToolCall[]} */
export function callsIn(messages) {
  return messages.flatMap((message) => (message.role === "assistant" && message.tool_calls) || []);
}

/** @type {(value: unknown) => Record<string, unknown>} */
function asObject(value) {
  if (typeof value !== "object" || Array.isArray(value)) throw new Error("a call's arguments aren't an object");
  return { ...value };
}

/**
 * Arguments are printed as they came, since decoding rounds whole numbers above 2^53.
 * @type {WeakMap<object, string>}
 */
const sources = new WeakMap();

/** @type {(text: string) => Record<string, unknown>} */
function decoded(text) {
  const value = JSON.parse(text);
  const object = asObject(value ?? {});
  // In valid JSON a line break can only be white space.
  if (value) sources.set(object, text.replace(/[\r\n]/g, " "));
  return object;
}

/** @param {string} text */
export function piece(text) {
  if (text) say({ piece: text });
}

/** @param {object} line */
function say(line) {
  const mark = randomUUID();
  /** @type {string[]} */
  const texts = [];
  const marked = JSON.stringify(line, (_name, value) => {
    const text = sources.get(value);
    if (text) texts.push(text);
    return text ? mark : value;
  });
  process.stdout.write(`${marked.replaceAll(`"${mark}"`, () => String(texts.shift()))}\n`);
}

/** @type {(library: string) => string} */
function installedVersion(library) {
  return JSON.parse(readFileSync(new URL(`node_modules/${library}/package.json`, import.meta.url), "utf8")).version;
}

/**
 * Answers calls until stdin ends. Without a `version`, that of the installed `library` is reported.
 * @param {string} library
 * @param {(error: unknown) => Failure} explain
 * @param {Record<Call["op"], (call: Call) => Promise<Result>>} operations
 * @param {string} [version]
 * @returns {Promise<void>}
 */
export async function serve(library, explain, operations, version = installedVersion(library)) {
  say({ ready: 1, library, version });
  for await (const line of createInterface({ input: process.stdin })) {
    /** @type {Call} */
    const call = JSON.parse(line);
    try {
      say(await operations[call.op](call));
    } catch (error) {
      /** @type {Failure} */
      const failure = error instanceof UnsupportedError ? { code: "ai.unsupported" } : explain(error);
      const { code = "ai.provider", status, retryAfter, body } = failure;
      const message = error instanceof Error ? `${error.name}: ${error.message}` : JSON.stringify(error);
      // A Retry-After that is a date becomes NaN, which is written as null.
      const details = { status, retry_after: retryAfter ? Number(retryAfter) : null, body };
      say({ ok: false, error: { code, message, details } });
    }
  }
}

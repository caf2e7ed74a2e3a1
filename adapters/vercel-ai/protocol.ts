// The adapter protocol. A package folder must stand alone, so each has the same copy of this file.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

export type Outcome = "answered" | "refused" | "over_budget";

export interface Call {
  op: "generate" | "stream" | "embed";
  host: string;
  key: string | null;
  model: string;
  instructions: string | null;
  messages: { role: "user" | "assistant"; content: string }[] | null;
  schema: Record<string, unknown> | null;
  max_output: number | null;
  texts: string[] | null;
  dimensions: number | null;
}

export interface Result {
  outcome: Outcome;
  text?: string;
  value?: unknown;
  refusal?: string | null;
  vectors?: number[][];
  usage: { input: number; output: number; cached: number } | null;
}

/** What a library's exception says besides its message. */
export interface Failure {
  code?: "ai.network";
  status?: number;
  retryAfter?: string | null;
  body?: string;
}

/** Translates the library's finish word. Noticing that there is none is the library's job. */
export function outcomeOf(word: string | null | undefined, outcomes: Record<string, Outcome>): Outcome {
  const outcome = word ? new Map(Object.entries(outcomes)).get(word) : "answered";
  if (!outcome) throw new Error(`the answer ended with ${word}`);
  return outcome;
}

export function piece(text: string): void {
  if (text) say({ piece: text });
}

function say(line: object): void {
  process.stdout.write(`${JSON.stringify(line)}\n`);
}

export async function serve(
  library: string,
  explain: (error: unknown) => Failure,
  operations: Record<Call["op"], (call: Call) => Promise<Result>>,
): Promise<void> {
  const { version } = JSON.parse(readFileSync(new URL(`node_modules/${library}/package.json`, import.meta.url), "utf8"));
  say({ ready: 1, library, version });
  for await (const line of createInterface({ input: process.stdin })) {
    const call: Call = JSON.parse(line);
    try {
      say(await operations[call.op](call));
    } catch (error) {
      const { code = "ai.provider", status, retryAfter, body } = explain(error);
      const message = error instanceof Error ? `${error.name}: ${error.message}` : JSON.stringify(error);
      // A Retry-After that is a date becomes NaN, which is written as null.
      const details = { status, retry_after: retryAfter ? Number(retryAfter) : null, body };
      say({ ok: false, error: { code, message, details } });
    }
  }
}

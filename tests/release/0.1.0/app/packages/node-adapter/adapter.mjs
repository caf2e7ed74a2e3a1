// @ts-check
// Lets wireproof call a library: one JSON call a line on stdin, pieces and one result a line on stdout.
//
// Put your library in `generate`, `stream` and `embed`. Use its ordinary API and mend nothing here:
// the verdict is about the library.

import { createInterface } from "node:readline";

import { Client } from "./client.mjs";
import { Failure } from "./protocol.mjs";

/** @import { Call, Result } from "./protocol.mjs" */

const LIBRARY = "stand-in";
const VERSION = "0.1.0";

/** @type {(call: Call) => Promise<Result>} */
const generate = (call) => new Client(call.host, call.key).generate(call);

/** @type {(call: Call, onPiece: (piece: string) => void) => Promise<Result>} */
const stream = (call, onPiece) => new Client(call.host, call.key).stream(call, onPiece);

/** @type {(call: Call) => Promise<Result>} */
const embed = (call) => new Client(call.host, call.key).embed(call);

/** @param {Call} call */
function answer(call) {
  if (call.op === "embed") return embed(call);
  if (call.op === "stream") return stream(call, (piece) => say({ piece }));
  return generate(call);
}

/** @param {object} line */
function say(line) {
  process.stdout.write(`${JSON.stringify(line)}\n`);
}

say({ ready: 1, library: LIBRARY, version: VERSION });
for await (const line of createInterface({ input: process.stdin })) {
  try {
    say(await answer(JSON.parse(line)));
  } catch (error) {
    // Take the status and the delay from your library's own error type.
    const details = error instanceof Failure ? { status: error.status, retry_after: error.retryAfter } : {};
    const message = error instanceof Error ? error.message : String(error);
    say({ ok: false, error: { code: "ai.provider", message, details } });
  }
}

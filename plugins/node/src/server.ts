// Starts and ends `wireproof serve`, or joins the one that is running this test command.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { findBinary } from "./binary.js";
import { control } from "./control.js";

/** The line that `serve --json` prints once it is listening. */
export interface ServerInfo {
  host: string;
  origin: string;
  hosts: Record<string, string>;
  env: Record<string, string>;
  /** The proxy variables of the guard against going live. Empty when it is off. */
  guard: Record<string, string>;
  /** Variables to remove, such as a real credential that an SDK would prefer to the dummy. */
  unset: string[];
  strict: boolean;
}

/** `partial`: the tests passed, but not all of them ran, so a recording that went unused may still be needed. */
export type Outcome = "passed" | "partial" | "failed";

export interface Server {
  info: ServerInfo;
  /** Ends a server that was started here. It rejects if the server fails a run whose tests passed. */
  finish(outcome: Outcome): Promise<void>;
}

const LAST_LINE: Record<Outcome, string> = { passed: "0\n", partial: "0 partial\n", failed: "1\n" };

/** The server of an outer `wireproof serve … --`, or else a new one with these arguments. */
export async function openServer(args: readonly string[], cwd: string): Promise<Server> {
  const outer = process.env.WIREPROOF_HOST;
  return outer ? join(outer) : start(args, cwd);
}

async function join(host: string): Promise<Server> {
  const info = await control<ServerInfo>("GET", host, "server").catch((cause: Error) => {
    const remedy = "WIREPROOF_HOST names that server; unset it to have one started.";
    throw new Error(`${cause.message}\n${remedy}`, { cause });
  });
  // The outer command gives the verdict.
  return { info, finish: async () => {} };
}

async function start(args: readonly string[], cwd: string): Promise<Server> {
  const command = ["wireproof serve", ...args].join(" ");
  // The server stops when its stdin closes, so it can't outlive this process, even a killed one.
  const child = spawn(findBinary(), ["serve", "--json", "--watch-stdin", ...args], { cwd });
  await once(child, "spawn");
  child.stderr.on("data", (chunk: Buffer) => process.stderr.write(chunk));
  // A write to a server that has died fails; its exit is what gets reported.
  child.stdin.on("error", () => {});
  const closed = once(child, "close");
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function failure(what: string, firstLine = ""): Promise<Error> {
    let output = firstLine;
    for await (const line of lines) output += `\n${line}`;
    const [code, signal] = await closed;
    return new Error(`\`${command}\` ${what}: ${explain(output) ?? `it ended with ${signal ?? `code ${code}`}`}`);
  }

  const first: string = (await lines.next()).value ?? "";
  const info = parse<ServerInfo & { ok: boolean }>(first);
  if (!info?.ok) {
    child.stdin.end();
    throw await failure("didn't start", first);
  }
  return {
    info,
    async finish(outcome) {
      child.stdin.end(LAST_LINE[outcome]);
      const [code] = await closed;
      if (code !== 0 && outcome !== "failed") throw await failure("failed the run");
    },
  };
}

interface ErrorDocument {
  error?: { message: string; details?: { file?: string; line?: number; notes?: string[]; remedy?: string } };
}

function explain(output: string): string | undefined {
  const error = parse<ErrorDocument>(output)?.error;
  if (!error) return output.trim() || undefined;
  const { file, line, notes = [], remedy } = error.details ?? {};
  const place = [file, line].filter(Boolean).join(":");
  return [error.message, place && `at ${place}`, ...notes, remedy].filter(Boolean).join("\n");
}

function parse<T>(json: string): T | undefined {
  try {
    return JSON.parse(json) as T;
  } catch {
    return undefined;
  }
}

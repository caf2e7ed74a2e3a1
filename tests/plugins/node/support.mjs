// Runs the test files in cases/ as a user would, and watches from outside.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";

export const LAUNCHER = resolve("node_modules/.bin/wireproof");
export const BINARY = resolve(`node_modules/wireproof/binaries/${process.platform}-${process.arch}/wireproof`);
export const VITEST = resolve("node_modules/vitest/vitest.mjs");

/** Starts a program. `serve` becomes the arguments that the cases give the plugin. */
export function start(command, { serve = ["openai"], env = {} } = {}) {
  const own = { PATH: process.env.PATH, NO_COLOR: "1", SERVE_ARGS: JSON.stringify(serve), ...env };
  const child = spawn(command[0], command.slice(1), { env: own, timeout: 120_000 });
  let output = "";
  let seen = 0;
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  return {
    child,
    done: once(child, "close").then(([code]) => ({ code, output })),
    /** Waits for output after what was last waited for. */
    async next(pattern) {
      await until(
        () => pattern.test(output.slice(seen)),
        () => `no ${pattern} in:\n${output}`,
      );
      const match = pattern.exec(output.slice(seen));
      seen += match.index + match[0].length;
      return match;
    },
  };
}

export async function until(holds, complaint) {
  const deadline = Date.now() + 60_000;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, complaint());
    await setTimeout(20);
  }
}

export async function passes(command, options) {
  const { code, output } = await start(command, options).done;
  assert.equal(code, 0, output);
  return output;
}

export async function fails(command, options) {
  const { code, output } = await start(command, options).done;
  assert.ok(code > 0, `it ended with ${code}:\n${output}`);
  return output;
}

export const folder = () => mkdtempSync(resolve("scratch-"));

/** The recordings that a replay would use. */
export const recordings = (tapes) =>
  readdirSync(tapes, { recursive: true })
    .filter((path) => path.endsWith(".json") && !path.startsWith(".pending"))
    .sort();

export const answers = (origin) =>
  fetch(`${origin}/health`).then(
    () => true,
    () => false,
  );

/** Arguments that record into `tapes` from a second server, which lasts as long as the test. */
export async function recordInto(t, tapes) {
  const upstream = start([BINARY, "serve", "openai", "--json"]);
  t.after(() => upstream.child.kill());
  const [line] = await upstream.next(/\{.*\n/);
  return ["openai", "--record", tapes, "--upstream", JSON.parse(line).host];
}

/** A server of our own that the guard takes for another host, since it exempts only 127.0.0.1. Linux has this address. */
export async function otherHost(t) {
  const host = { hits: 0 };
  const server = createServer((_, response) => response.end(String(++host.hits))).listen(0, "127.0.0.2");
  await once(server, "listening");
  t.after(() => server.close());
  return Object.assign(host, { env: { OTHER_HOST: `http://127.0.0.2:${server.address().port}/` } });
}

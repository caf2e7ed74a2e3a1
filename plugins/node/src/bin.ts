#!/usr/bin/env node
// The package's `wireproof` command. It passes arguments, streams, signals and the exit code through.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";

import { findBinary } from "./binary.js";

try {
  const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  // A terminal sends its Ctrl-C to the child as well.
  process.on("SIGINT", () => isatty(0) || child.kill("SIGINT"));
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  process.exitCode = code ?? 128 + constants.signals[signal];
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 127;
}

// Prints what it was answered, and by which server.

import { test } from "wireproof/vitest";

import { ask } from "../ask.mjs";

test("reports", async ({ wireproof }) => {
  console.log(`answer: ${await ask("Hi")} at ${new URL(wireproof.host).origin}\n`);
  if (process.env.HANG) await new Promise(() => {});
}, 60_000);

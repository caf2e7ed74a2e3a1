// Prints what it was answered, by which server, and whether it has a token for Bedrock.

import { test } from "wireproof/vitest";

import { ask } from "../ask.mjs";

test("reports", async ({ wireproof }) => {
  console.log(`answer: ${await ask("Hi")} at ${new URL(wireproof.host).origin}\n`);
  console.log(`token: ${process.env.AWS_BEARER_TOKEN_BEDROCK}\n`);
  if (process.env.HANG) await new Promise(() => {});
}, 60_000);

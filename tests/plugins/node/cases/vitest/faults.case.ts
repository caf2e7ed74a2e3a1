// Under --strict, the plugin fails all but the last of these.

import { test } from "wireproof/vitest";

import { ask } from "../ask.mjs";

test("swallows an unscripted request", async () => {
  await ask("Nobody scripted this");
});

test("leaves a reply unused", async ({ wireproof }) => {
  await wireproof.queue({ text: "used" }, { text: "spare" });
  await ask("Hi");
});

test.concurrent("takes its URL from the shared environment", async ({ wireproof }) => {
  await wireproof.queue({ text: "out of reach" });
  await ask("Hi");
});

test("is innocent", async ({ wireproof }) => {
  await wireproof.queue({ text: "used" });
  await ask("Hi");
});

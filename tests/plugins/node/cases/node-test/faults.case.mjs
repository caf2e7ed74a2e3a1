// Under --strict, the plugin fails all but the last of these.

import { test } from "node:test";
import { serve } from "wireproof/node-test";

import { ask } from "../ask.mjs";

const fixture = await serve(JSON.parse(process.env.SERVE_ARGS ?? "[]"));

test("swallows an unscripted request", async (t) => {
  await fixture(t);
  await ask("Nobody scripted this");
});

test("leaves a reply unused", async (t) => {
  await (await fixture(t)).queue({ text: "spare" });
});

test("is innocent", async (t) => {
  await (await fixture(t)).queue({ text: "used" });
  await ask("Hi");
});

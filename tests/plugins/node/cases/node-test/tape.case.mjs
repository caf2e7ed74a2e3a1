import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "wireproof/node-test";

import { ask } from "../ask.mjs";

const fixture = await serve(JSON.parse(process.env.SERVE_ARGS ?? "[]"));

for (const prompt of ["first", "second"]) {
  test(prompt, async (t) => {
    await fixture(t);
    assert.equal(await ask(prompt), process.env.EXPECTED ?? "Hello from wireproof.");
  });
}

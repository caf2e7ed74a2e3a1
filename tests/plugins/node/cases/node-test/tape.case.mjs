import assert from "node:assert/strict";
import { before, describe, test } from "node:test";
import { serve } from "wireproof/node-test";

import { ask } from "../ask.mjs";

const fixture = await serve(JSON.parse(process.env.SERVE_ARGS ?? "[]"));

for (const prompt of ["first", "second"]) {
  test(prompt, async (t) => {
    await fixture(t);
    assert.equal(await ask(prompt), process.env.EXPECTED ?? "Hello from wireproof.");
  });
}

const fail = () => assert.fail("on purpose");
if (process.env.FAILS === "plain") test("without the fixture", fail);
if (process.env.FAILS === "subtest") test("parent", (t) => t.test("child", fail));
if (process.env.FAILS === "after") test("with a hook", (t) => t.after(fail));
if (process.env.FAILS === "suite") {
  describe("suite", () => {
    before(fail);
    test("never runs", () => {});
  });
}

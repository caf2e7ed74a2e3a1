// All of these pass, under `openai --strict`.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { serve } from "wireproof/node-test";

import { ask } from "../ask.mjs";

const fixture = await serve(JSON.parse(process.env.SERVE_ARGS ?? "[]"));
const atImport = process.env.OPENAI_BASE_URL;

test("has its own queue, journal and variables", async (t) => {
  const wireproof = await fixture(t);
  assert.equal(await fixture(t), wireproof);
  assert.match(decodeURIComponent(wireproof.host), /_test\/cases\/node-test\/fixture\.case\.mjs > has its own/);

  await wireproof.queue({ text: "Paris" });
  assert.equal(await ask("Capital?"), "Paris");
  assert.deepEqual((await wireproof.calls())[0].messages, [{ role: "user", content: "Capital?" }]);
});

test("lends the variables to a subtest, and gets them back", async (t) => {
  const parent = await fixture(t);
  await parent.queue({ text: "parent" });
  await t.test("subtest", async (t) => {
    await (await fixture(t)).queue({ text: "child" });
    assert.equal(await ask("Hi"), "child");
  });
  assert.equal(await ask("Hi"), "parent");
});

describe("concurrent tests", { concurrency: true }, () => {
  let queued = 0;
  for (const word of ["one", "two", "three"]) {
    test("of one name", { timeout: 30_000 }, async (t) => {
      const wireproof = await fixture(t);
      await wireproof.queue({ text: word });
      for (queued++; queued < 3 && !t.signal.aborted;) await new Promise(setImmediate);

      assert.equal(process.env.OPENAI_BASE_URL, atImport);
      assert.equal(await ask(word, wireproof.host), word);
      assert.equal((await wireproof.requests()).length, 1);
    });
  }
});

test("has the variables again after concurrent tests", async (t) => {
  const wireproof = await fixture(t);
  assert.equal(process.env.OPENAI_BASE_URL, wireproof.host);
});

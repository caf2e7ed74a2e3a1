import assert from "node:assert/strict";
import { test } from "node:test";

import { BINARY, fails, folder, otherHost, passes, recordInto, recordings } from "./support.mjs";

const nodeTest = (name, ...args) => [
  process.execPath,
  "--test",
  "--test-reporter=tap",
  ...args,
  `cases/node-test/${name}.case.mjs`,
];
const STRICT = ["openai", "--strict"];

test("the fixture works with a server for the file", async () => {
  assert.match(await passes(nodeTest("fixture"), { serve: STRICT }), /# pass 7\n/);
});

test("an outer server is used in place of the configured one", async () => {
  const output = await passes([BINARY, "serve", ...STRICT, "--", ...nodeTest("fixture")], {
    serve: ["no-such-package"],
  });
  assert.match(output, /# pass 7\n/);
});

test("a fault fails the test that caused it, and no other", async () => {
  const output = await fails(nodeTest("faults"), { serve: STRICT });
  assert.match(output, /not ok 1 .*Nobody scripted this.*not ok 2 .*never used[^\n]*spare.*\nok 3 - is innocent/s);
});

test("the server's verdict fails a file whose tests passed", async () => {
  assert.match(await fails(nodeTest("stray"), { serve: STRICT }), /^ok 1 - strays.*failed the run: \w/ms);
});

test("a mistake at start-up fails the file", async () => {
  assert.match(await fails(nodeTest("stray"), { serve: ["opnai"] }), /didn't start: there is no package/);
});

test("the guard stops fetch", async (t) => {
  const host = await otherHost(t);
  const output = await fails(nodeTest("stray"), { serve: ["openai", "--guard"], env: host.env });
  assert.match(output, /would have gone live/);
  assert.equal(host.hits, 0);
});

test("recordings are kept only from a passing file, and one file never prunes", async (t) => {
  const tapes = folder();
  const record = await recordInto(t, tapes);
  await fails(nodeTest("tape"), { serve: record, env: { EXPECTED: "something else" } });
  assert.deepEqual(recordings(tapes), []);
  for (const FAILS of ["plain", "subtest", "after", "suite"]) {
    await fails(nodeTest("tape"), { serve: record, env: { FAILS } });
    assert.deepEqual(recordings(tapes), [], FAILS);
  }

  await passes(nodeTest("tape"), { serve: record });
  for (const pattern of ["first", "no such test"]) {
    await passes(nodeTest("tape", `--test-name-pattern=${pattern}`), {
      serve: ["openai", "--replay", tapes, "--prune"],
    });
  }
  assert.equal(recordings(tapes).length, 2);
});

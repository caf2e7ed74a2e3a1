import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import {
  BINARY,
  VITEST,
  answers,
  fails,
  folder,
  otherHost,
  passes,
  recordInto,
  recordings,
  start,
  until,
} from "./support.mjs";

const vitest = (...args) => [process.execPath, VITEST, ...args];
const cases = (CASES, serve, env) => ({ serve, env: { CASES, ...env } });
const STRICT = ["openai", "anthropic", "--strict"];

for (const pool of ["forks", "threads", "vmThreads"]) {
  test(`the fixture works in the ${pool} pool`, async () => {
    const output = await passes(vitest("run", "--pool", pool), cases("fixture", STRICT));
    assert.match(output, /Tests +16 passed \| 1 skipped/);
  });
}

test("an outer server is used in place of the configured one", async () => {
  await passes([BINARY, "serve", ...STRICT, "--", ...vitest("run")], cases("fixture", ["no-such-package"]));
});

test("a WIREPROOF_HOST that is left over is explained", async () => {
  const server = start([BINARY, "serve", "openai", "--json"]);
  const { host } = JSON.parse((await server.next(/\{.*\n/))[0]);
  server.child.kill();
  await server.done;
  assert.match(await fails(vitest("run"), cases("report", STRICT, { WIREPROOF_HOST: host })), /unset it/);
});

test("a fault fails the test that caused it, and no other", async () => {
  const report = `${folder()}/report.json`;
  await fails(vitest("run", "--reporter", "json", "--outputFile", report), cases("faults", STRICT));

  const results = JSON.parse(readFileSync(report, "utf8")).testResults[0].assertionResults;
  assert.deepEqual(
    results.map((result) => result.status),
    ["failed", "failed", "failed", "passed"],
  );
  const [unscripted, unused, shared] = results.map((result) => result.failureMessages.join());
  assert.match(unscripted, /Nobody scripted this/);
  assert.match(unused, /never used.*spare/);
  assert.doesNotMatch(unused, /No request came/);
  assert.match(shared, /No request came to this test's URLs/);
});

test("without --strict, a queue that no request reached is only a warning", async () => {
  assert.match(await passes(vitest("run"), cases("faults")), /shared environment: replies were queued/);
});

test("the server's verdict fails a run whose tests passed", async () => {
  const output = await fails(vitest("run"), cases("stray", STRICT));
  assert.match(output, /Tests +1 passed/);
  assert.match(output, /--strict` failed the run: \w/);
});

test("a mistake at start-up shows its file and line", async () => {
  const replies = `${folder()}/replies.yaml`;
  writeFileSync(replies, "- text: fine\n- txet: misspelt\n");
  const output = await fails(vitest("run"), cases("report", ["openai", "--replies", replies]));
  assert.match(output, /didn't start: .*txet.*replies\.yaml:2/s);
});

test("the fixture says when the plugin is missing", async () => {
  const config = `${folder()}/vitest.config.mjs`;
  writeFileSync(config, 'export default { test: { include: ["cases/vitest/report.case.ts"] } };');
  assert.match(
    await fails(vitest("run", "--config", config)),
    /Add wireproof\(\[…\]\) from "wireproof\/vitest\/plugin"/,
  );
});

test("the guard stops fetch, unless its host is allowed", async (t) => {
  const host = await otherHost(t);
  const output = await fails(vitest("run"), cases("stray", ["openai", "--guard"], host.env));
  assert.match(output, /would have gone live.*failed the run/s);
  assert.equal(host.hits, 0);

  await passes(vitest("run"), cases("stray", ["openai", "--allow-host", "127.0.0.2"], host.env));
  assert.equal(host.hits, 1);
});

test("each file has the variables when workers are reused", async () => {
  const output = await passes(vitest("run", "--no-isolate", "--maxWorkers", "1"), cases("{stray,plain}"));
  assert.match(output, /Tests +2 passed/);
});

test("a credential that the server names for removal is removed", async () => {
  const env = { AWS_BEARER_TOKEN_BEDROCK: "inherited" };
  assert.match(await passes(vitest("run"), cases("report", ["openai", "bedrock"], env)), /token: undefined/);
});

test("projects and their workers share one server", async () => {
  const output = await passes(vitest("run"), cases("report", ["openai"], { PROJECTS: "a,b" }));
  const [first, second] = output.match(/http:\S+/g);
  assert.equal(first, second);
});

test("recordings", async (t) => {
  const tapes = folder();
  const record = await recordInto(t, tapes);
  const replay = (flag) => ["openai", "--replay", tapes, flag];

  await t.test("are not kept from a failed run", async () => {
    await fails(vitest("run"), cases("tape-*", record, { EXPECTED: "something else" }));
    assert.deepEqual(recordings(tapes), []);
  });

  await t.test("land in a folder for each test", async () => {
    await passes(vitest("run"), cases("tape-*", record));
    assert.match(recordings(tapes).join(), /^[^/]*first[^/]*\/[^,]*,[^/]*second[^/]*\/[^,]*,[^/]*third[^/]*\/[^,]*$/);
    await passes(vitest("run"), cases("tape-*", replay("--fail-unused")));
  });

  const partial = [
    [["tape-one"]],
    [["-t", "first"]],
    [["--shard", "1/2"]],
    [["--exclude", "**/tape-two*"]],
    [["--project", "a"], { PROJECTS: "a,b" }],
    [[], { SKIP: "1" }],
  ];
  for (const [args, env] of partial) {
    await t.test(`survive --prune in a partial run: ${args.join(" ") || "a skipped test"}`, async () => {
      const output = await passes(vitest("run", ...args), cases("tape-*", replay("--prune"), env));
      assert.match(output, /unused recordings were left alone/);
      assert.equal(recordings(tapes).length, 3);
    });
  }

  await t.test("of a test that is gone fail a whole run, or are pruned", async () => {
    assert.match(await fails(vitest("run"), cases("tape-one", replay("--fail-unused"))), /failed the run: .*third/s);
    await passes(vitest("run"), cases("tape-one", replay("--prune")));
    assert.equal(recordings(tapes).length, 2);
  });
});

test("watch mode reruns on an edit of the replies, and outlives a mistake in them", async (t) => {
  const replies = `${folder()}/replies.yaml`;
  writeFileSync(replies, "- text: before");
  const watcher = start(vitest("watch"), cases("report", ["openai", "--replies", replies]));
  t.after(() => watcher.child.kill());
  const [, origin] = await watcher.next(/answer: before at (\S+)\n/);
  await watcher.next(/Waiting for file changes/);
  assert.equal(await answers(origin), false);

  writeFileSync(replies, "- txet: misspelt");
  await watcher.next(/didn't start.*Watching for file changes/s);
  writeFileSync(replies, "- text: after");
  await watcher.next(/answer: after.*Waiting for file changes/s);
});

test("a killed runner leaves no server", async () => {
  const run = start(vitest("run", "--pool", "threads"), cases("report", ["openai"], { HANG: "1" }));
  const [, origin] = await run.next(/ at (http\S+)\n/);
  assert.equal(await answers(origin), true);
  run.child.kill("SIGKILL");
  await until(
    async () => !(await answers(origin)),
    () => `${origin} still answers`,
  );
});

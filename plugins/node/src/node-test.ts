// wireproof for node:test.

import { relative, sep } from "node:path";
import { type TestContext, after, beforeEach } from "node:test";

import { fileEnvironment, setEnvironment } from "./environment.js";
import { type Wireproof, beginTest } from "./fixture.js";
import { guardFetch } from "./guard.js";
import { claimName } from "./names.js";
import { openServer } from "./server.js";

export type * from "./index.js";

/**
 * Serves this file's tests: with the server of an outer `wireproof serve … --`, or else with one started from these
 * arguments. Call it once, before the tests. The function it returns gives a test its fixture.
 *
 * @example
 * const fixture = await serve(["openai", "--strict"]);
 * test("answers", async (t) => {
 *   const wireproof = await fixture(t);
 *   await wireproof.queue({ text: "Paris" });
 * });
 */
export async function serve(args: readonly string[] = []): Promise<(t: TestContext) => Promise<Wireproof>> {
  const server = await openServer(args, process.cwd());
  const restoreEnvironment = setEnvironment(fileEnvironment(server.info));
  const restoreFetch = guardFetch(server.info);
  const file = relative(process.cwd(), process.argv[1] ?? ".").replaceAll(sep, "/");
  const fixtures = new WeakMap<TestContext, Promise<Wireproof>>();
  const names = new Set<string>();
  const running = new RunningTests();
  const tests: object[] = [];
  let failed = false;

  // Every test of the file counts, with the fixture or without.
  beforeEach((t) => void tests.push(t));

  after(async () => {
    restoreFetch();
    restoreEnvironment();
    // Node has `passed` since 20.12, though its type declarations don't. A suite's failed hook shows only in the code.
    failed ||= tests.some((t) => "passed" in t && t.passed === false) || Boolean(process.exitCode);
    // Other files run in other processes, and may need the recordings that this one didn't.
    await server.finish(failed ? "failed" : "partial");
  });

  async function begin(t: TestContext): Promise<Wireproof> {
    const entry = running.add(t.fullName);
    const fixture = beginTest(server.info, claimName(`${file} > ${t.fullName}`, names));
    t.after(async () => {
      running.remove(entry);
      await (await fixture).end().catch((error: unknown) => {
        failed = true;
        throw error;
      });
    });
    const { wireproof } = await fixture;
    running.offerEnvironment(entry, wireproof.env);
    return wireproof;
  }

  return (t) => {
    const fixture = fixtures.get(t) ?? begin(t);
    fixtures.set(t, fixture);
    return fixture;
  };
}

interface Running {
  name: string;
  env?: Wireproof["env"];
}

/**
 * Decides whose URLs are in `process.env`. node:test doesn't say whether a test is concurrent, so this watches for
 * tests that overlap. From then until all have ended it holds nobody's, and no test can take another's replies.
 */
class RunningTests {
  #tests: Running[] = [];
  #overlapped = false;
  #restore = () => {};

  add(name: string): Running {
    const isSubtest = this.#tests.every((parent) => name.startsWith(`${parent.name} > `));
    this.#overlapped ||= !isSubtest;
    const test = { name };
    this.#tests.push(test);
    this.#update();
    return test;
  }

  offerEnvironment(test: Running, env: Wireproof["env"]): void {
    test.env = env;
    this.#update();
  }

  remove(test: Running): void {
    this.#tests = this.#tests.filter((other) => other !== test);
    this.#overlapped &&= this.#tests.length > 0;
    this.#update();
  }

  #update(): void {
    this.#restore();
    this.#restore = setEnvironment((!this.#overlapped && this.#tests.at(-1)?.env) || {});
  }
}

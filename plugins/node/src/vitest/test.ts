// wireproof for vitest's test files.

import { type RunnerTask, type RunnerTestCase, type TestAPI, test as base, inject } from "vitest";

import { setEnvironment } from "../environment.js";
import { type Wireproof, beginTest } from "../fixture.js";
import { claimName } from "../names.js";
import "./provided.js";

export type * from "../index.js";

/**
 * vitest's `test`, with a `wireproof` fixture. Unless the test is concurrent, the SDKs' variables point at its own URLs.
 *
 * @example
 * test("answers", async ({ wireproof }) => {
 *   await wireproof.queue({ text: "Paris" });
 * });
 */
export const test: TestAPI<{ wireproof: Wireproof }> = base.extend<{ wireproof: Wireproof }>({
  wireproof: [
    async ({ task, onTestFinished }, use) => {
      const provided = inject("wireproof");
      if (!provided || "error" in provided) {
        throw new Error('There is no server. Add wireproof([…]) from "wireproof/vitest/plugin" to the plugins.');
      }
      const { wireproof, end } = await beginTest(provided.server, nameOf(task));
      // Concurrent tests share process.env, so one's URLs there would draw the others' requests.
      const restore = setEnvironment(task.concurrent ? {} : wireproof.env);
      // Not after `use`: an error thrown there stops other fixtures' clean-up, and vitest repeats it on each retry.
      onTestFinished(() => {
        restore();
        // A test that skips itself halfway owes nothing.
        return task.result?.state === "skip" ? wireproof.reset() : end();
      });
      await use(wireproof);
    },
    // A test that never names the fixture still gets its own recordings.
    { auto: true },
  ],
});

export { test as it };

const names = new WeakMap<RunnerTask, string>();

/** All of a file's tests are named at once, so that a name doesn't depend on which tests run, or in what order. */
function nameOf(test: Readonly<RunnerTestCase>): string {
  const taken = new Set<string>();
  function visit(task: RunnerTask, parents: string[]): void {
    const path = [...parents, task.name];
    if (task.type === "suite") for (const child of task.tasks) visit(child, path);
    else names.set(task, claimName(path.join(" > "), taken));
  }
  if (!names.has(test)) visit(test.file, test.file.projectName ? [test.file.projectName] : []);
  return names.get(test) ?? test.id;
}

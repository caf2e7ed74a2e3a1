import { expect } from "vitest";
import { test } from "wireproof/vitest";

import { ask } from "../ask.mjs";

test("first", async () => {
  expect(await ask("first")).toBe(process.env.EXPECTED ?? "Hello from wireproof.");
});

test.skipIf(process.env.SKIP)("second", async () => {
  expect(await ask("second")).toBe("Hello from wireproof.");
});

test.todo("one that isn't written yet doesn't make a run partial");

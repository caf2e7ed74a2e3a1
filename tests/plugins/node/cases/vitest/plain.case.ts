// A file that doesn't import the package is still pointed at the server.

import { expect, test } from "vitest";

import { ask } from "../ask.mjs";

test("is answered", async () => {
  expect(await ask("Hi")).toBe("Hello from wireproof.");
});

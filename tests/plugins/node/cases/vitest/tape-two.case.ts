import { expect } from "vitest";
import { test } from "wireproof/vitest";

import { ask } from "../ask.mjs";

test("third", async () => {
  expect(await ask("third")).toBe("Hello from wireproof.");
});

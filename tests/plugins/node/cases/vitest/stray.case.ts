// This passes, and doesn't use the fixture: only the server's verdict can fail the run.

import { test } from "vitest";

import { ask } from "../ask.mjs";

test("strays", async () => {
  const { OTHER_HOST } = process.env;
  await (OTHER_HOST ? fetch(OTHER_HOST).catch((error) => console.log(error.message)) : ask("Nobody scripted this"));
});

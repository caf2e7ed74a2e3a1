// This passes, and doesn't use the fixture: only the server's verdict can fail the run.

import { test } from "node:test";
import { serve } from "wireproof/node-test";

import { ask } from "../ask.mjs";

await serve(JSON.parse(process.env.SERVE_ARGS ?? "[]"));

test("strays", async () => {
  const { OTHER_HOST } = process.env;
  await (OTHER_HOST ? fetch(OTHER_HOST).catch((error) => console.log(error.message)) : ask("Nobody scripted this"));
});

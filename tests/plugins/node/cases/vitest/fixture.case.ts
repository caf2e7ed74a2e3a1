// All of these pass, under `openai anthropic --strict`.

import { describe, expect, vi } from "vitest";
import { test } from "wireproof/vitest";

import { ask } from "../ask.mjs";

const atImport = process.env.OPENAI_BASE_URL;

test("points the SDKs' variables at the test's own URLs", ({ wireproof }) => {
  expect(process.env).toMatchObject(wireproof.env);
  expect(wireproof.env.ANTHROPIC_BASE_URL).toBe(wireproof.hosts.anthropic);
  expect(decodeURIComponent(wireproof.host)).toContain("/_test/cases/vitest/fixture.case.ts > points the SDKs'");
  expect(atImport).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/_for\/openai\/v1$/);
});

test("does so for a test that doesn't name the fixture", () => {
  expect(process.env.OPENAI_BASE_URL).toContain("/_test/");
});

test("queues replies, and shows requests and calls", async ({ wireproof }) => {
  await wireproof.queue({ error: { status: 503 } }, { text: "Paris" });
  expect([await ask("Capital?"), await ask("Capital?")]).toEqual([503, "Paris"]);

  const [first, second] = await wireproof.requests<{ model: string }>();
  expect([first.status, second.status, second.package, second.body.model]).toEqual([503, 200, "openai", "gpt-5-mini"]);
  const call = { op: "generate", model: "gpt-5-mini", messages: [{ role: "user", content: "Capital?" }] };
  expect(await wireproof.calls()).toEqual([call, call]);

  await wireproof.queue({ text: "forgotten" });
  await wireproof.reset();
  expect(await wireproof.requests()).toEqual([]);
});

test("keeps a reply for one package", async ({ wireproof }) => {
  await wireproof.queue({ text: "for Anthropic" }, { package: "anthropic" });
  await wireproof.queue({ text: "for OpenAI" }, { package: "openai" });
  expect(await ask("Hi")).toBe("for OpenAI");
  await wireproof.reset();
  await expect(wireproof.queue({}, { package: "gemini" })).rejects.toThrow(/name one of: .*anthropic/);
});

test("rejects a mistaken reply in the server's words", async ({ wireproof }) => {
  // @ts-expect-error: the key is misspelt
  await expect(wireproof.queue({ txet: "Paris" })).rejects.toThrow(/refused queue: .*txet/s);
});

test.for(["a/b?c#d %41", "../..", "東京 🗼", "half \ud83d", "x".repeat(2000)])(
  "takes odd name %#: %s",
  async (_, { wireproof }) => {
    await wireproof.queue({ text: "own" });
    expect(await ask("Hi")).toBe("own");
  },
);

test("works with fetch and the timers mocked", async ({ wireproof, onTestFinished }) => {
  onTestFinished(() => void vi.unstubAllGlobals().useRealTimers());
  vi.useFakeTimers().stubGlobal("fetch", undefined);
  expect(await wireproof.requests()).toEqual([]);
});

let attempts = 0;
test("starts each retry afresh", { retry: 1 }, async ({ wireproof }) => {
  const attempt = `attempt ${++attempts}`;
  await wireproof.queue({ text: attempt }, { text: attempt });
  expect(await ask("Hi")).toBe("attempt 2");
  expect(await ask("Hi")).toBe("attempt 2");
  expect(await wireproof.requests()).toHaveLength(2);
});

test("owes nothing once it skips itself", async ({ wireproof, skip }) => {
  await wireproof.queue({ text: "never asked for" });
  skip();
});

describe.concurrent("concurrent tests", () => {
  let queued = 0;
  for (const word of ["one", "two", "three"]) {
    test("of one name", async ({ wireproof, expect }) => {
      await wireproof.queue({ text: word });
      queued++;
      await vi.waitUntil(() => queued === 3, { timeout: 4000 });

      expect(process.env.OPENAI_BASE_URL).toBe(atImport);
      expect(await ask(word, wireproof.host)).toBe(word);
      expect(await wireproof.calls()).toMatchObject([{ messages: [{ content: word }] }]);
    });
  }
});

const extended = test.extend<{ answer: string }>({
  async answer({ wireproof }, use) {
    await wireproof.queue({ text: "from a fixture" });
    await use("from a fixture");
  },
});
extended("can be built on", async ({ answer }) => {
  expect(await ask("Hi")).toBe(answer);
});

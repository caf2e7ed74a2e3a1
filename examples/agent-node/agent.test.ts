import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI as createGoogle } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { mockId } from "ai/test";
import { describe, vi } from "vitest";
import { type Wireproof, test } from "wireproof/vitest";

import { advise } from "./agent.js";

const WEATHER: Record<string, string> = { Bergen: "rain", Oslo: "snow", Seville: "sun" };
const forecast = async (city: string) => WEATHER[city];

// The AI SDK wants the API's version in a base URL, which Anthropic's and Google's own SDKs add themselves.
const openai = ({ hosts }: Wireproof) => createOpenAI({ baseURL: hosts.openai });
const anthropic = ({ hosts }: Wireproof) => createAnthropic({ baseURL: `${hosts.anthropic}/v1` });
// Where Gemini gives a call no id, the SDK makes a random one, which no recording would match.
const google = ({ hosts, env }: Wireproof) =>
  createGoogle({ baseURL: `${hosts.gemini}/v1beta`, apiKey: env.GEMINI_API_KEY, generateId: mockId() });

const WIRES = [
  { wire: "OpenAI chat", signs: false, model: (own: Wireproof) => openai(own).chat("gpt-5-mini") },
  { wire: "OpenAI Responses", signs: true, model: (own: Wireproof) => openai(own).responses("gpt-5-mini") },
  { wire: "Anthropic", signs: true, model: (own: Wireproof) => anthropic(own)("claude-sonnet-4-5") },
  { wire: "Gemini", signs: true, model: (own: Wireproof) => google(own)("gemini-3-flash-preview") },
];

describe.concurrent.each(WIRES)("$wire", ({ model, signs }) => {
  test("streams typed advice after a forecast", async ({ wireproof, expect }) => {
    const onProgress = vi.fn();
    const advice = await advise("A weekend in Bergen", { model: model(wireproof), forecast, onProgress });

    expect(advice).toEqual({ summary: "Expect rain all weekend.", pack: ["raincoat"] });
    expect(onProgress.mock.calls.length).toBeGreaterThan(1);
    // The thinking before the call goes back with its signature, where the wire has one.
    const [, second] = await wireproof.calls();
    expect(Boolean(second.state?.length)).toBe(signs);
  });

  test("looks up two cities at once", async ({ wireproof, expect }) => {
    const advice = await advise("Oslo, then Seville", { model: model(wireproof), forecast });

    expect(advice.pack).toEqual(["gloves", "sun hat"]);
    const [, second] = await wireproof.calls();
    const results = second.messages?.filter((message) => message.role === "tool").map((message) => message.content);
    expect(results).toEqual([expect.stringContaining("snow"), expect.stringContaining("sun")]);
  });

  test("tries again when the provider is overloaded", async ({ wireproof, expect }) => {
    await wireproof.queue({ error: { status: 503, retry_after: 0 } });
    const advice = await advise("A weekend in Bergen", { model: model(wireproof), forecast });

    expect(advice.pack).toEqual(["raincoat"]);
    expect((await wireproof.requests()).map((request) => request.status)).toEqual([503, 200, 200]);
  });
});

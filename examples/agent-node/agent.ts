// An agent that looks up the weather and says what to pack.

import { type DeepPartial, type LanguageModel, Output, stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const Advice = z.object({ summary: z.string(), pack: z.array(z.string()) });
export type Advice = z.infer<typeof Advice>;

export interface Options {
  model: LanguageModel;
  forecast(city: string): Promise<string>;
  /** Gets the advice so far, as it streams in. */
  onProgress?(advice: DeepPartial<Advice>): void;
}

export async function advise(trip: string, { model, forecast, onProgress }: Options): Promise<Advice> {
  const run = streamText({
    model,
    system: "Look up the forecast for each city of the trip, then say what to pack.",
    prompt: trip,
    tools: {
      forecast: tool({
        description: "The weather in a city",
        inputSchema: z.object({ city: z.string() }),
        execute: ({ city }) => forecast(city),
      }),
    },
    output: Output.object({ schema: Advice }),
    stopWhen: stepCountIs(5),
    // OpenAI then keeps nothing, and each request carries the whole conversation.
    providerOptions: { openai: { store: false } },
  });
  for await (const advice of run.partialOutputStream) onProgress?.(advice);
  return run.output;
}

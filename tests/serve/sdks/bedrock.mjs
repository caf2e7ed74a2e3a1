// The AWS SDK for Node, configured only by the variables that `serve bedrock` sets. It speaks HTTP/2.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as bedrock from "@aws-sdk/client-bedrock-runtime";

const modelId = "us.amazon.nova-pro-v1:0";
const schema = { type: "object", properties: { city: { type: "string" } } };
const toolConfig = { tools: [{ toolSpec: { name: "weather", inputSchema: { json: schema } } }] };
const errors = {
  400: bedrock.ValidationException,
  401: bedrock.AccessDeniedException,
  403: bedrock.AccessDeniedException,
  404: bedrock.ResourceNotFoundException,
  408: bedrock.ModelTimeoutException,
  429: bedrock.ThrottlingException,
  500: bedrock.InternalServerException,
  503: bedrock.ServiceUnavailableException,
};

const client = new bedrock.BedrockRuntimeClient();
after(() => client.destroy());

/** @type {(text: string) => bedrock.Message[]} */
const said = (text) => [{ role: "user", content: [{ text }] }];

/** @param {bedrock.Message[]} messages */
const converse = (messages) => client.send(new bedrock.ConverseCommand({ modelId, messages, toolConfig }));

/**
 * @param {string} prompt
 * @param {bedrock.ConverseStreamOutput[]} events Keeps what arrived before a failure.
 */
async function stream(prompt, events = []) {
  const reply = await client.send(new bedrock.ConverseStreamCommand({ modelId, messages: said(prompt), toolConfig }));
  for await (const event of reply.stream ?? []) events.push(event);
  return events;
}

/** @param {bedrock.ConverseStreamOutput[]} events */
const pieces = (events) => events.flatMap((event) => event.contentBlockDelta?.delta?.text ?? []);

test("an answer", async () => {
  const reply = await converse(said("Count."));
  assert.deepEqual(reply.output?.message?.content, [{ text: "One, two, three." }]);
});

test("a stream", async () => {
  const events = await stream("Count.");
  assert.deepEqual(pieces(events), ["One, ", "two, ", "three."]);
  assert.equal(events.find((event) => event.messageStop)?.messageStop?.stopReason, "end_turn");
});

test("a call and its result", async () => {
  const first = await converse(said("Weather?"));
  const message = first.output?.message;
  const call = message?.content?.[0].toolUse;
  assert(message && call);
  assert.deepEqual([first.stopReason, call.name, call.input], ["tool_use", "weather", { city: "Paris" }]);
  const toolResult = { toolUseId: call.toolUseId, content: [{ text: "sunny" }] };
  const second = await converse([...said("Weather?"), message, { role: "user", content: [{ toolResult }] }]);
  assert.deepEqual(second.output?.message?.content, [{ text: "Take a hat." }]);
});

test("a streamed call", async () => {
  const events = await stream("Weather?");
  const names = events.flatMap((event) => event.contentBlockStart?.start?.toolUse?.name ?? []);
  const input = events.map((event) => event.contentBlockDelta?.delta?.toolUse?.input ?? "").join("");
  assert.deepEqual([names, JSON.parse(input)], [["weather"], { city: "Paris" }]);
});

for (const [status, exception] of Object.entries(errors)) {
  test(`${status} raises ${exception.name}`, async () => {
    const prompt = `Fail with ${status}.`;
    /** @param {unknown} error */
    const fits = (error) => error instanceof exception && error.message === "It failed.";
    await Promise.all([assert.rejects(converse(said(prompt)), fits), assert.rejects(stream(prompt), fits)]);
  });
}

test("an aborted stream", async () => {
  /** @type {bedrock.ConverseStreamOutput[]} */
  const events = [];
  await assert.rejects(stream("Break off.", events));
  assert.deepEqual(pieces(events), ["One, ", "two, "]);
});

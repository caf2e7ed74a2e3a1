// Only compiled: what a user's editor accepts and refuses.

import type { Call, Reply, Wireproof } from "wireproof";

export async function accepted(wireproof: Wireproof, replies: Reply[]): Promise<Call["op"][]> {
  await wireproof.queue(...replies);
  await wireproof.queue(...replies, { package: "openai" });
  await wireproof.queue({ when: { prompt: ["a", "b"], result: false }, thinking: "…", tool_calls: [{ name: "f" }] });
  return (await wireproof.calls()).map((call) => call.op);
}

export async function refused(wireproof: Wireproof): Promise<void> {
  // @ts-expect-error: a call has a name
  await wireproof.queue({ tool_calls: [{ arguments: {} }] });
  // @ts-expect-error: there is no such operation
  await wireproof.queue({ when: { op: "chat" } });
  // @ts-expect-error: a status is a number
  await wireproof.queue({ error: { status: "503" } });
  // @ts-expect-error: a request may make no call
  (await wireproof.requests())[0].call.op;
}

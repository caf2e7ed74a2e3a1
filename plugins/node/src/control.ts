// Requests to the server's `/_wireproof/` paths.

import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";

/** It uses node:http with an agent of its own, since tests often replace `fetch` or set a proxy. */
export async function control<T>(method: "GET" | "POST", base: string, action: string, body?: unknown): Promise<T> {
  const url = `${base}/_wireproof/${action}`;
  const sent = request(url, { method, agent: false, headers: { "content-type": "application/json" } });
  sent.end(body === undefined ? undefined : JSON.stringify(body));
  const [response] = (await once(sent, "response").catch((cause: Error) => {
    throw new Error(`wireproof doesn't answer at ${url}: ${cause.message}`, { cause });
  })) as [IncomingMessage];

  const answer = await text(response);
  if ((response.statusCode ?? 0) >= 300) throw new Error(`wireproof refused ${action}: ${complaint(answer)}`);
  return (answer ? JSON.parse(answer) : undefined) as T;
}

function complaint(answer: string): string {
  try {
    return (JSON.parse(answer) as { error: { message: string } }).error.message;
  } catch {
    return answer;
  }
}

// Holds a two-turn streamed conversation, and prints each turn's text and a hash of its bytes.

import { createHash } from "node:crypto";
import OpenAI from "../../../adapters/openai-node/node_modules/openai/index.mjs";

const client = new OpenAI({ maxRetries: 0 });
/** @type {OpenAI.ChatCompletionMessageParam[]} */
const messages = [];
for (const prompt of ["Name an animal.", "Name another."]) {
  messages.push({ role: "user", content: prompt });
  const { data: stream, response } = await client.chat.completions
    .create({ model: "smol", messages, max_tokens: 16, stream: true, stream_options: { include_usage: true } })
    .withResponse();
  const copy = response.clone().arrayBuffer();
  const pieces = [];
  let usage;
  for await (const chunk of stream) {
    const piece = chunk.choices[0]?.delta.content;
    if (piece) pieces.push(piece);
    usage = chunk.usage;
  }
  const body = Buffer.from(await copy);
  if (pieces.length < 2 || !usage) throw new Error(`not a stream of pieces that ends with usage: ${body}`);
  messages.push({ role: "assistant", content: pieces.join("") });
  console.log(JSON.stringify({ pieces, bytes: body.length, sha256: createHash("sha256").update(body).digest("hex") }));
}

// A conversation as the SDK's model messages.

import type { FilePart, ImagePart, ModelMessage } from "ai";

import { callsIn } from "./protocol.mjs";
import type { AssistantMessage, Media, Message, ToolMessage, UserMessage } from "./protocol.mjs";

const textParts = (text: string) => (text ? [{ type: "text" as const, text }] : []);

function part(media: Media): ImagePart | FilePart {
  const [data, mediaType] = ["url" in media ? new URL(media.url) : media.data, media.media_type];
  if (mediaType.startsWith("image/")) return { type: "image", image: data, mediaType };
  return { type: "file", data, mediaType, filename: media.name };
}

function user({ content, media }: UserMessage): ModelMessage {
  return { role: "user", content: media?.length ? [...textParts(content), ...media.map(part)] : content };
}

function assistant({ content, tool_calls, state }: AssistantMessage): ModelMessage[] {
  if (state) return state as ModelMessage[];
  const calls = (tool_calls ?? []).map(({ id, name, arguments: input }) => ({
    type: "tool-call" as const,
    toolCallId: id,
    toolName: name,
    input,
  }));
  return [{ role: "assistant", content: calls.length ? [...textParts(content), ...calls] : content }];
}

function result({ id, content, failed }: ToolMessage, earlier: Message[]): ModelMessage {
  const made = callsIn(earlier).findLast((each) => each.id === id);
  if (!made) throw new Error(`no call has the id ${id}`);
  const output = { type: failed ? "error-text" : "text", value: content } as const;
  return { role: "tool", content: [{ type: "tool-result", toolCallId: id, toolName: made.name, output }] };
}

export function history(messages: Message[]): ModelMessage[] {
  return messages.flatMap((message, index) => {
    if (message.role === "tool") return result(message, messages.slice(0, index));
    return message.role === "user" ? user(message) : assistant(message);
  });
}

// A conversation as the SDK's chat messages.

import type OpenAI from "openai";

import { type AssistantMessage, type Media, type Message, UnsupportedError, type UserMessage } from "./protocol.mjs";

function part(media: Media): OpenAI.ChatCompletionContentPart {
  const url = "url" in media ? media.url : `data:${media.media_type};base64,${media.data}`;
  if (media.media_type.startsWith("image/")) return { type: "image_url", image_url: { url } };
  if ("url" in media) throw new UnsupportedError("chat completions take no file by URL");
  return { type: "file", file: { filename: media.name, file_data: url } };
}

function user({ content, media }: UserMessage): OpenAI.ChatCompletionUserMessageParam {
  if (!media?.length) return { role: "user", content };
  return { role: "user", content: [...(content ? [{ type: "text" as const, text: content }] : []), ...media.map(part)] };
}

function assistant({ content, tool_calls, state }: AssistantMessage): OpenAI.ChatCompletionAssistantMessageParam {
  if (state) return state as OpenAI.ChatCompletionMessage;
  if (!tool_calls?.length) return { role: "assistant", content };
  const calls = tool_calls.map(({ id, name, arguments: given }) => ({
    id,
    type: "function" as const,
    function: { name, arguments: JSON.stringify(given) },
  }));
  return { role: "assistant", content: content || null, tool_calls: calls };
}

export function history(messages: Message[] | null): OpenAI.ChatCompletionMessageParam[] {
  return (messages ?? []).map((message) => {
    if (message.role === "tool") return { role: "tool", tool_call_id: message.id, content: message.content };
    return message.role === "user" ? user(message) : assistant(message);
  });
}

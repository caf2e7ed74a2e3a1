"""Writes a conversation as the SDK's messages."""

import json

import cohere

from protocol import Media, Message, ToolCall, UnsupportedError, is_image, url_of


def image(media: Media) -> cohere.Content:
    if not is_image(media):
        raise UnsupportedError("Cohere's chat takes no files")
    return cohere.ImageUrlContent(image_url=cohere.ImageUrl(url=url_of(media)))


def tool_call(call: ToolCall) -> cohere.ToolCallV2:
    function = cohere.ToolCallV2Function(name=call["name"], arguments=json.dumps(call["arguments"]))
    return cohere.ToolCallV2(id=call["id"], function=function)


def written(message: Message) -> list[object]:
    role, text = message["role"], message["content"]
    if state := message.get("state"):
        return [state]
    if role == "tool":
        return [cohere.ToolChatMessageV2(tool_call_id=message["id"], content=text)]
    if calls := message.get("tool_calls"):
        # Cohere rejects text beside calls, so it goes in a message before them.
        said = [cohere.AssistantChatMessageV2(content=text)] if text else []
        return [*said, cohere.AssistantChatMessageV2(tool_calls=[tool_call(call) for call in calls])]
    if media := message.get("media"):
        first = [cohere.TextContent(text=text)] if text else []
        return [cohere.UserChatMessageV2(content=[*first, *map(image, media)])]
    return [{"role": role, "content": text}]

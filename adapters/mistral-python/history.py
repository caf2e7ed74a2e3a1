"""Writes a conversation as the SDK's messages."""

from mistralai.client import models

from protocol import Media, Message, ToolCall, is_image, url_of


def attached(media: Media) -> models.ContentChunk:
    if is_image(media):
        return models.ImageURLChunk(image_url=url_of(media))
    return models.DocumentURLChunk(document_url=url_of(media), document_name=media["name"])


def tool_call(call: ToolCall) -> models.ToolCall:
    return models.ToolCall(id=call["id"], function=models.FunctionCall(name=call["name"], arguments=call["arguments"]))


def written(message: Message) -> object:
    role, text = message["role"], message["content"]
    if state := message.get("state"):
        return state
    if role == "tool":
        return models.ToolMessage(tool_call_id=message["id"], content=text)
    if calls := message.get("tool_calls"):
        return models.AssistantMessage(content=text, tool_calls=[tool_call(call) for call in calls])
    if media := message.get("media"):
        first = [models.TextChunk(text=text)] if text else []
        return models.UserMessage(content=[*first, *map(attached, media)])
    return {"role": role, "content": text}

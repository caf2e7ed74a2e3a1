"""Writes a conversation as the SDK's messages."""

from typing import Any

from protocol import Media, Message, ToolCall, is_image


def attachment(media: Media) -> dict[str, Any]:
    if "url" in media:
        source = {"type": "url", "url": media["url"]}
    else:
        source = {"type": "base64", "media_type": media["media_type"], "data": media["data"]}
    if is_image(media):
        return {"type": "image", "source": source}
    return {"type": "document", "source": source, "title": media["name"]}


def tool_use(call: ToolCall) -> dict[str, Any]:
    return {"type": "tool_use", "id": call["id"], "name": call["name"], "input": call["arguments"]}


def tool_result(message: Message) -> dict[str, Any]:
    return {
        "type": "tool_result",
        "tool_use_id": message["id"],
        "content": message["content"],
        "is_error": message.get("failed", False),
    }


def written(turn: list[Message]) -> Any:
    message = turn[0]
    role, text = message["role"], message["content"]
    if role == "tool":
        return {"role": "user", "content": [tool_result(each) for each in turn]}
    if state := message.get("state"):
        return state
    blocks = [*map(attachment, message.get("media", [])), *map(tool_use, message.get("tool_calls", []))]
    first = [{"type": "text", "text": text}] if text.strip() else []  # The API rejects a blank block.
    return {"role": role, "content": [*first, *blocks] if blocks else text}

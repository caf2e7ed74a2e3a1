"""Writes a conversation for the chat completions API."""

import json
from typing import Any

from protocol import Media, Message, ToolCall, UnsupportedError, is_image, url_of


def part(media: Media) -> dict[str, Any]:
    if is_image(media):
        return {"type": "image_url", "image_url": {"url": url_of(media)}}
    if "url" in media:
        raise UnsupportedError("chat completions take no file by URL")
    return {"type": "file", "file": {"filename": media["name"], "file_data": url_of(media)}}


def tool_call(call: ToolCall) -> dict[str, Any]:
    function = {"name": call["name"], "arguments": json.dumps(call["arguments"])}
    return {"id": call["id"], "type": "function", "function": function}


def written(message: Message) -> Any:
    role, text = message["role"], message["content"]
    if state := message.get("state"):
        return state
    if role == "tool":
        return {"role": role, "tool_call_id": message["id"], "content": text}
    if calls := message.get("tool_calls"):
        return {"role": role, "content": text or None, "tool_calls": [tool_call(call) for call in calls]}
    if media := message.get("media"):
        first = [{"type": "text", "text": text}] if text else []
        return {"role": role, "content": [*first, *map(part, media)]}
    return {"role": role, "content": text}

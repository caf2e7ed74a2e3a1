"""Writes a conversation as the Responses API's input items."""

import json
from typing import Any

from protocol import Media, Message, ToolCall, is_image, url_of


def part(media: Media) -> dict[str, Any]:
    if is_image(media):
        return {"type": "input_image", "image_url": url_of(media), "detail": "auto"}
    if "url" in media:
        return {"type": "input_file", "file_url": media["url"]}
    return {"type": "input_file", "filename": media["name"], "file_data": url_of(media)}


def function_call(call: ToolCall) -> dict[str, Any]:
    arguments = json.dumps(call["arguments"])
    return {"type": "function_call", "call_id": call["id"], "name": call["name"], "arguments": arguments}


def items(message: Message) -> list[Any]:
    role, text = message["role"], message["content"]
    if state := message.get("state"):
        return list(state)
    if role == "tool":
        return [{"type": "function_call_output", "call_id": message["id"], "output": text}]
    if calls := message.get("tool_calls"):
        return [*([{"role": role, "content": text}] if text else []), *map(function_call, calls)]
    if media := message.get("media"):
        first = [{"type": "input_text", "text": text}] if text else []
        return [{"role": role, "content": [*first, *map(part, media)]}]
    return [{"role": role, "content": text}]

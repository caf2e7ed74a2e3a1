"""A conversation as LiteLLM takes it: OpenAI's chat messages, on every wire."""

import json
import os
from typing import Any

from protocol import Call, Media, Message, ToolCall, UnsupportedError, is_image, url_of


def would_download(media: Media) -> bool:
    if os.environ["WIREPROOF_DIALECT"] == "anthropic":
        return is_image(media) and media["url"].startswith("http://")
    return not is_image(media)


def part(media: Media) -> dict[str, Any]:
    if "url" in media and would_download(media):
        raise UnsupportedError("LiteLLM would download this URL, and not pass it on")
    if is_image(media):
        return {"type": "image_url", "image_url": {"url": url_of(media)}}
    if "url" in media:
        return {"type": "file", "file": {"file_id": media["url"]}}
    return {"type": "file", "file": {"file_data": url_of(media), "filename": media["name"]}}


def tool_call(made: ToolCall) -> dict[str, Any]:
    function = {"name": made["name"], "arguments": json.dumps(made["arguments"])}
    return {"id": made["id"], "type": "function", "function": function}


def written(message: Message) -> Any:
    text = message["content"]
    if message["role"] == "tool":
        failure = {"is_error": True} if message.get("failed") else {}
        return {"role": "tool", "tool_call_id": message["id"], "content": text, **failure}
    if message.get("state"):
        return message["state"]
    if calls := message.get("tool_calls"):
        return {"role": "assistant", "content": text or None, "tool_calls": [tool_call(made) for made in calls]}
    if media := message.get("media"):
        return {"role": "user", "content": [*([{"type": "text", "text": text}] if text else []), *map(part, media)]}
    return {"role": message["role"], "content": text}


def history(call: Call) -> list[Any]:
    return call.conversation([written(message) for message in call.messages or []])

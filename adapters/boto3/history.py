"""Writes a conversation as Converse's messages, and keeps a reply's blocks as JSON."""

import base64
from collections.abc import Iterator
from itertools import count
from typing import Any

from protocol import Call, Media, Message, UnsupportedError, is_image

Block = dict[str, Any]


def stored(block: Block) -> Block:
    """Boto3 hands over redacted reasoning as bytes."""
    if redacted := block.get("reasoningContent", {}).get("redactedContent"):
        return {"reasoningContent": {"redactedContent": base64.b64encode(redacted).decode()}}
    return block


def restored(block: Block) -> Block:
    if redacted := block.get("reasoningContent", {}).get("redactedContent"):
        return {"reasoningContent": {"redactedContent": base64.b64decode(redacted)}}
    return block


def attachment(media: Media, numbers: Iterator[int]) -> Block:
    if "data" in media:
        source: Block = {"bytes": base64.b64decode(media["data"])}
    elif media["url"].startswith("s3://"):
        source = {"s3Location": {"uri": media["url"]}}
    else:
        raise UnsupportedError("Converse takes no media by URL, except from S3")
    body = {"format": media["media_type"].partition("/")[2], "source": source}
    # A document's name must be unique and can't hold a dot, and AWS advises a neutral one.
    return {"image": body} if is_image(media) else {"document": {**body, "name": f"Document {next(numbers)}"}}


def tool_result(message: Message) -> Block:
    status = {"status": "error"} if message.get("failed") else {}
    return {"toolResult": {"toolUseId": message["id"], "content": [{"text": message["content"]}], **status}}


def blocks(message: Message, numbers: Iterator[int]) -> list[Block]:
    if message["role"] == "tool":
        return [tool_result(message)]
    if state := message.get("state"):
        content = [restored(block) for block in state]
    else:
        content = [{"text": message["content"]}, *(attachment(media, numbers) for media in message.get("media", []))]
        for call in message.get("tool_calls", []):
            content.append({"toolUse": {"toolUseId": call["id"], "name": call["name"], "input": call["arguments"]}})
    # Bedrock rejects blank text beside other blocks, even its own.
    return [block for block in content if "text" not in block or block["text"].strip()] or content


def messages(call: Call) -> list[dict[str, Any]]:
    numbers = count(1)
    return [
        {
            "role": "assistant" if turn[0]["role"] == "assistant" else "user",
            "content": [block for message in turn for block in blocks(message, numbers)],
        }
        for turn in call.turns()
    ]

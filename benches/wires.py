"""Replies on each wire that hold one tool call, or a short text."""

import json
import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

CALL_ID = "call_1"
TOOL = "save_text"
ANSWER = "Grey."
SSE = "text/event-stream"


def compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def chat_stream(fragments: list[str]) -> bytes:
    def event(delta: dict[str, object], finish: str | None = None) -> bytes:
        choice = {"index": 0, "delta": delta, "finish_reason": finish}
        chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}
        return b"data: " + compact(chunk) + b"\n\n"

    opening = {"index": 0, "id": CALL_ID, "type": "function", "function": {"name": TOOL, "arguments": ""}}
    deltas = (event({"tool_calls": [{"index": 0, "function": {"arguments": piece}}]}) for piece in fragments)
    first = event({"role": "assistant", "tool_calls": [opening]})
    return b"".join([first, *deltas, event({}, "tool_calls"), b"data: [DONE]\n\n"])


def chat_reply(message: dict[str, object], finish: str) -> bytes:
    choice = {"index": 0, "message": {"role": "assistant"} | message, "finish_reason": finish}
    return compact({"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]})


def chat_call(fragments: list[str]) -> bytes:
    call = {"id": CALL_ID, "type": "function", "function": {"name": TOOL, "arguments": "".join(fragments)}}
    return chat_reply({"content": None, "tool_calls": [call]}, "tool_calls")


def anthropic_message(content: list[object], stop_reason: str | None) -> dict[str, object]:
    head: dict[str, object] = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m"}
    return head | {"content": content, "stop_reason": stop_reason, "usage": {"input_tokens": 1, "output_tokens": 1}}


def anthropic_stream(fragments: list[str]) -> bytes:
    def event(name: str, **members: object) -> bytes:
        return f"event: {name}\ndata: ".encode() + compact({"type": name} | members) + b"\n\n"

    block = {"type": "tool_use", "id": CALL_ID, "name": TOOL, "input": {}}
    deltas = ({"type": "input_json_delta", "partial_json": piece} for piece in fragments)
    return b"".join(
        [
            event("message_start", message=anthropic_message([], None)),
            event("content_block_start", index=0, content_block=block),
            *(event("content_block_delta", index=0, delta=delta) for delta in deltas),
            event("content_block_stop", index=0),
            event("message_delta", delta={"stop_reason": "tool_use"}, usage={"output_tokens": len(fragments)}),
            event("message_stop"),
        ]
    )


def bedrock_stream(fragments: list[str]) -> bytes:
    def checked(data: bytes) -> bytes:
        return data + struct.pack(">I", zlib.crc32(data))

    def header(name: str, value: str) -> bytes:
        return bytes([len(name)]) + name.encode() + struct.pack(">BH", 7, len(value)) + value.encode()

    def event(name: str, **members: object) -> bytes:
        head = header(":event-type", name) + header(":content-type", "application/json")
        head += header(":message-type", "event")
        body = head + compact(members)
        return checked(checked(struct.pack(">II", len(body) + 16, len(head))) + body)

    usage = {"inputTokens": 1, "outputTokens": len(fragments), "totalTokens": len(fragments) + 1}
    return b"".join(
        [
            event("messageStart", role="assistant"),
            event("contentBlockStart", contentBlockIndex=0, start={"toolUse": {"toolUseId": CALL_ID, "name": TOOL}}),
            *(
                event("contentBlockDelta", contentBlockIndex=0, delta={"toolUse": {"input": text}})
                for text in fragments
            ),
            event("contentBlockStop", contentBlockIndex=0),
            event("messageStop", stopReason="tool_use"),
            event("metadata", usage=usage, metrics={"latencyMs": 1}),
        ]
    )


@dataclass
class CallWire:
    package: str
    verb: str
    content_type: str
    reply: Callable[[list[str]], bytes]


@dataclass
class ImageWire:
    package: str
    reply: bytes
    prefix: str
    image_in: Callable[[Any], str]


STREAMS = [
    CallWire("openai", "stream", SSE, chat_stream),
    CallWire("anthropic", "stream", SSE, anthropic_stream),
    CallWire("bedrock", "stream", "application/vnd.amazon.eventstream", bedrock_stream),
]
WHOLE = CallWire("openai", "generate", "application/json", chat_call)
IMAGES = [
    ImageWire(
        "openai",
        chat_reply({"content": ANSWER}, "stop"),
        "data:image/png;base64,",
        lambda request: request["messages"][0]["content"][1]["image_url"]["url"],
    ),
    ImageWire(
        "anthropic",
        compact(anthropic_message([{"type": "text", "text": ANSWER}], "end_turn")),
        "",
        lambda request: request["messages"][0]["content"][1]["source"]["data"],
    ),
]

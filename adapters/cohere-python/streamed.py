"""Joins a stream's events into the message that `chat` returns, which the SDK leaves to its caller."""

from collections.abc import Iterable
from typing import Any

import cohere


def joined(events: Iterable[cohere.V2ChatStreamResponse]) -> cohere.AssistantMessageResponse:
    plan = ""
    blocks: dict[int | None, dict[str, str]] = {}
    calls: dict[int | None, dict[str, Any]] = {}
    for event in events:
        if event.type == "tool-plan-delta" and event.delta and event.delta.message:
            plan += event.delta.message.tool_plan or ""
        elif event.type == "content-delta" and event.delta and event.delta.message and event.delta.message.content:
            more = event.delta.message.content
            for kind, text in [("thinking", more.thinking), ("text", more.text)]:
                if text:
                    block = blocks.setdefault(event.index, {"type": kind})
                    block[kind] = block.get(kind, "") + text
        elif event.type == "tool-call-start" and event.delta and event.delta.message and event.delta.message.tool_calls:
            calls[event.index] = event.delta.message.tool_calls.dict()
        elif event.type == "tool-call-delta" and event.delta and event.delta.message:
            call, function = event.delta.message.tool_calls, calls[event.index]["function"]
            if call and call.function:
                function["arguments"] = (function.get("arguments") or "") + (call.function.arguments or "")
    for each in calls.values():  # Cohere streams no arguments as "", which it won't take back.
        each["function"]["arguments"] = each["function"].get("arguments") or "{}"
    members = {"tool_plan": plan, "content": list(blocks.values()), "tool_calls": list(calls.values())}
    message: dict[str, Any] = {name: value for name, value in members.items() if value}
    return cohere.AssistantMessageResponse.construct(role="assistant", **message)

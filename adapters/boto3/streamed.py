"""Joins the events of ConverseStream into the blocks that Converse returns, which boto3 leaves to its caller."""

from collections.abc import Iterable, Mapping
from typing import Any

from history import Block


def add(block: Block, delta: Mapping[str, Any]) -> None:
    if "text" in delta:
        block["text"] = block.get("text", "") + delta["text"]
    elif "toolUse" in delta:
        block["toolUse"]["input"] += delta["toolUse"]["input"]
    elif "reasoningContent" in delta:
        more, reasoning = delta["reasoningContent"], block.setdefault("reasoningContent", {})
        if "redactedContent" in more:
            reasoning["redactedContent"] = reasoning.get("redactedContent", b"") + more["redactedContent"]
        for member in more.keys() & {"text", "signature"}:
            so_far = reasoning.setdefault("reasoningText", {"text": ""})
            so_far[member] = so_far.get(member, "") + more[member]


def joined(events: Iterable[Mapping[str, Any]]) -> list[Block]:
    """The text, the reasoning and the caller's tool calls. A call's `input` is still JSON text."""
    blocks: dict[int, Block] = {}
    for event in events:
        if (opening := event.get("contentBlockStart")) and "toolUse" in opening["start"]:
            blocks[opening["contentBlockIndex"]] = {"toolUse": {**opening["start"]["toolUse"], "input": ""}}
        elif more := event.get("contentBlockDelta"):
            add(blocks.setdefault(more["contentBlockIndex"], {}), more.get("delta", {}))
    return [block for block in blocks.values() if block and not is_providers(block)]


def is_providers(block: Block) -> bool:
    return bool(block.get("toolUse", {}).get("type") == "server_tool_use")

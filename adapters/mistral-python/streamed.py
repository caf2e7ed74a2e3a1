"""Joins a stream's deltas into the message that `chat.complete` returns, which the SDK leaves to its caller."""

from collections.abc import Sequence
from typing import Any

from mistralai.client import models


def chunks_of(message: models.AssistantMessage | models.DeltaMessage) -> list[models.ContentChunk]:
    """Content is a text or a list, and may change from one to the other within a stream."""
    if not message.content:
        return []
    return [models.TextChunk(text=message.content)] if isinstance(message.content, str) else message.content


def add(chunks: list[Any], chunk: object) -> None:
    """Text continues text, and thinking continues thinking. Any other chunk stands alone."""
    last = chunks[-1] if chunks else None
    if isinstance(last, models.TextChunk) and isinstance(chunk, models.TextChunk):
        last.text += chunk.text
    elif isinstance(last, models.ThinkChunk) and isinstance(chunk, models.ThinkChunk):
        for thought in chunk.thinking:
            add(last.thinking, thought)
        last.signature = chunk.signature or last.signature
    else:
        chunks.append(chunk)


def joined_calls(deltas: Sequence[models.DeltaMessage]) -> list[models.ToolCall]:
    """A fragment with an id opens a call. One without continues the call at its index."""
    calls: list[models.ToolCall] = []
    latest: dict[int | None, models.FunctionCall] = {}
    for fragment in (fragment for delta in deltas for fragment in delta.tool_calls or []):
        if fragment.id or fragment.index not in latest:
            calls.append(fragment)
            latest[fragment.index] = fragment.function
            continue
        function, more = latest[fragment.index], fragment.function.arguments
        is_text = isinstance(function.arguments, str) and isinstance(more, str)
        function.arguments = f"{function.arguments}{more}" if is_text else more
    return calls


def joined(deltas: Sequence[models.DeltaMessage]) -> models.AssistantMessage:
    content: list[models.ContentChunk] = []
    for delta in deltas:
        for chunk in chunks_of(delta):
            add(content, chunk)
    return models.AssistantMessage(content=content or "", tool_calls=joined_calls(deltas) or None)

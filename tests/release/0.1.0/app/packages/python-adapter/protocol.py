"""What wireproof sends an adapter, and what it expects back."""

from __future__ import annotations

from typing import Any, Literal, TypedDict


class Message(TypedDict):
    role: str
    content: str


class Call(TypedDict):
    op: Literal["generate", "stream", "embed"]
    host: str
    key: str | None
    model: str
    instructions: str | None
    messages: list[Message] | None
    schema: dict[str, Any] | None
    max_output: int | None
    texts: list[str] | None
    dimensions: int | None


class Usage(TypedDict):
    input: int  # all prompt tokens, cached ones included
    output: int  # all generated tokens, reasoning included
    cached: int


class Result(TypedDict, total=False):
    outcome: Literal["answered", "refused", "over_budget"]
    text: str
    value: Any  # the decoded answer, when the call had a schema
    refusal: str | None
    vectors: list[list[float]]
    usage: Usage | None


class Failure(Exception):
    """A call that failed, with the HTTP status and the seconds to wait where they are known."""

    def __init__(self, message: str, status: int | None = None, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after

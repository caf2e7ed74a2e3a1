"""The JSON that the server takes and gives. The server checks it; docs/replies.md and serve.md explain it."""

from __future__ import annotations

from typing import Any, Literal, Sequence, TypedDict


class _Named(TypedDict):
    name: str


class ToolCall(_Named, total=False):
    """A call of a tool. `arguments` is an object, or raw text for arguments that aren't valid JSON."""

    arguments: dict[str, Any] | str
    id: str


class ErrorReply(TypedDict, total=False):
    status: int
    message: str
    retry_after: float
    code: str
    type: str


class Usage(TypedDict, total=False):
    input: int
    output: int
    cached: int


class When(TypedDict, total=False):
    """The request that a reply waits for. Every key must hold."""

    prompt: str | Sequence[str]
    pattern: str
    instructions: str
    model: str
    tool: str
    result: str | bool
    result_text: str
    schema: bool
    op: Literal["generate", "stream", "embed"]
    package: str


class Reply(TypedDict, total=False):
    """The answer to one request."""

    when: When
    text: str
    pieces: Sequence[str]
    value: Any
    vectors: Sequence[Sequence[float]]
    error: ErrorReply
    tool_calls: Sequence[ToolCall]
    thinking: str
    outcome: Literal["answered", "refused", "over_budget"]
    refusal: str
    usage: Usage
    case: str
    fault: str
    delay_ms: int
    pace_ms: int


class Message(TypedDict, total=False):
    """A turn of a call. `id` and `failed` belong to a tool's result."""

    role: Literal["system", "user", "assistant", "tool"]
    content: str
    media: list[dict[str, str]]
    tool_calls: list[ToolCall]
    id: str
    failed: bool


class Tool(_Named, total=False):
    description: str
    parameters: dict[str, Any]


class Call(TypedDict, total=False):
    """A request as the provider would read it, the same on every wire."""

    op: Literal["generate", "stream", "embed"]
    model: str
    instructions: str
    messages: list[Message]
    schema: dict[str, Any]
    max_output: int
    stop: list[str]
    tools: list[Tool]
    tool_choice: Literal["none", "required"] | dict[str, str]
    one_call: bool
    refers_to_stored: bool
    state: list[str]
    texts: list[str]
    dimensions: int


class Request(TypedDict, total=False):
    """A request as it was sent, and how it was answered."""

    method: str
    path: str
    headers: dict[str, str]
    body: Any
    body_text: str
    body_base64: str
    call: Call | None
    package: str | None
    status: int | None
    answered_by: str | None


class Status(TypedDict):
    """What went wrong under a prefix, and the queued replies that still wait there."""

    faults: list[str]
    unused: list[str]


class ServerInfo(TypedDict):
    """The line that `wireproof serve --json` prints."""

    origin: str
    host: str
    hosts: dict[str, str]
    env: dict[str, str]
    unset: list[str]
    guard: dict[str, str]
    strict: bool

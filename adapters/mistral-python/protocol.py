"""The adapter protocol. A package folder must stand alone, so each has the same copy of this file."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from importlib import metadata
from typing import Any, Literal, NoReturn, TypedDict

Outcome = Literal["answered", "tool_calls", "refused", "over_budget"]


class Tool(TypedDict):
    name: str
    description: str
    parameters: dict[str, Any]


class NamedTool(TypedDict):
    name: str


class ToolCall(TypedDict):
    id: str
    name: str
    arguments: dict[str, Any]


class Media(TypedDict, total=False):
    media_type: str
    data: str  # base64; absent when there is a `url`
    url: str
    name: str  # a file always has one


class Text(TypedDict):
    role: Literal["user", "assistant", "tool"]
    content: str


class Message(Text, total=False):
    media: list[Media]  # a user's, after the text
    tool_calls: list[ToolCall]  # an assistant's
    state: Any  # an assistant's, if this adapter wrote the message
    id: str  # of the call that a tool's result answers
    failed: bool  # a tool's


@dataclass
class Call:
    op: str
    host: str
    key: str | None
    model: str
    instructions: str | None
    messages: list[Message] | None
    schema: dict[str, Any] | None
    max_output: int | None
    texts: list[str] | None
    dimensions: int | None
    tools: list[Tool] | None
    tool_choice: Literal["auto", "none", "required"] | NamedTool | None

    def conversation(self, written: Sequence[Any] | None = None) -> list[Any]:
        """The messages, or the library's form of them, after the instructions as a system message."""
        first = [{"role": "system", "content": self.instructions}] if self.instructions else []
        return [*first, *((self.messages or []) if written is None else written)]

    def turns(self) -> list[list[Message]]:
        """Each message alone, but consecutive results together: in the order of the calls in the turn before."""
        turns: list[list[Message]] = []
        for message in self.messages or []:
            if turns and message["role"] == turns[-1][0]["role"] == "tool":
                turns[-1].append(message)
            else:
                turns.append([message])
        return turns


@dataclass
class Usage:
    input: int  # all prompt tokens, cached ones included
    output: int  # all generated tokens, reasoning included
    cached: int = 0


@dataclass
class Requested:
    """A tool call as the library hands it over, with either `arguments` or their JSON `text`."""

    id: str | None  # None where wire and library give none
    name: str
    arguments: Any = None
    text: str | None = None


@dataclass
class Answer:
    outcome: Outcome
    text: str
    usage: Usage | None
    refusal: str | None = None
    value: Any = None  # the decoded answer, where the library decodes it
    calls: Sequence[Requested] = ()
    state: Any = None  # the library's own message, as JSON


@dataclass
class Vectors:
    vectors: list[list[float]]
    usage: Usage | None
    outcome: Outcome = "answered"


@dataclass
class Failure:
    """What a library's exception says besides its message."""

    code: str = "ai.provider"
    status: int | None = None
    retry_after: str | float | None = None


class UnsupportedError(Exception):
    """The wire or the library has no way to send a schema, a tool choice or a kind of media."""


def is_image(media: Media) -> bool:
    return media["media_type"].startswith("image/")


def url_of(media: Media) -> str:
    """Its own URL, or a `data:` URL."""
    return media.get("url") or f"data:{media['media_type']};base64,{media['data']}"


def outcome_of(word: str | None, outcomes: Mapping[str, Outcome]) -> Outcome:
    """Translates the library's finish word. Noticing that there is none is the library's job."""
    if word is not None and word not in outcomes:
        raise ValueError(f"the answer ended with {word}")
    return "answered" if word is None else outcomes[word]


def not_json(word: str) -> NoReturn:
    raise ValueError(f"{word} isn't JSON")


def tool_call(requested: Requested, number: int) -> ToolCall:
    arguments = json.loads(requested.text, parse_constant=not_json) if requested.text else requested.arguments
    if not isinstance(arguments, dict | None):
        raise ValueError(f"the arguments of {requested.name} aren't an object")
    call_id = f"call{number:05}" if requested.id is None else requested.id
    return {"id": call_id, "name": requested.name, "arguments": arguments or {}}


def result(call: Call, answer: Answer | Vectors) -> dict[str, Any]:
    """The line to print. An answer that was refused or cut off has no calls and no message."""
    line = asdict(answer)
    if isinstance(answer, Vectors):
        return line
    del line["calls"], line["state"]
    if answer.outcome == "tool_calls" and not (call.tools and answer.calls):
        raise ValueError("the answer ended for a tool call, but has none of a tool that was offered")
    if call.tools and answer.outcome in ("answered", "tool_calls"):
        earlier = sum(len(message.get("tool_calls", [])) for message in call.messages or [])
        calls = [tool_call(each, number) for number, each in enumerate(answer.calls, earlier + 1)]
        line["message"] = {"role": "assistant", "content": answer.text, "tool_calls": calls, "state": answer.state}
        if calls:
            line.update(outcome="tool_calls", tool_calls=calls)
    return line


def piece(text: str | None) -> None:
    if text:
        say({"piece": text})


def say(line: object) -> None:
    sys.stdout.write(json.dumps(line) + "\n")
    sys.stdout.flush()


def seconds(delay: str | float | None) -> float | None:
    try:
        return None if delay is None else float(delay)
    except ValueError:  # Retry-After may be a date.
        return None


def serve(
    library: str,
    explain: Callable[[Exception], Failure],
    *,
    version: str | None = None,
    **operations: Callable[[Call], Answer | Vectors],
) -> None:
    """Answers calls until stdin ends. Without a `version`, that of the installed `library` is reported."""
    say({"ready": 1, "library": library, "version": version or metadata.version(library)})
    for line in sys.stdin.buffer:
        given = json.loads(line)
        call = Call(**{field.name: given.get(field.name) for field in fields(Call)})
        try:
            say(result(call, operations[call.op](call)))
        except Exception as error:  # noqa: BLE001 (a failed call must not end the adapter)
            failure = Failure("ai.unsupported") if isinstance(error, UnsupportedError) else explain(error)
            details = {"status": failure.status, "retry_after": seconds(failure.retry_after)}
            message = f"{type(error).__name__}: {error}"
            say({"ok": False, "error": {"code": failure.code, "message": message, "details": details}})

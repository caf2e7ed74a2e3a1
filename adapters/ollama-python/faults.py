"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import sys
from typing import Any

import httpx
import ollama
from pydantic import ValidationError

MODEL = "llama3"
HI = [{"role": "user", "content": "Hi"}]


def client(odd: str) -> ollama.Client:
    return ollama.Client(host=f"{sys.argv[1]}/{odd}")


def raised(odd: str) -> Exception:
    try:
        client(odd).chat(MODEL, HI)
    except (ollama.ResponseError, ValidationError) as error:
        return error
    raise AssertionError(f"{odd} raised nothing")


def streamed(odd: str) -> str:
    try:
        return "".join(chunk.message.content or "" for chunk in client(odd).chat(MODEL, HI, stream=True))
    except json.JSONDecodeError:
        return "unreadable"


def weather(place: dict[str, Any]) -> list[dict[str, Any]]:
    parameters = {"type": "object", "properties": {"place": place}, "$defs": {"City": {"type": "string"}}}
    return [{"type": "function", "function": {"name": "weather", "parameters": parameters}}]


def as_sent(place: dict[str, Any]) -> Any:
    client("plain").chat(MODEL, HI, tools=weather(place))
    return httpx.get(sys.argv[1]).json()["tools"][0]["function"]["parameters"]["properties"]["place"]


def arguments(odd: str) -> object:
    chunks = client(odd).chat(MODEL, HI, tools=weather({"type": "string"}), stream=True)
    try:
        return [call.function.arguments for chunk in chunks for call in chunk.message.tool_calls or []]
    except json.JSONDecodeError:
        return "unreadable"


assert streamed("plain") == "Hello there"
assert "Out of order" in str(raised("error-in-200"))
splits_lines = streamed("line-separator") == "unreadable"
faults = {
    "ai.stream.generated": splits_lines,
    "ai.cut_off.generated": splits_lines,
    "ai.stream.early_end": streamed("stop-early") == "Hello",
    # These words are in the middle of a message of 130 characters.
    "ai.errors.in_body": "needs more memory" not in str(raised("long-error-in-200")),
    "ai.embedding.short_batch": client("short").embed("m", ["a", "b", "c"]).embeddings == [[0], [1]],
    "tools.definition.nested": as_sent({"type": "object", "properties": {"city": {"type": "string"}}})
    == {"type": "object"},
    "tools.definition.references": as_sent({"$ref": "#/$defs/City"}) == {},
    "tools.broken_call.early_end": arguments("stop-after-call") == [{"city": "Oslo"}],
    "tools.streamed.generated": arguments("line-separator") == "unreadable",
}
print(json.dumps({"ollama": faults}))

"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import sys
from typing import Any

from google import genai
from google.genai import errors, types

MODEL = "gemini-3.5-flash"


def connect(odd: str) -> genai.Client:
    return genai.Client(api_key="the-key", http_options=types.HttpOptions(base_url=f"{sys.argv[1]}/{odd}"))


def whole(odd: str) -> str | None:
    with connect(odd) as client:
        try:
            return client.models.generate_content(model=MODEL, contents="Hi").text
        except errors.APIError as raised:
            return str(raised)


def streamed(odd: str) -> str:
    with connect(odd) as client:
        try:
            return "".join(c.text or "" for c in client.models.generate_content_stream(model=MODEL, contents="Hi"))
        except errors.UnknownApiResponseError:
            return "unreadable"


def arguments(odd: str) -> list[object]:
    config = types.GenerateContentConfig(
        tools=[types.Tool(function_declarations=[types.FunctionDeclaration(name="weather")])]
    )
    with connect(odd) as client:
        chunks = client.models.generate_content_stream(model=MODEL, contents="Hi", config=config)
        return [call.args for chunk in chunks for call in chunk.function_calls or []]


def vectors(odd: str) -> int:
    contents: list[Any] = [types.Content(parts=[types.Part(text=text)]) for text in "abc"]
    with connect(odd) as client:
        return len(client.models.embed_content(model="gemini-embedding-2", contents=contents).embeddings or [])


def chokes_on_latin_1() -> bool:
    try:
        streamed("latin-1")
    except UnicodeDecodeError:
        return True
    return False


assert streamed("plain") == "Hello there"
faults = {
    "ai.stream.comments": streamed("comments") == "unreadable",
    "ai.stream.no_space": streamed("no-space") == "unreadable",
    "ai.stream.early_end": streamed("stop-early") == "Hello",
    "ai.errors.in_body": whole("error-in-200") is None,
    "ai.key.redirect": "the key arrived" in str(whole("redirect")),
    "ai.embedding.short_batch": vectors("short") == 2,
    "ai.errors.generated": chokes_on_latin_1(),
    "tools.broken_call.early_end": arguments("stop-after-call") == [{"city": "Oslo"}],
}
print(json.dumps({"gemini": faults}))

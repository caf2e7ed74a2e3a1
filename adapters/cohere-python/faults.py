"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import sys

import cohere

MODEL = "command-a-03-2025"
HI: cohere.ChatMessages = [cohere.UserChatMessageV2(content="Hi")]


def client(odd: str) -> cohere.ClientV2:
    return cohere.ClientV2(api_key="the-key", base_url=f"{sys.argv[1]}/{odd}")


def streamed(odd: str) -> str:
    text = ""
    for event in client(odd).chat_stream(model=MODEL, messages=HI):
        if event.type == "content-delta" and event.delta and event.delta.message and event.delta.message.content:
            text += event.delta.message.content.text or ""
    return text


def events_with_tools(odd: str) -> list[str]:
    tools = [cohere.ToolV2(function=cohere.ToolV2Function(name="weather", parameters={"type": "object"}))]
    return [event.type for event in client(odd).chat_stream(model=MODEL, messages=HI, tools=tools)]


def vectors(odd: str) -> list[list[float]] | None:
    reply = client(odd).embed(model="m", texts=["a", "b", "c"], input_type="search_document", embedding_types=["float"])
    return reply.embeddings.float_


def chokes_on_latin_1() -> bool:
    try:
        vectors("latin-1")
    except UnicodeDecodeError:
        return True
    return False


assert streamed("plain") == "Hello there"
faults = {
    "ai.stream.early_end": streamed("stop-early") == "Hello",
    "ai.embedding.short_batch": vectors("short") == [[0], [1]],
    "ai.errors.generated": chokes_on_latin_1(),
    "tools.broken_call.early_end": events_with_tools("stop-after-call")[-1] == "tool-call-end",
}
print(json.dumps({"cohere": faults}))

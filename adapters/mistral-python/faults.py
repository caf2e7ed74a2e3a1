"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import sys

import httpx2
from mistralai.client import Mistral, errors, models

MODEL = "mistral-small-latest"
HI: list[models.ChatCompletionStreamRequestMessage] = [models.UserMessage(content="Hi")]
WEATHER = models.Tool(function=models.Function(name="weather", parameters={"type": "object"}))


def client(odd: str) -> Mistral:
    return Mistral(api_key="the-key", server_url=f"{sys.argv[1]}/{odd}")


def streamed(odd: str) -> str:
    events = client(odd).chat.stream(model=MODEL, messages=HI)
    return "".join(str(choice.delta.content or "") for event in events for choice in event.data.choices)


def streamed_calls(odd: str) -> list[str | None]:
    events = client(odd).chat.stream(model=MODEL, messages=HI, tools=[WEATHER])
    return [call.id for event in events for choice in event.data.choices for call in choice.delta.tool_calls or []]


def vectors(odd: str) -> list[list[float] | None]:
    return [item.embedding for item in client(odd).embeddings.create(model="m", inputs=["a", "b", "c"]).data]


def status_of_stream(odd: str) -> int | None:
    try:
        streamed(odd)
    except errors.MistralError as error:
        return error.status_code
    except httpx2.ResponseNotRead:
        return None
    return 200


assert streamed("plain") == "Hello there"
assert vectors("plain") == [[0], [1], [2]]
assert status_of_stream("too-large") == 413
both = streamed_calls("whole-calls")
assert both == ["call_a", "call_b"]
faults = {
    "ai.stream.early_end": streamed("stop-early") == "Hello",
    "ai.embedding.shuffled": vectors("shuffled") == [[2], [0], [1]],
    "ai.embedding.short_batch": vectors("short") == [[0], [1]],
    "ai.errors.generated": status_of_stream("empty-error") is None,
    "tools.broken_call.early_end": streamed_calls("stop-after-whole-calls") == both,
}
print(json.dumps({"mistral": faults}))

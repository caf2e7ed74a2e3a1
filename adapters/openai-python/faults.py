"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import sys
from typing import Any

from openai import OpenAI
from openai.types.chat import ChatCompletion, ChatCompletionUserMessageParam

MODEL = "gpt-5.4-mini"
HI: list[ChatCompletionUserMessageParam] = [{"role": "user", "content": "Hi"}]
WEATHER: Any = {"name": "weather", "parameters": {"type": "object"}}


def client(odd: str) -> OpenAI:
    return OpenAI(base_url=f"{sys.argv[1]}/{odd}", api_key="the-key")


def streamed(odd: str) -> ChatCompletion:
    with client(odd).chat.completions.stream(model=MODEL, messages=HI) as events:
        return events.get_final_completion()


def vectors(odd: str) -> list[list[float]]:
    return [item.embedding for item in client(odd).embeddings.create(model="m", input=["a", "b", "c"]).data]


def raises(odd: str) -> bool:
    try:
        streamed(odd)
    except (TypeError, RuntimeError):
        return True
    return False


def arguments(odd: str) -> list[str]:
    with client(odd).chat.completions.stream(
        model=MODEL, messages=HI, tools=[{"type": "function", "function": WEATHER}]
    ) as events:
        return [call.function.arguments for call in events.get_final_completion().choices[0].message.tool_calls or []]


def output(odd: str) -> list[str]:
    tool: Any = {"type": "function", **WEATHER}
    with client(odd).responses.stream(model=MODEL, input="Hi", tools=[tool]) as events:
        return [item.type for item in events.get_final_response().output]


both = arguments("plain")
assert both == ['{"city":"Oslo"}', '{"city":"Rome"}']
assert output("plain") == ["function_call", "function_call"]
of_chat = {
    "ai.reply.unknown_members": raises("unknown-list"),
    "ai.errors.in_body": client("error-in-200").chat.completions.create(model=MODEL, messages=HI).choices is None,
    "ai.stream.early_end": streamed("stop-early").choices[0].message.content == "Hello",
    "tools.streamed.shared_key": arguments("shared-index") == ["".join(both)],
    "tools.broken_call.early_end": arguments("stop-after-call") == both,
}
of_responses = {"tools.dialect.recordings": output("no-final-output") == []}
of_embeddings = {
    "ai.embedding.shuffled": vectors("shuffled") == [[2], [0], [1]],
    "ai.embedding.short_batch": vectors("short") == [[0], [1]],
}
print(json.dumps({"openai": of_chat | of_embeddings, "openai-responses": of_responses | of_embeddings}))

"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import sys

from openai import OpenAI
from openai.types.chat import ChatCompletion, ChatCompletionUserMessageParam

MODEL = "gpt-5.4-mini"
HI: list[ChatCompletionUserMessageParam] = [{"role": "user", "content": "Hi"}]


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


of_chat = {
    "ai.reply.unknown_members": raises("unknown-list"),
    "ai.errors.in_body": client("error-in-200").chat.completions.create(model=MODEL, messages=HI).choices is None,
    "ai.stream.early_end": streamed("stop-early").choices[0].message.content == "Hello",
}
of_embeddings = {
    "ai.embedding.shuffled": vectors("shuffled") == [[2], [0], [1]],
    "ai.embedding.short_batch": vectors("short") == [[0], [1]],
}
print(json.dumps({"openai": of_chat | of_embeddings, "openai-responses": of_embeddings}))

"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import os
import sys
from typing import Any

from langchain_anthropic import ChatAnthropic
from langchain_openai import OpenAIEmbeddings

os.environ["LANGSMITH_TRACING"] = "false"


def target(model: str, odd: str) -> dict[str, Any]:
    return {"model": model, "base_url": f"{sys.argv[1]}/{odd}", "api_key": "the-key"}


def claude(odd: str) -> ChatAnthropic:
    return ChatAnthropic(**target("claude-haiku-4-5", odd), stream_usage=True)


def streamed_input(odd: str) -> int:
    return sum(chunk.usage_metadata["input_tokens"] for chunk in claude(odd).stream("Hi") if chunk.usage_metadata)


def error(odd: str) -> str:
    try:
        claude(odd).invoke("Hi")
    except Exception as raised:  # noqa: BLE001 (whatever it is, its message is what counts)
        return str(raised)
    return ""


def vectors(odd: str) -> list[list[float]]:
    return OpenAIEmbeddings(**target("m", odd), check_embedding_ctx_length=False).embed_documents(["a", "b", "c"])


on_openai = {
    "ai.embedding.shuffled": vectors("shuffled") == [[2], [0], [1]],
    "ai.embedding.short_batch": vectors("short") == [[0], [1]],
}
loses_input = (streamed_input("plain"), streamed_input("input-once")) == (12, 0)
on_anthropic = {
    "ai.usage.streamed": loses_input,
    "ai.dialect.recordings": loses_input,
    "ai.errors.in_body": "NoneType" in error("error-in-200"),
}
print(json.dumps({"openai": on_openai, "anthropic": on_anthropic}))

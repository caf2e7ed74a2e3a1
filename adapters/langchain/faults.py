"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import os
import sys
from typing import Any
from urllib.request import urlopen

from langchain_anthropic import ChatAnthropic
from langchain_core.language_models import BaseChatModel
from langchain_openai import ChatOpenAI, OpenAIEmbeddings

os.environ["LANGSMITH_TRACING"] = "false"

WITH_MAP: dict[str, Any] = {
    "title": "A",
    "type": "object",
    "properties": {"map": {"type": "object"}},
    "required": ["map"],
}

WEATHER: dict[str, Any] = {"name": "weather", "description": "The weather.", "parameters": {"type": "object"}}


def target(model: str, odd: str) -> dict[str, Any]:
    return {"model": model, "base_url": f"{sys.argv[1]}/{odd}", "api_key": "the-key"}


def claude(odd: str) -> ChatAnthropic:
    return ChatAnthropic(**target("claude-haiku-4-5", odd), stream_usage=True)


def gpt(odd: str) -> ChatOpenAI:
    return ChatOpenAI(**target("gpt-5.4-mini", odd), stream_usage=True)


def streamed_input(model: BaseChatModel) -> int:
    return sum(chunk.usage_metadata["input_tokens"] for chunk in model.stream("Hi") if chunk.usage_metadata)


def sent_map() -> Any:
    claude("plain").with_structured_output(WITH_MAP, method="json_schema", include_raw=True).invoke("Hi")
    with urlopen(sys.argv[1]) as latest:
        return json.load(latest)["output_config"]["format"]["schema"]["properties"]["map"]


def error(odd: str) -> str:
    try:
        claude(odd).invoke("Hi")
    except Exception as raised:  # noqa: BLE001 (whatever it is, its message is what counts)
        return str(raised)
    return ""


def vectors(odd: str) -> list[list[float]]:
    return OpenAIEmbeddings(**target("m", odd), check_embedding_ctx_length=False).embed_documents(["a", "b", "c"])


def streamed_arguments(model: BaseChatModel) -> list[Any]:
    chunks: list[Any] = list(model.bind_tools([WEATHER]).stream("Hi"))
    return [made["args"] for made in sum(chunks[1:], chunks[0]).tool_calls]


assert streamed_arguments(gpt("plain")) == [{"city": "Oslo"}, {"city": "Rome"}]
on_openai = {
    "ai.refusal.wording": "Hello" not in repr(list(gpt("refusal").stream("Hi"))),
    "ai.dialect.recordings": streamed_input(gpt("plain")) == 12 < streamed_input(gpt("running-usage")),
    "ai.embedding.shuffled": vectors("shuffled") == [[2], [0], [1]],
    "ai.embedding.short_batch": vectors("short") == [[0], [1]],
    "tools.broken_call.malformed": streamed_arguments(gpt("malformed")) == [{"city": "Os"}],
    "tools.streamed.shared_key": streamed_arguments(gpt("shared-index")) == [{"city": "Oslo"}, {}],
}
loses_input = (streamed_input(claude("plain")), streamed_input(claude("input-once"))) == (12, 0)
on_anthropic = {
    "ai.typed_answer.generated": sent_map()["additionalProperties"] is False,
    "ai.usage.streamed": loses_input,
    "ai.dialect.recordings": loses_input,
    "ai.errors.in_body": "NoneType" in error("error-in-200"),
    "tools.broken_call.malformed": streamed_arguments(claude("malformed")) == [{"city": "Os"}],
}
print(json.dumps({"openai": on_openai, "anthropic": on_anthropic}))

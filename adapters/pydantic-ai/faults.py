"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import os
import sys
from collections.abc import AsyncIterable
from contextlib import suppress
from typing import Any
from urllib.request import urlopen

from pydantic_ai import (
    Agent,
    DeferredToolRequests,
    Embedder,
    ExternalToolset,
    NativeOutput,
    StructuredDict,
    ToolDefinition,
    exceptions,
)
from pydantic_ai.embeddings.openai import OpenAIEmbeddingModel
from pydantic_ai.models import Model
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIResponsesModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider

os.environ.update(PYDANTIC_AI_NO_BANNER="1", PYDANTIC_AI_NO_VERSION_CHECK="1")

WITH_MAP: dict[str, Any] = {
    "title": "A",
    "type": "object",
    "properties": {"map": {"type": "object"}},
    "required": ["map"],
}


def target(odd: str) -> dict[str, Any]:
    return {"base_url": f"{sys.argv[1]}/{odd}", "api_key": "the-key"}


def model(dialect: str, odd: str) -> Model:
    if dialect == "anthropic":
        return AnthropicModel("claude-haiku-4-5", provider=AnthropicProvider(**target(odd)))
    return OpenAIResponsesModel("gpt-5.4-mini", provider=OpenAIProvider(**target(odd)))


def sent(dialect: str, **options: Any) -> Any:
    with suppress(exceptions.OutputRetriesExceeded):  # The answer fits no schema.
        Agent(model(dialect, "plain"), **options).run_sync("Hi")
    with urlopen(sys.argv[1]) as latest:
        return json.load(latest)


async def read_stream(_context: object, events: AsyncIterable[object]) -> None:
    async for _ in events:
        pass


def raises(dialect: str, odd: str, **options: Any) -> bool:
    try:
        Agent(model(dialect, odd)).run_sync("Hi", **options)
    except exceptions.OutputRetriesExceeded:
        return True
    return False


def vectors(odd: str) -> list[list[float]]:
    embedder = Embedder(OpenAIEmbeddingModel("m", provider=OpenAIProvider(**target(odd))))
    return [list(vector) for vector in embedder.embed_documents_sync(["a", "b", "c"]).embeddings]


def of_agent(dialect: str) -> dict[str, bool]:
    assert not raises(dialect, "plain")
    typed = sent(dialect, output_type=NativeOutput(StructuredDict(WITH_MAP)))
    schema = typed["output_config" if dialect == "anthropic" else "text"]["format"]["schema"]
    return {
        "ai.request.generated": '"Be brief."' in json.dumps(sent(dialect, instructions="Be brief. ")),
        "ai.typed_answer.generated": schema["properties"]["map"]["additionalProperties"] is False,
        "ai.reply.generated": raises(dialect, "empty"),
        "ai.stream.generated": raises(dialect, "empty", event_stream_handler=read_stream),
    }


def sent_parameters() -> Any:
    tools = ExternalToolset([ToolDefinition(name="weather", parameters_json_schema=WITH_MAP)])
    return sent("openai", toolsets=[tools], output_type=[str, DeferredToolRequests])["tools"][0]["parameters"]


on_openai = of_agent("openai") | {
    "ai.embedding.shuffled": vectors("shuffled") == [[2], [0], [1]],
    "ai.embedding.short_batch": vectors("short") == [[0], [1]],
    "tools.definition.generated": sent_parameters()["properties"]["map"]["additionalProperties"] is False,
}
on_anthropic = of_agent("anthropic")
on_anthropic["ai.dialect.recordings"] = on_anthropic["ai.stream.generated"]
print(json.dumps({"openai": on_openai, "anthropic": on_anthropic}))

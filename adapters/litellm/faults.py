"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import sys
from typing import Any
from urllib.request import urlopen

import openai

from offline import litellm

OPENAI, ANTHROPIC = "openai/gpt-5.4-mini", "anthropic/claude-haiku-4-5"
TOOLS = [{"type": "function", "function": {"name": "weather", "parameters": {"type": "object"}}}]


def complete(model: str, odd: str, *later: Any, **options: Any) -> Any:
    messages = [{"role": "user", "content": "Hi"}, *later]
    return litellm.completion(model, messages, api_base=f"{sys.argv[1]}/{odd}", api_key="the-key", **options)


def streamed(model: str, odd: str) -> tuple[str, str]:
    """The text, with any refusal, and the finish reason."""
    choices = [chunk.choices[0] for chunk in complete(model, odd, stream=True)]
    text = "".join((choice.delta.content or "") + (getattr(choice.delta, "refusal", None) or "") for choice in choices)
    return text, choices[-1].finish_reason


def error(model: str, odd: str) -> str:
    try:
        complete(model, odd)
    except openai.APIError as raised:
        return str(raised)
    return ""


def status(model: str, odd: str) -> int:
    try:
        streamed(model, odd)
    except openai.APIStatusError as raised:
        return raised.status_code
    return 200


def sent_tree() -> str:
    node = {"type": "object", "properties": {"branches": {"type": "array", "items": {"$ref": "#/$defs/Tree"}}}}
    schema = node | {"$defs": {"Tree": node}}
    complete(
        ANTHROPIC, "plain", response_format={"type": "json_schema", "json_schema": {"name": "a", "schema": schema}}
    )
    with urlopen(sys.argv[1]) as latest:
        return json.dumps(json.load(latest))


def vectors(odd: str) -> list[list[float]]:
    reply = litellm.embedding("openai/m", ["a", "b", "c"], api_base=f"{sys.argv[1]}/{odd}", api_key="the-key")
    return [item["embedding"] for item in reply.data]


def takes_unknown_word_for_stop(model: str) -> bool:
    whole = complete(model, "unknown-finish").choices[0].finish_reason
    return whole == "stop" and streamed(model, "unknown-finish") == ("Hello there", "stop")


def streamed_arguments(odd: str) -> list[str]:
    whole: Any = litellm.stream_chunk_builder(list(complete(OPENAI, odd, tools=TOOLS, stream=True)))
    return [made.function.arguments for made in whole.choices[0].message.tool_calls]


def second_turn() -> list[Any]:
    """The content of the calls' message and of the results', as sent to Anthropic. Both calls have failed."""
    asked = complete(ANTHROPIC, "thinking-between", tools=TOOLS).choices[0].message
    failure = {"role": "tool", "content": "No such city.", "is_error": True}
    complete(ANTHROPIC, "plain", asked, *(failure | {"tool_call_id": c.id} for c in asked.tool_calls), tools=TOOLS)
    with urlopen(sys.argv[1]) as latest:
        return [message["content"] for message in json.load(latest)["messages"][1:]]


blocks, results = second_turn()
apart = streamed_arguments("plain")
loses_refusal = streamed(OPENAI, "refusal") == ("", "stop")
tree = sent_tree()
on_openai = {
    "ai.errors.generated": streamed(OPENAI, "no-events") == ("", "stop"),
    "ai.refusal.streamed": loses_refusal,
    "ai.dialect.recordings": loses_refusal,
    "ai.errors.in_body": error(OPENAI, "error-in-200").endswith("OpenAIException - "),
    "ai.finish.unknown_word": takes_unknown_word_for_stop(OPENAI),
    "ai.embedding.shuffled": vectors("shuffled") == [[2], [0], [1]],
    "ai.embedding.short_batch": vectors("short") == [[0], [1]],
    "tools.streamed.shared_key": len(apart) == 2 and streamed_arguments("shared-index") == ["".join(apart)],
}
on_anthropic = {
    "ai.errors.generated": status(ANTHROPIC, "too-large") == 400,
    "ai.typed_answer.generated": '"$ref"' in tree and '"$defs"' not in tree,
    "ai.key.redirect": "the key arrived" in error(ANTHROPIC, "redirect"),
    "ai.finish.unknown_word": takes_unknown_word_for_stop(ANTHROPIC),
    "tools.second_turn.failure": results[0].keys() == {"type", "tool_use_id", "content"},
    "tools.second_turn.state": [block["type"] for block in blocks] == ["thinking", "thinking", "tool_use", "tool_use"],
}
print(json.dumps({"openai": on_openai, "anthropic": on_anthropic}))

"""Confirms each known failure with the library alone. Its argument is the origin of tests/adapters/odd_provider.py."""

import json
import sys
from typing import Any

from anthropic import Anthropic, transform_schema

HI: dict[str, Any] = {"model": "claude-haiku-4-5", "max_tokens": 99, "messages": [{"role": "user", "content": "Hi"}]}


def client(odd: str) -> Anthropic:
    return Anthropic(base_url=f"{sys.argv[1]}/{odd}", api_key="the-key")


def streamed(odd: str) -> str:
    with client(odd).messages.stream(**HI) as events:
        return events.get_final_text()


def arguments(odd: str) -> list[object]:
    with client(odd).messages.stream(**HI, tools=[{"name": "weather", "input_schema": {"type": "object"}}]) as events:
        return [block.input for block in events.get_final_message().content if block.type == "tool_use"]


assert arguments("plain") == [{"city": "Oslo"}, {"city": "Rome"}]
faults = {
    "ai.typed_answer.generated": transform_schema({"type": "object"})["additionalProperties"] is False,
    "ai.errors.in_body": client("error-in-200").messages.create(**HI).content is None,
    "ai.stream.early_end": streamed("stop-early") == "Hello",
    "tools.broken_call.malformed": arguments("malformed") == [{}],
    "tools.broken_call.unfinished": arguments("stop-inside-call") == [{}],
    "tools.broken_call.early_end": arguments("stop-after-call") == arguments("plain"),
}
print(json.dumps({"anthropic": faults}))

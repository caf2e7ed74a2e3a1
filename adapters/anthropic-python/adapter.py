"""Anthropic's Python SDK, through messages."""

from typing import Any

import anthropic
from anthropic.types import Message

from history import written
from protocol import Answer, Call, Failure, Outcome, Requested, Usage, outcome_of, piece, serve

OUTCOMES: dict[str, Outcome] = {
    "end_turn": "answered",
    "stop_sequence": "answered",
    "tool_use": "tool_calls",
    "max_tokens": "over_budget",
    "model_context_window_exceeded": "over_budget",
    "refusal": "refused",
}
DEFAULT_LIMIT = 4096  # The SDK requires one.


def connect(call: Call) -> anthropic.Anthropic:
    return anthropic.Anthropic(base_url=call.host, api_key=call.key)


def request(call: Call) -> dict[str, Any]:
    options: dict[str, Any] = {
        "model": call.model,
        "system": call.instructions or anthropic.omit,
        "messages": [written(turn) for turn in call.turns()],
        "max_tokens": call.max_output or DEFAULT_LIMIT,
    }
    if call.schema:
        options["output_config"] = {
            "format": {"type": "json_schema", "schema": anthropic.transform_schema(call.schema)}
        }
    if call.tools:
        options["tools"] = [
            {"name": tool["name"], "description": tool["description"], "input_schema": tool["parameters"]}
            for tool in call.tools
        ]
    if isinstance(choice := call.tool_choice, dict):
        options["tool_choice"] = {"type": "tool", **choice}
    elif choice:
        options["tool_choice"] = {"type": "any" if choice == "required" else choice}
    return options


def stored(message: Message) -> dict[str, Any]:
    """`message.to_param()` as the SDK would send it."""
    content = [
        block.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude={"parsed_output"}, warnings=False)
        for block in message.content
    ]
    return {"role": message.role, "content": content}


def read(message: Message) -> Answer:
    text = "".join(block.text for block in message.content if block.type == "text")
    usage = None
    if counts := message.usage:
        cached = counts.cache_read_input_tokens or 0
        prompt = counts.input_tokens + cached + (counts.cache_creation_input_tokens or 0)
        usage = Usage(prompt, counts.output_tokens, cached)
    refusal = message.stop_details.explanation if message.stop_details else None
    calls = [Requested(block.id, block.name, block.input) for block in message.content if block.type == "tool_use"]
    return Answer(outcome_of(message.stop_reason, OUTCOMES), text, usage, refusal, calls=calls, state=stored(message))


def generate(call: Call) -> Answer:
    with connect(call) as client:
        return read(client.messages.create(**request(call)))


def stream(call: Call) -> Answer:
    with connect(call) as client, client.messages.stream(**request(call)) as events:
        for text in events.text_stream:
            piece(text)
        return read(events.get_final_message())


def explain(error: Exception) -> Failure:
    if isinstance(error, anthropic.APIStatusError):
        return Failure(status=error.status_code, retry_after=error.response.headers.get("retry-after"))
    return Failure("ai.network") if isinstance(error, anthropic.APIConnectionError) else Failure()


serve("anthropic", explain, generate=generate, stream=stream)

"""Mistral's Python SDK."""

from typing import Any

import httpx2
from mistralai.client import Mistral, errors, models

from history import written
from protocol import Answer, Call, Failure, Outcome, Requested, Usage, Vectors, outcome_of, piece, serve
from streamed import chunks_of, joined

OUTCOMES: dict[str, Outcome] = {
    "stop": "answered",
    "tool_calls": "tool_calls",
    "length": "over_budget",
    "model_length": "over_budget",
}


def connect(call: Call) -> Mistral:
    return Mistral(api_key=call.key, server_url=call.host)


def request(call: Call) -> dict[str, Any]:
    messages = call.conversation([written(message) for message in call.messages or []])
    # The SDK sends None as null, so what is absent is left out.
    options: dict[str, Any] = {"model": call.model, "messages": messages}
    if call.max_output:
        options["max_tokens"] = call.max_output
    if call.schema:
        # Not `strict`: the SDK closes the objects of a Pydantic model, but not those of a given schema.
        schema = models.JSONSchema(name="answer", schema_definition=call.schema)
        options["response_format"] = models.ResponseFormat(type="json_schema", json_schema=schema)
    if call.tools:
        options["tools"] = [{"type": "function", "function": tool} for tool in call.tools]
    if choice := call.tool_choice:
        options["tool_choice"] = {"type": "function", "function": choice} if isinstance(choice, dict) else choice
    return options


def usage_of(counts: models.UsageInfo | None) -> Usage | None:
    if not counts:
        return None
    details = counts.prompt_tokens_details
    # Some replies count cache reads in a member that the SDK keeps, but has no field for.
    cached = details.cached_tokens if details else (counts.model_extra or {}).get("num_cached_tokens")
    return Usage(counts.prompt_tokens or 0, counts.completion_tokens or 0, cached or 0)


def text_of(message: models.AssistantMessage | models.DeltaMessage) -> str:
    return "".join(chunk.text for chunk in chunks_of(message) if isinstance(chunk, models.TextChunk))


def requested(call: models.ToolCall) -> Requested:
    name, arguments = call.function.name, call.function.arguments
    return (
        Requested(call.id, name, text=arguments) if isinstance(arguments, str) else Requested(call.id, name, arguments)
    )


def read(message: models.AssistantMessage, word: str | None, counts: models.UsageInfo | None) -> Answer:
    calls = [requested(each) for each in message.tool_calls or []]
    state = message.model_dump(mode="json", by_alias=True)
    return Answer(outcome_of(word, OUTCOMES), text_of(message), usage_of(counts), calls=calls, state=state)


def generate(call: Call) -> Answer:
    with connect(call) as client:
        reply = client.chat.complete(**request(call))
    choice = reply.choices[0]
    return read(choice.message or models.AssistantMessage(), choice.finish_reason, reply.usage)


def stream(call: Call) -> Answer:
    deltas, word, counts = [], None, None
    with connect(call) as client, client.chat.stream(**request(call)) as events:
        for event in events:
            counts = event.data.usage or counts
            for choice in event.data.choices:
                deltas.append(choice.delta)
                piece(text_of(choice.delta))
                word = choice.finish_reason or word
    return read(joined(deltas), word, counts)


def embed(call: Call) -> Vectors:
    size: dict[str, Any] = {"output_dimension": call.dimensions} if call.dimensions else {}
    with connect(call) as client:
        reply = client.embeddings.create(model=call.model, inputs=call.texts or [], **size)
    return Vectors([item.embedding or [] for item in reply.data], usage_of(reply.usage))


def explain(error: Exception) -> Failure:
    if isinstance(error, errors.MistralError):
        return Failure(status=error.status_code, retry_after=error.headers.get("retry-after"))
    return Failure("ai.network") if isinstance(error, httpx2.TransportError) else Failure()


serve("mistralai", explain, generate=generate, stream=stream, embed=embed)

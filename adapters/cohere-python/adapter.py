"""Cohere's Python SDK, through the v2 API."""

from typing import Any

import cohere
import httpx
from cohere.core import ApiError

from history import written
from protocol import (
    Answer,
    Call,
    Failure,
    Outcome,
    Requested,
    UnsupportedError,
    Usage,
    Vectors,
    outcome_of,
    piece,
    serve,
)
from streamed import joined

OUTCOMES: dict[str, Outcome] = {
    "COMPLETE": "answered",
    "STOP_SEQUENCE": "answered",
    "TOOL_CALL": "tool_calls",
    "MAX_TOKENS": "over_budget",
}


def connect(call: Call) -> cohere.ClientV2:
    return cohere.ClientV2(api_key=call.key, base_url=call.host)


def request(call: Call) -> dict[str, Any]:
    messages = call.conversation([each for message in call.messages or [] for each in written(message)])
    # The SDK sends None as null, so what is absent is left out.
    options: dict[str, Any] = {"model": call.model, "messages": messages}
    if call.max_output:
        options["max_tokens"] = call.max_output
    if call.schema:
        options["response_format"] = cohere.JsonObjectResponseFormatV2(json_schema=call.schema)
    if call.tools:
        options["tools"] = [cohere.ToolV2(function=cohere.ToolV2Function(**tool)) for tool in call.tools]
    if isinstance(call.tool_choice, dict):
        raise UnsupportedError("Cohere has no choice of a named tool")
    if call.tool_choice in ("none", "required"):
        options["tool_choice"] = call.tool_choice.upper()
    return options


def usage_of(counts: cohere.Usage | None) -> Usage | None:
    if not counts or not counts.tokens:
        return None
    tokens = counts.tokens
    return Usage(int(tokens.input_tokens or 0), int(tokens.output_tokens or 0), int(counts.cached_tokens or 0))


def read(message: cohere.AssistantMessageResponse, word: str | None, counts: cohere.Usage | None) -> Answer:
    text = "".join(block.text for block in message.content or [] if block.type == "text")
    calls = [
        Requested(each.id, each.function.name or "", text=each.function.arguments)
        for each in message.tool_calls or []
        if each.function
    ]
    return Answer(outcome_of(word, OUTCOMES), text, usage_of(counts), calls=calls, state=message.dict())


def generate(call: Call) -> Answer:
    with connect(call) as client:
        reply = client.chat(**request(call))
    return read(reply.message, reply.finish_reason, reply.usage)


def stream(call: Call) -> Answer:
    events, end = [], cohere.ChatMessageEndEventDelta()
    with connect(call) as client:
        for event in client.chat_stream(**request(call)):
            events.append(event)
            if event.type == "content-delta" and event.delta and event.delta.message and event.delta.message.content:
                piece(event.delta.message.content.text)
            elif event.type == "message-end" and event.delta:
                end = event.delta
    if end.error:
        raise ValueError(end.error)
    return read(joined(events), end.finish_reason, end.usage)


def embed(call: Call) -> Vectors:
    size: dict[str, Any] = {"output_dimension": call.dimensions} if call.dimensions else {}
    with connect(call) as client:
        reply = client.embed(
            model=call.model, texts=call.texts, input_type="search_document", embedding_types=["float"], **size
        )
    prompt = reply.meta.billed_units.input_tokens if reply.meta and reply.meta.billed_units else None
    return Vectors(reply.embeddings.float_ or [], None if prompt is None else Usage(int(prompt), 0))


def explain(error: Exception) -> Failure:
    if isinstance(error, ApiError):
        return Failure(status=error.status_code, retry_after=(error.headers or {}).get("retry-after"))
    return Failure("ai.network") if isinstance(error, httpx.TransportError) else Failure()


serve("cohere", explain, generate=generate, stream=stream, embed=embed)

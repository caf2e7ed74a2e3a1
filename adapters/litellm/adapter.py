"""LiteLLM, through `completion` and `embedding`."""

import os
from typing import Any

from history import history
from offline import litellm
from protocol import Answer, Call, Failure, Outcome, Requested, Usage, Vectors, outcome_of, piece, serve

DIALECT = os.environ["WIREPROOF_DIALECT"]
OUTCOMES: dict[str, Outcome] = {
    "stop": "answered",
    "tool_calls": "tool_calls",
    "length": "over_budget",
    "content_filter": "refused",
}


def target(call: Call) -> dict[str, Any]:
    return {"model": f"{DIALECT}/{call.model}", "api_base": call.host, "api_key": call.key}


def request(call: Call) -> dict[str, Any]:
    typed = {"type": "json_schema", "json_schema": {"name": "answer", "schema": call.schema}}
    choice = call.tool_choice
    return target(call) | {
        "messages": history(call),
        "tools": [{"type": "function", "function": tool} for tool in call.tools] if call.tools else None,
        "tool_choice": {"type": "function", "function": choice} if isinstance(choice, dict) else choice,
        "max_completion_tokens": call.max_output,
        "response_format": typed if call.schema else None,
    }


def read(reply: Any) -> Answer:
    choice, usage = reply.choices[0], None
    if counts := getattr(reply, "usage", None):
        cached = counts.prompt_tokens_details.cached_tokens if counts.prompt_tokens_details else None
        usage = Usage(counts.prompt_tokens, counts.completion_tokens, cached or 0)
    refusal = getattr(choice.message, "refusal", None)
    outcome = "refused" if refusal else outcome_of(choice.finish_reason, OUTCOMES)
    message = choice.message
    calls = [Requested(made.id, made.function.name, text=made.function.arguments) for made in message.tool_calls or []]
    return Answer(outcome, message.content or "", usage, refusal, calls=calls, state=message.model_dump(mode="json"))


def generate(call: Call) -> Answer:
    return read(litellm.completion(**request(call)))


def stream(call: Call) -> Answer:
    chunks = []
    for chunk in litellm.completion(**request(call), stream=True, stream_options={"include_usage": True}):
        piece(chunk.choices[0].delta.content if chunk.choices else None)
        chunks.append(chunk)
    return read(litellm.stream_chunk_builder(chunks))


def embed(call: Call) -> Vectors:
    reply = litellm.embedding(**target(call), input=call.texts, dimensions=call.dimensions)
    usage = Usage(reply.usage.prompt_tokens, 0) if reply.usage else None
    return Vectors([item["embedding"] for item in reply.data], usage)


def explain(error: Exception) -> Failure:
    if isinstance(error, litellm.exceptions.APIConnectionError):
        return Failure("ai.network")
    headers = getattr(error, "litellm_response_headers", None) or {}
    return Failure(status=getattr(error, "status_code", None), retry_after=headers.get("retry-after"))


serve("litellm", explain, generate=generate, stream=stream, embed=embed)

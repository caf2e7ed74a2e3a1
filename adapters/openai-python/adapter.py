"""OpenAI's Python SDK, through chat completions and embeddings."""

from typing import Any

import openai
from openai.types.chat import ChatCompletion

from protocol import Answer, Call, Failure, Outcome, Usage, Vectors, outcome_of, piece, serve

OUTCOMES: dict[str, Outcome] = {"stop": "answered", "length": "over_budget", "content_filter": "refused"}


def connect(call: Call) -> openai.OpenAI:
    return openai.OpenAI(base_url=call.host, api_key=call.key)


def request(call: Call) -> dict[str, Any]:
    # Not `strict`: the SDK closes the objects of a Pydantic model, but not those of a given schema.
    typed = {"type": "json_schema", "json_schema": {"name": "answer", "schema": call.schema}}
    return {
        "model": call.model,
        "messages": call.conversation(),
        "max_completion_tokens": call.max_output or openai.omit,
        "response_format": typed if call.schema else openai.omit,
    }


def read(completion: ChatCompletion) -> Answer:
    choice, usage = completion.choices[0], None
    if counts := completion.usage:
        cached = counts.prompt_tokens_details.cached_tokens if counts.prompt_tokens_details else None
        usage = Usage(counts.prompt_tokens, counts.completion_tokens, cached or 0)
    outcome = "refused" if choice.message.refusal else outcome_of(choice.finish_reason, OUTCOMES)
    return Answer(outcome, choice.message.content or "", usage, choice.message.refusal)


def generate(call: Call) -> Answer:
    with connect(call) as client:
        return read(client.chat.completions.create(**request(call)))


def stream(call: Call) -> Answer:
    options: dict[str, Any] = {**request(call), "stream_options": {"include_usage": True}}
    with connect(call) as client, client.chat.completions.stream(**options) as events:
        for event in events:
            if event.type == "content.delta":
                piece(event.delta)
        try:
            return read(events.get_final_completion())
        except (openai.LengthFinishReasonError, openai.ContentFilterFinishReasonError):
            return read(events.current_completion_snapshot)


def embed(call: Call) -> Vectors:
    with connect(call) as client:
        dimensions = call.dimensions or openai.omit
        reply = client.embeddings.create(model=call.model, input=call.texts or [], dimensions=dimensions)
    usage = Usage(reply.usage.prompt_tokens, 0) if reply.usage else None
    return Vectors([item.embedding for item in reply.data], usage)


def explain(error: Exception) -> Failure:
    if isinstance(error, openai.APIStatusError):
        return Failure(status=error.status_code, retry_after=error.response.headers.get("retry-after"))
    return Failure("ai.network") if isinstance(error, openai.APIConnectionError) else Failure()


serve("openai", explain, generate=generate, stream=stream, embed=embed)

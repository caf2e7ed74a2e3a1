"""The Responses API."""

from typing import Any

import openai
from openai.types.responses import Response

from protocol import Answer, Call, Outcome, Usage, outcome_of, piece

OUTCOMES: dict[str, Outcome] = {
    "completed": "answered",
    "max_output_tokens": "over_budget",
    "content_filter": "refused",
}


def request(call: Call) -> dict[str, Any]:
    typed = {"format": {"type": "json_schema", "name": "answer", "schema": call.schema, "strict": False}}
    return {
        "model": call.model,
        "instructions": call.instructions or openai.omit,
        "input": call.messages,
        "max_output_tokens": call.max_output or openai.omit,
        "text": typed if call.schema else openai.omit,
    }


def read(response: Response) -> Answer:
    if response.error:
        raise ValueError(response.error.message)
    parts = [part for item in response.output if item.type == "message" for part in item.content]
    refusal = "".join(part.refusal for part in parts if part.type == "refusal") or None
    word = response.incomplete_details.reason if response.incomplete_details else response.status
    usage = None
    if counts := response.usage:
        cached = counts.input_tokens_details.cached_tokens if counts.input_tokens_details else 0
        usage = Usage(counts.input_tokens, counts.output_tokens, cached)
    return Answer("refused" if refusal else outcome_of(word, OUTCOMES), response.output_text, usage, refusal)


def generate(client: openai.OpenAI, call: Call) -> Answer:
    return read(client.responses.create(**request(call)))


def stream(client: openai.OpenAI, call: Call) -> Answer:
    with client.responses.stream(**request(call)) as events:
        for event in events:
            if event.type == "response.output_text.delta":
                piece(event.delta)
            elif event.type == "error":
                raise ValueError(event.message)
            elif event.type == "response.incomplete" or event.type == "response.failed":
                return read(event.response)
        return read(events.get_final_response())

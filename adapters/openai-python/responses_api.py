"""The Responses API."""

from typing import Any

import openai
from openai.types.responses import Response, ResponseOutputItem

from protocol import Answer, Call, Outcome, Requested, Usage, outcome_of, piece
from responses_history import items

OUTCOMES: dict[str, Outcome] = {
    "completed": "answered",
    "max_output_tokens": "over_budget",
    "content_filter": "refused",
}


def request(call: Call) -> dict[str, Any]:
    typed = {"format": {"type": "json_schema", "name": "answer", "schema": call.schema, "strict": False}}
    choice = call.tool_choice
    return {
        "model": call.model,
        "instructions": call.instructions or openai.omit,
        "input": [item for message in call.messages or [] for item in items(message)],
        "max_output_tokens": call.max_output or openai.omit,
        "text": typed if call.schema else openai.omit,
        "tools": [{"type": "function", **tool, "strict": False} for tool in call.tools or []] or openai.omit,
        "tool_choice": {"type": "function", **choice} if isinstance(choice, dict) else choice or openai.omit,
    }


def read(response: Response, history: list[ResponseOutputItem]) -> Answer:
    if response.error:
        raise ValueError(response.error.message)
    parts = [part for item in response.output if item.type == "message" for part in item.content]
    refusal = "".join(part.refusal for part in parts if part.type == "refusal") or None
    word = response.incomplete_details.reason if response.incomplete_details else response.status
    usage = None
    if counts := response.usage:
        cached = counts.input_tokens_details.cached_tokens if counts.input_tokens_details else 0
        usage = Usage(counts.input_tokens, counts.output_tokens, cached)
    outcome = "refused" if refusal else outcome_of(word, OUTCOMES)
    calls = [
        Requested(item.call_id, item.name, text=item.arguments)
        for item in response.output
        if item.type == "function_call"
    ]
    state = [item.to_dict(mode="json", warnings=False) for item in history]
    return Answer(outcome, response.output_text, usage, refusal, calls=calls, state=state)


def generate(client: openai.OpenAI, call: Call) -> Answer:
    response = client.responses.create(**request(call))
    return read(response, response.output)


def stream(client: openai.OpenAI, call: Call) -> Answer:
    done = []  # The SDK says to send these back, for their `encrypted_content`.
    with client.responses.stream(**request(call)) as events:
        for event in events:
            if event.type == "response.output_text.delta":
                piece(event.delta)
            elif event.type == "response.output_item.done":
                done.append(event.item)
            elif event.type == "error":
                raise ValueError(event.message)
            elif event.type == "response.incomplete" or event.type == "response.failed":
                return read(event.response, done)
        return read(events.get_final_response(), done)

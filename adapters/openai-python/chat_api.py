"""The chat completions API."""

from typing import Any

import openai
from openai.types.chat import ChatCompletion

from chat_history import written
from protocol import Answer, Call, Outcome, Requested, Usage, outcome_of, piece

OUTCOMES: dict[str, Outcome] = {
    "stop": "answered",
    "tool_calls": "tool_calls",
    "length": "over_budget",
    "content_filter": "refused",
}


def request(call: Call) -> dict[str, Any]:
    # Not `strict`: the SDK closes the objects of a Pydantic model, but not those of a given schema.
    typed = {"type": "json_schema", "json_schema": {"name": "answer", "schema": call.schema}}
    choice = call.tool_choice
    return {
        "model": call.model,
        "messages": call.conversation([written(message) for message in call.messages or []]),
        "max_completion_tokens": call.max_output or openai.omit,
        "response_format": typed if call.schema else openai.omit,
        "tools": [{"type": "function", "function": tool} for tool in call.tools or []] or openai.omit,
        "tool_choice": {"type": "function", "function": choice} if isinstance(choice, dict) else choice or openai.omit,
    }


def read(completion: ChatCompletion) -> Answer:
    choice, usage = completion.choices[0], None
    if counts := completion.usage:
        cached = counts.prompt_tokens_details.cached_tokens if counts.prompt_tokens_details else None
        usage = Usage(counts.prompt_tokens, counts.completion_tokens, cached or 0)
    message = choice.message
    outcome = "refused" if message.refusal else outcome_of(choice.finish_reason, OUTCOMES)
    calls = [
        Requested(each.id, each.function.name, text=each.function.arguments)
        for each in message.tool_calls or []
        if each.type != "custom"
    ]
    state = message.to_dict(mode="json", warnings=False)
    return Answer(outcome, message.content or "", usage, message.refusal, calls=calls, state=state)


def generate(client: openai.OpenAI, call: Call) -> Answer:
    return read(client.chat.completions.create(**request(call)))


def stream(client: openai.OpenAI, call: Call) -> Answer:
    options: dict[str, Any] = {**request(call), "stream_options": {"include_usage": True}}
    with client.chat.completions.stream(**options) as events:
        for event in events:
            if event.type == "content.delta":
                piece(event.delta)
        try:
            return read(events.get_final_completion())
        except (openai.LengthFinishReasonError, openai.ContentFilterFinishReasonError):
            return read(events.current_completion_snapshot)

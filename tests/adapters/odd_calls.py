"""What odd_provider.py says to a request that offers tools: two calls of `weather`, for Oslo and for Rome."""

import json

from odd_bodies import Json, chat, messages, responses

THOUGHT = ["Look it", " up."]
SIGNATURE = "c2lnbmVk"


def calls(odd: str) -> dict[str, list[str]]:
    """The pieces of each call's arguments, by its id."""
    if odd == "malformed":
        return {"call_a": ['{"city":', '"Os']}
    if odd == "large-number":
        return {"call_a": ['{"id":', "1234567890123456789}"]}
    if odd == "no-arguments":
        return {"call_a": [""]}
    return {"call_a": ['{"city":', '"Oslo"}'], "call_b": ['{"city":', '"Rome"}']}


def chat_call(call_id: str, arguments: str) -> Json:
    return {"id": call_id, "type": "function", "function": {"name": "weather", "arguments": arguments}}


def chat_calls(odd: str, streamed: bool) -> list[Json]:
    said = chat(odd, streamed)
    if not streamed:
        made = [chat_call(call_id, "".join(pieces)) for call_id, pieces in calls(odd).items()]
        message = {"role": "assistant", "content": None, "tool_calls": made}
        return [said[0] | {"choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}]}]
    deltas: list[Json] = [{"role": "assistant"}]
    for index, (call_id, pieces) in enumerate(calls(odd).items()):
        fragments: list[Json] = [chat_call(call_id, ""), *({"function": {"arguments": text}} for text in pieces)]
        if odd.endswith("whole-calls"):  # As Mistral streams them.
            fragments = [chat_call(call_id, "".join(pieces))]
        deltas += [{"tool_calls": [{"index": 0 if odd == "shared-index" else index, **each}]} for each in fragments]
    choices: list[Json] = [
        *({"delta": delta, "finish_reason": None} for delta in deltas),
        {"delta": {}, "finish_reason": "tool_calls"},
    ]
    return [*(said[0] | {"choices": [{"index": 0, **choice}]} for choice in choices), said[-1]]


def responses_calls(odd: str, streamed: bool) -> list[Json]:
    created, *_, completed = responses(odd, streamed=True)
    events, items = [created], []
    if odd == "reasoning-text" and not streamed:
        thought = [{"type": "reasoning_text", "text": "".join(THOUGHT)}]
        items.append({"type": "reasoning", "id": "rs_0", "summary": [], "content": thought})
    for index, (call_id, pieces) in enumerate(calls(odd).items()):
        item = {"type": "function_call", "id": f"fc_{index}", "call_id": call_id, "name": "weather", "arguments": ""}
        items.append(item | {"arguments": "".join(pieces), "status": "completed"})
        at = {"output_index": index, "item_id": item["id"]}
        events += [
            {"type": "response.output_item.added", "output_index": index, "item": item},
            *({"type": "response.function_call_arguments.delta", "delta": text, **at} for text in pieces),
            {"type": "response.output_item.done", "output_index": index, "item": items[-1]},
        ]
    whole = completed["response"] | {"output": items}
    return [*events, completed | {"response": whole}] if streamed else [whole]


def messages_calls(odd: str, streamed: bool) -> list[Json]:
    finish = {"stop_reason": "tool_use"}
    uses: list[Json] = [{"type": "tool_use", "id": call_id, "name": "weather", "input": {}} for call_id in calls(odd)]
    if not streamed:
        content = [use | {"input": json.loads("".join(calls(odd)[use["id"]]) or "{}")} for use in uses]
        thinking = {"type": "thinking", "thinking": "".join(THOUGHT), "signature": SIGNATURE}
        if odd == "thinking-between":
            content.insert(1, thinking | {"thinking": "And the other.", "signature": SIGNATURE[::-1]})
        return [messages(odd, streamed)[0] | finish | {"content": [thinking, *content]}]
    thought = [{"type": "thinking_delta", "thinking": text} for text in THOUGHT]
    blocks: list[tuple[Json, list[Json]]] = [
        (
            {"type": "thinking", "thinking": "", "signature": ""},
            [*thought, {"type": "signature_delta", "signature": SIGNATURE}],
        ),
        *((use, [{"type": "input_json_delta", "partial_json": t} for t in calls(odd)[use["id"]]]) for use in uses),
    ]
    start, *_, last_delta, stop = messages(odd, streamed)
    events = [start]
    for index, (block, deltas) in enumerate(blocks):
        events += [
            {"type": "content_block_start", "index": index, "content_block": block},
            *({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas),
            {"type": "content_block_stop", "index": index},
        ]
    return [*events, last_delta | {"delta": finish}, stop]


# By the last segment of the path.
CALLS = {"completions": chat_calls, "responses": responses_calls, "messages": messages_calls}

"""What odd_provider.py says on each wire: a whole reply as a list of one, or a stream's events."""

import base64
import struct
from typing import Any

Json = dict[str, Any]
PIECES = ["Hello", " there"]
TEXT = "".join(PIECES)
MESSAGE = "Out of order"
LONG_MESSAGE = (
    "The model could not be loaded, because it needs more memory than this machine has free. Close some programs,"
    " and then try it anew."
)


def chat(odd: str, streamed: bool) -> list[Json]:
    finish = "unheard_of" if odd == "unknown-finish" else "stop"
    head: Json = {"id": "c", "created": 1, "model": "gpt-5.4-mini", "object": "chat.completion.chunk"}
    usage = {"prompt_tokens": 12, "completion_tokens": 7, "total_tokens": 19}
    if not streamed:
        choice = {"index": 0, "message": {"role": "assistant", "content": TEXT}, "finish_reason": finish}
        return [head | {"object": "chat.completion", "choices": [choice], "usage": usage}]
    member = "refusal" if odd == "refusal" else "content"
    deltas = [({"role": "assistant", member: ""}, None), *(({member: text}, None) for text in PIECES), ({}, finish)]
    more = {"notes": [{"level": 1}]} if odd == "unknown-list" else {}
    if odd == "running-usage":
        head["usage"] = usage
    chunks = [head | {"choices": [{"index": 0, "delta": d | more, "finish_reason": word}]} for d, word in deltas]
    return [*chunks, head | {"choices": [], "usage": usage}]


def responses(odd: str, streamed: bool) -> list[Json]:
    pieces = [] if odd == "empty" else PIECES
    part = {"type": "output_text", "text": "".join(pieces), "annotations": []}
    item = {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [part]}
    start = {"id": "r", "object": "response", "created_at": 1, "model": "gpt-5.4-mini", "output": []}
    status = "unheard_of" if odd == "unknown-finish" else "completed"
    usage = {"input_tokens": 12, "output_tokens": 7, "total_tokens": 19}
    whole = start | {"status": status, "output": [item], "usage": usage}
    at = {"item_id": "m", "output_index": 0, "content_index": 0}
    events: list[Json] = [
        {"type": "response.created", "response": start | {"status": "in_progress"}},
        {"type": "response.output_item.added", "output_index": 0, "item": item | {"content": []}},
        *({"type": "response.output_text.delta", "delta": text, **at} for text in pieces),
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": whole},
    ]
    return events if streamed else [whole]


def messages(odd: str, streamed: bool) -> list[Json]:
    pieces = [] if odd == "empty" else PIECES
    finish = {"stop_reason": "unheard_of" if odd == "unknown-finish" else "end_turn"}
    usage = {"input_tokens": 12, "output_tokens": 7}
    start = {"id": "m", "type": "message", "role": "assistant", "model": "claude-haiku-4-5", "usage": usage}
    events: list[Json] = [
        {"type": "message_start", "message": start | {"content": []}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": t}} for t in pieces),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": finish, "usage": {"output_tokens": 7} if odd == "input-once" else usage},
        {"type": "message_stop"},
    ]
    return events if streamed else [start | finish | {"content": [{"type": "text", "text": "".join(pieces)}]}]


def gemini(streamed: bool) -> list[Json]:
    contents = [{"role": "model", "parts": [{"text": text}]} for text in (PIECES if streamed else [TEXT])]
    candidates: list[Json] = [{"content": content} for content in contents]
    candidates[-1]["finishReason"] = "STOP"
    return [{"candidates": [candidate]} for candidate in candidates]


def ollama(odd: str, streamed: bool) -> list[Json]:
    pieces = [f"{PIECES[0]}\u2028", PIECES[1]] if odd == "line-separator" else PIECES
    texts = [*pieces, ""] if streamed else [TEXT]
    lines: list[Json] = [{"message": {"role": "assistant", "content": text}, "done": False} for text in texts]
    lines[-1] |= {"done": True, "done_reason": "stop", "prompt_eval_count": 12, "eval_count": 7}
    return lines


def cohere(streamed: bool) -> list[Json]:
    end = {"finish_reason": "COMPLETE", "usage": {"tokens": {"input_tokens": 12, "output_tokens": 7}}}
    events: list[Json] = [
        {"type": "message-start", "id": "c", "delta": {"message": {"role": "assistant"}}},
        {"type": "content-start", "index": 0, "delta": {"message": {"content": {"type": "text", "text": ""}}}},
        *({"type": "content-delta", "index": 0, "delta": {"message": {"content": {"text": t}}}} for t in PIECES),
        {"type": "content-end", "index": 0},
        {"type": "message-end", "delta": end},
    ]
    message = {"role": "assistant", "content": [{"type": "text", "text": TEXT}]}
    return events if streamed else [{"id": "c", "message": message} | end]


def bedrock(streamed: bool) -> list[Json]:
    finish = {"stopReason": "end_turn"}
    counts = {"usage": {"inputTokens": 12, "outputTokens": 7, "totalTokens": 19}, "metrics": {"latencyMs": 1}}
    events: list[Json] = [
        {"messageStart": {"role": "assistant"}},
        *({"contentBlockDelta": {"contentBlockIndex": 0, "delta": {"text": text}}} for text in PIECES),
        {"contentBlockStop": {"contentBlockIndex": 0}},
        {"messageStop": finish},
        {"metadata": counts},
    ]
    message = {"role": "assistant", "content": [{"text": TEXT}]}
    return events if streamed else [{"output": {"message": message}, **finish, **counts}]


def embeddings(odd: str, path: str, request: Json) -> Json:
    order = {"shuffled": [2, 0, 1], "short": [0, 1]}.get(odd, [0, 1, 2])
    plain = [[float(index)] for index in order]
    if "requests" in request:
        return {"embeddings": [{"values": vector} for vector in plain]}
    if path.endswith("/api/embed"):
        return {"model": request["model"], "embeddings": plain}
    if path.endswith("/v2/embed"):
        return {"id": "e", "embeddings": {"float": plain}}
    packed = request.get("encoding_format") == "base64" and odd != "numbers"
    vectors = [base64.b64encode(struct.pack("<f", index)).decode() if packed else [float(index)] for index in order]
    data = [{"object": "embedding", "index": i, "embedding": v} for i, v in zip(order, vectors, strict=True)]
    usage = {"prompt_tokens": 3, "total_tokens": 3}
    return {"id": "e", "object": "list", "model": request["model"], "data": data, "usage": usage}


def error(path: str, message: str) -> Json:
    if "/api/" in path:
        return {"error": message}
    if "/v2/" in path or "/converse" in path:
        return {"message": message}
    inner = {"type": "server_error", "code": "server_error", "message": message}
    return {"type": "error", "error": inner} if path.endswith(("/messages", "/elsewhere")) else {"error": inner}


def bodies(odd: str, path: str, request: Json, streamed: bool) -> list[Json]:
    if odd in ("error-in-200", "long-error-in-200"):
        return [error(path, MESSAGE if odd == "error-in-200" else LONG_MESSAGE)]
    if "embed" in path.lower():
        return [embeddings(odd, path, request)]
    if "/models/" in path:
        return gemini(streamed)
    if path.endswith("/api/chat"):
        return ollama(odd, streamed)
    if path.endswith("/v2/chat"):
        return cohere(streamed)
    if "/converse" in path:
        return bedrock(streamed)
    return {"completions": chat, "responses": responses, "messages": messages}[path.split("/")[-1]](odd, streamed)

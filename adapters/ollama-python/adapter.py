"""Ollama's Python library, through chat and embed."""

from collections.abc import Sequence
from typing import Any

import httpx
import ollama

from history import messages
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

OUTCOMES: dict[str, Outcome] = {"stop": "answered", "length": "over_budget"}


def connect(call: Call) -> ollama.Client:
    return ollama.Client(host=call.host, headers={"Authorization": f"Bearer {call.key}"} if call.key else None)


def request(call: Call) -> dict[str, Any]:
    if call.tool_choice not in (None, "auto"):
        raise UnsupportedError("Ollama has no tool choice")
    return {
        "model": call.model,
        "messages": call.conversation(messages(call)),
        "format": call.schema,
        "options": ollama.Options(num_predict=call.max_output),
        "tools": [{"type": "function", "function": tool} for tool in call.tools or []],
    }


def joined(chunks: Sequence[ollama.Message]) -> ollama.Message:
    return ollama.Message(
        role="assistant",
        content="".join(chunk.content or "" for chunk in chunks),
        thinking="".join(chunk.thinking or "" for chunk in chunks),
        tool_calls=[call for chunk in chunks for call in chunk.tool_calls or []],
    )


def read(replies: Sequence[ollama.ChatResponse]) -> Answer:
    """Reads a whole reply, or the chunks of a stream, which the library doesn't join."""
    word, usage = None, None
    for reply in replies:
        word = reply.done_reason or word
        if reply.prompt_eval_count is not None or reply.eval_count is not None:
            usage = Usage(reply.prompt_eval_count or 0, reply.eval_count or 0)
    message = joined([reply.message for reply in replies])
    calls = [Requested(None, each.function.name, each.function.arguments) for each in message.tool_calls or []]
    return Answer(outcome_of(word, OUTCOMES), message.content or "", usage, calls=calls, state=message.model_dump())


def generate(call: Call) -> Answer:
    with connect(call) as client:
        return read([client.chat(**request(call))])


def stream(call: Call) -> Answer:
    chunks = []
    with connect(call) as client:
        for chunk in client.chat(**request(call), stream=True):
            piece(chunk.message.content)
            chunks.append(chunk)
    return read(chunks)


def embed(call: Call) -> Vectors:
    with connect(call) as client:
        reply = client.embed(model=call.model, input=call.texts or [], dimensions=call.dimensions)
    usage = None if reply.prompt_eval_count is None else Usage(reply.prompt_eval_count, 0)
    return Vectors([list(vector) for vector in reply.embeddings], usage)


def explain(error: Exception) -> Failure:
    if isinstance(error, ollama.ResponseError):
        # An error inside a stream has the status -1.
        return Failure(status=error.status_code if error.status_code > 0 else None)
    return Failure("ai.network") if isinstance(error, ConnectionError | httpx.TransportError) else Failure()


serve("ollama", explain, generate=generate, stream=stream, embed=embed)

"""Lets wireproof call a library. protocol.py reads the calls and prints the results.

Put your library in `generate`, `stream`, `embed` and `explain`. Use its ordinary API and mend nothing here:
the verdict is about the library.

To fill `tools` and `media` too, give the library `call.tools`, `call.tool_choice` and all that `call.messages` hold,
and set the answer's `calls` and `state`. The stand-in client does none of that.
"""

from client import Client, ClientError
from protocol import Answer, Call, Failure, Vectors, piece, serve


def generate(call: Call) -> Answer:
    return Client(call.host, call.key).generate(call)


def stream(call: Call) -> Answer:
    return Client(call.host, call.key).stream(call, piece)


def embed(call: Call) -> Vectors:
    return Client(call.host, call.key).embed(call)


def explain(error: Exception) -> Failure:
    """Takes the HTTP status and the delay from the library's own error type."""
    return Failure(status=error.status, retry_after=error.retry_after) if isinstance(error, ClientError) else Failure()


# Name your library as pip does, and leave `version` out: the installed one is then reported.
serve("stand-in", explain, version="0.1.0", generate=generate, stream=stream, embed=embed)

"""Lets wireproof call a library: one JSON call a line on stdin, pieces and one result a line on stdout.

Put your library in `generate`, `stream` and `embed`. Use its ordinary API and mend nothing here:
the verdict is about the library.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Mapping

from client import Client
from protocol import Call, Failure, Result

LIBRARY = "stand-in"
VERSION = "0.1.0"


def generate(call: Call) -> Result:
    return Client(call["host"], call["key"]).generate(call)


def stream(call: Call, on_piece: Callable[[str], None]) -> Result:
    return Client(call["host"], call["key"]).stream(call, on_piece)


def embed(call: Call) -> Result:
    return Client(call["host"], call["key"]).embed(call)


def answer(call: Call) -> Result:
    if call["op"] == "embed":
        return embed(call)
    if call["op"] == "stream":
        return stream(call, lambda piece: say({"piece": piece}))
    return generate(call)


def say(line: Mapping[str, object]) -> None:
    print(json.dumps(line), flush=True)


def main() -> None:
    say({"ready": 1, "library": LIBRARY, "version": VERSION})
    for line in sys.stdin.buffer:
        try:
            say(answer(json.loads(line)))
        except Exception as error:  # noqa: BLE001 (a failed call must not end the adapter)
            # Take the status and the delay from your library's own error type.
            details = {"status": error.status, "retry_after": error.retry_after} if isinstance(error, Failure) else {}
            say({"ok": False, "error": {"code": "ai.provider", "message": str(error), "details": details}})


if __name__ == "__main__":
    main()

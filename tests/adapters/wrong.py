"""Adapters whose results are wrong. Usage: wrong.py KIND, beside a copy of right/adapter.py.

All but `canned` send the right request, so that the journal alone can't give them away.
"""

import json
import runpy
import sys
from typing import Any

Json = dict[str, Any]
right = runpy.run_path("adapter.py")
say = right["say"]
first_lines: dict[str, list[Json]] = {}


def right_lines(call: Json) -> list[Json]:
    """Makes the call, and returns what the right adapter would print."""
    lines: list[Json] = []
    right["answer"].__globals__["say"] = lines.append
    lines.append(right["answer"](call))
    return lines


def canned(call: Json) -> list[Json]:
    """Prints what the cases hope for, and sends nothing."""
    usage = {"input": 12, "output": 7, "cached": 3}
    if call["op"] == "embed":
        return [{"outcome": "answered", "vectors": [[0.5] * (call["dimensions"] or 256)], "usage": usage}]
    if call.get("tools") and call["messages"][-1]["role"] == "user":
        calls = [{"id": "call_1", "name": call["tools"][0]["name"], "arguments": {"city": "Paris"}}]
        message = {"role": "assistant", "content": "", "tool_calls": calls}
        return [{"outcome": "tool_calls", "text": "", "tool_calls": calls, "message": message, "usage": usage}]
    value = {"city": "Lisbon", "letters": 6}
    text = json.dumps(value)
    pieces = [{"piece": piece} for piece in text.partition(",") if call["op"] == "stream"]
    outcome = "over_budget" if call["max_output"] == 16 else "answered"
    return [*pieces, {"outcome": outcome, "text": text, "value": value if call["schema"] else None, "usage": usage}]


def rote(call: Json) -> list[Json]:
    """Is right the first time that it gets a call, and repeats that ever after."""
    return first_lines.setdefault(json.dumps(call | {"host": None}), right_lines(call))


def refused(call: Json) -> list[Json]:
    *pieces, result = right_lines(call)
    kept = {name: value for name, value in result.items() if name not in ("tool_calls", "message")}
    return [*pieces, kept | {"outcome": "refused", "refusal": "No."}]


def failed(call: Json) -> list[Json]:
    right_lines(call)
    return [{"ok": False, "error": {"code": "ai.provider", "message": "It failed.", "details": {"status": 500}}}]


kind = {"canned": canned, "rote": rote, "refused": refused, "failed": failed}[sys.argv[1]]
say({"ready": 1, "library": sys.argv[1], "version": "1.0.0"})
for call_line in sys.stdin.buffer:
    for line in kind(json.loads(call_line)):
        say(line)

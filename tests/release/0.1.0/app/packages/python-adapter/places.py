"""For the stand-in client: the part of JSONPath that the places in wire.json use."""

from __future__ import annotations

import json
import re
from typing import Any

STEP = re.compile(r"\.(?P<name>\w+)|\['(?P<quoted>[^']*)'\]|\[(?P<index>\d+)\]|\[\?(?P<test>[^\]]*)\]|\.\*|\[\*\]")
COMPARISON = re.compile(r"\s*(@[\w.]*)\s*(?:([!=]=)\s*(.+?))?\s*")


def listed(one_or_many: Any) -> list[Any]:
    if one_or_many is None:
        return []
    return one_or_many if isinstance(one_or_many, list) else [one_or_many]


def steps(place: str) -> list[re.Match[str]]:
    found = list(STEP.finditer(place, 1))
    if "".join(step[0] for step in found) != place[1:]:
        raise ValueError(f"the stand-in client can't read the place {place}")
    return found


def locate(places: str | list[str] | None, root: Any) -> list[tuple[list[int], Any]]:
    """Every value at one place or several, each with its position in the document."""
    values: list[tuple[list[int], Any]] = []
    for place in listed(places):
        nodes: list[tuple[list[int], Any]] = [([], root)]
        for step in steps(place):
            nodes = [([*path, index], child) for path, node in nodes for index, child in select(step, node)]
        values += nodes
    return values


def find(places: str | list[str] | None, root: Any) -> list[Any]:
    return [value for _, value in locate(places, root)]


def text_at(places: str | list[str] | None, root: Any) -> str:
    """The strings at the places, joined in the document's order."""
    return "".join(text for _, text in sorted(pair for pair in locate(places, root) if isinstance(pair[1], str)))


def select(step: re.Match[str], node: Any) -> list[tuple[int, Any]]:
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else []
    wanted = step["name"] or step["quoted"] or step["index"]
    return [
        (index, child)
        for index, (key, child) in enumerate(children)
        if (wanted is None or str(key) == wanted) and (not step["test"] or passes(step["test"], child))
    ]


def passes(test: str, node: Any) -> bool:
    return any(all(compare(part, node) for part in either.split("&&")) for either in test.split("||"))


def compare(comparison: str, node: Any) -> bool:
    parts = COMPARISON.fullmatch(comparison)
    if parts is None:
        raise ValueError(f"the stand-in client can't read the filter {comparison}")
    found = find(parts[1], node)
    if not parts[2]:
        return bool(found)
    return (found == [json.loads(parts[3].replace("'", '"'))]) == (parts[2] == "==")


def put(place: str, root: Any, value: Any) -> None:
    """Sets the member at a place made of names."""
    *parents, last = (step["name"] or step["quoted"] for step in steps(place))
    for name in parents:
        root = root.setdefault(name, {})
    root[last] = value

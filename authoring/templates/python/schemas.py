"""For the stand-in client: rewrites a JSON Schema into the part of it that a provider takes."""

from __future__ import annotations

import json
from typing import Any

from protocol import UnsupportedError

USUAL = ["type", "properties", "required", "additionalProperties", "items", "enum", "anyOf", "$ref", "$defs", "title"]


def rewrite(schema: dict[str, Any], how: dict[str, Any]) -> dict[str, Any]:
    """`how` is the `schema` table of wire.json."""
    node = {keyword: value for keyword, value in schema.items() if keyword != "$schema"}
    mode = how.get("mode", "plain")
    if mode == "plain":
        return node
    if "oneOf" in node:
        node["anyOf"] = node.pop("oneOf")
    if "const" in node:
        node["enum"] = [node.pop("const")]
    for keyword in ("properties", "$defs"):
        if keyword in node:
            node[keyword] = {name: rewrite(part, how) for name, part in node[keyword].items()}
    for keyword in ("items", "additionalProperties"):
        if isinstance(node.get(keyword), dict):
            node[keyword] = rewrite(node[keyword], how)
    if "anyOf" in node:
        node["anyOf"] = [rewrite(part, how) for part in node["anyOf"]]
    if node.get("type") == "object" and mode in ("closed", "strict"):
        close(node, all_required=mode == "strict")
    return with_the_rest_in_words(node, how)


def close(node: dict[str, Any], *, all_required: bool) -> None:
    if "properties" not in node or isinstance(node.get("additionalProperties"), dict):
        raise UnsupportedError("the provider takes only objects that name their members")
    node["additionalProperties"] = False
    if all_required:
        for name, member in node["properties"].items():
            if name not in node.get("required", []):
                node["properties"][name] = {"anyOf": [member, {"type": "null"}]}
        node["required"] = list(node["properties"])


def with_the_rest_in_words(node: dict[str, Any], how: dict[str, Any]) -> dict[str, Any]:
    """A keyword that the provider doesn't take moves into the description."""
    taken = ["description", *how.get("keywords", USUAL)]
    if node.get("format") in how.get("formats", []):
        taken.append("format")
    rest = {keyword: node.pop(keyword) for keyword in list(node) if keyword not in taken}
    if rest:
        node["description"] = f"{node.get('description', '')} {json.dumps(rest)}".lstrip()
    return node

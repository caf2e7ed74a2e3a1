"""Validates a bundled package's recorded answers against its official SDK's own types, which the SDK does only loosely.

Usage: sdk_types.py PACKAGE_FOLDER OPERATION=MODULE:TYPE..., with the SDK's Python. Prints how many bodies fit.
"""

import array
import base64
import json
import pkgutil
import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError


def filled(value: dict[str, Any]) -> object:
    # The SDK unpacks a vector before typing it.
    if isinstance(value.get("embedding"), str):
        value["embedding"] = list(array.array("f", base64.b64decode(value["embedding"])))
    return {"time": 1, "id": "an-id", "model": "a-model"}[value["$placeholder"]] if "$placeholder" in value else value


types: dict[str, TypeAdapter[Any]] = {}
for argument in sys.argv[2:]:
    operation, _, name = argument.partition("=")
    types[operation] = TypeAdapter(pkgutil.resolve_name(name))

count = 0
for path in sorted(Path(sys.argv[1], "recordings").rglob("*.json")):
    recording = json.loads(path.read_text(encoding="utf-8"), object_hook=filled)
    if recording.get("expect", {}).get("outcome") == "error":
        continue
    # The SDKs drop keep-alive events before typing.
    for body in (c["json"] for c in recording["response"]["chunks"] if "json" in c and c.get("event") != "ping"):
        try:
            types[recording["operation"]].validate_json(json.dumps(body))
            count += 1
        except ValidationError as error:
            print(f"{path.name}: {error}", file=sys.stderr)
print(count)

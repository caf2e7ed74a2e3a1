"""Prints each member that a package's sdk.toml needs, but that its SDK's class doesn't require; then how many it does.

Usage: sdk_needs.py PACKAGE_FOLDER MODULE..., with the SDK's Python. `botocore.session` stands for its model of Bedrock.
"""

import importlib
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import get_args


def required(module_name: str, name: str) -> Iterator[set[str]]:
    module = importlib.import_module(module_name)
    if module_name == "botocore.session":
        yield set(module.get_session().get_service_model("bedrock-runtime").shape_for(name).required_members)
        return
    # Ollama's SDK nests the classes of a call.
    holders = [module, message := getattr(module, "Message", None), getattr(message, "ToolCall", None)]
    found = next((getattr(holder, name) for holder in holders if hasattr(holder, name)), None)
    # A union requires what all of its classes do.
    classes = get_args(get_args(found)[0]) if get_args(found) else [found] if found else []
    fields = [{member for member, field in own.model_fields.items() if field.is_required()} for own in classes]
    if fields:
        yield set.intersection(*fields)


count = 0
for listed in tomllib.loads(Path(sys.argv[1], "sdk.toml").read_text(encoding="utf-8"))["types"]:
    declared = [members for module in sys.argv[2:] for members in required(module, listed["name"])]
    if not any(set(listed["needs"]) <= members for members in declared):
        print(f"{listed['name']} needs {sorted(listed['needs'])}, and the SDK {declared}", file=sys.stderr)
    count += len(listed["needs"])
print(count)

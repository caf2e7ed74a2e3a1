"""Downloads the models for engines.sh, in the layout that `ollama create` reads.

Usage: engines_download.py MODEL FOLDER [MODEL FOLDER]...
"""

import json
import shutil
import sys
from pathlib import Path

from huggingface_hub import snapshot_download  # type: ignore[import-not-found,unused-ignore]


def download(model: str, folder: Path) -> None:
    snapshot_download(model, local_dir=folder, allow_patterns=["*.json", "model.safetensors"])


def flatten(folder: Path) -> None:
    """Moves the pooling settings to the top folder, the only one that Ollama looks in."""
    config, modules = folder / "config.json", folder / "modules.json"
    pooling = json.loads((folder / "1_Pooling" / "config.json").read_text())
    config.write_text(json.dumps(json.loads(config.read_text()) | pooling))
    modules.write_text(json.dumps([module | {"path": "."} for module in json.loads(modules.read_text())]))
    for entry in folder.iterdir():
        if entry.is_dir():
            shutil.rmtree(entry)


def main(arguments: list[str]) -> None:
    for model, folder in zip(arguments[::2], map(Path, arguments[1::2]), strict=True):
        download(model, folder)
        if (folder / "1_Pooling").is_dir():
            flatten(folder)


if __name__ == "__main__":
    main(sys.argv[1:])

"""Downloads the models for engines.sh, in the layout that `ollama create` reads.

Usage: engines_download.py MODEL FOLDER [MODEL FOLDER]...
"""

import json
import shutil
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download, model_info  # type: ignore[import-not-found,unused-ignore]

# What Ollama reads, of the files that a model has.
NEEDED = {
    "model.safetensors",
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "modules.json",
    "1_Pooling/config.json",
}


def download(model: str, folder: Path) -> None:
    # File by file: `snapshot_download` needs a listing that not every mirror of the hub has.
    for name in (file.rfilename for file in model_info(model).siblings or []):
        if name in NEEDED:
            hf_hub_download(model, name, local_dir=folder)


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

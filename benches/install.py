"""Installs the pinned peers outside the checkout, once."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from bench import ROOT

PINS = ROOT / "benches/peers"
HOME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wireproof/peers"
LLMPOSTER = "0.5.0"


def install(name: str, pins: bytes, *commands: list[str]) -> None:
    stamp = HOME / f"{name}.installed"
    if stamp.exists() and stamp.read_bytes() == pins:
        return
    print(f"Installing {name} into {HOME}", file=sys.stderr)
    HOME.mkdir(parents=True, exist_ok=True)
    for file in ("package.json", "package-lock.json", "requirements.txt"):
        shutil.copy(PINS / file, HOME)
    for command in commands:
        subprocess.run(command, cwd=HOME, stdout=sys.stderr, check=True)
    stamp.write_bytes(pins)


def aimock() -> str:
    install("aimock", (PINS / "package-lock.json").read_bytes(), ["npm", "ci", "--ignore-scripts", "--no-audit"])
    return str(HOME / "node_modules/@copilotkit/aimock/dist/cli.js")


def langchain_python() -> str:
    python = str(HOME / ".venv/bin/python")
    make = [sys.executable, "-m", "venv", "--clear", ".venv"]
    fill = [python, "-m", "pip", "install", "--quiet", "--no-deps", "--requirement", "requirements.txt"]
    install("langchain-tests", (PINS / "requirements.txt").read_bytes(), make, fill)
    return python


def llmposter() -> str:
    """It is AGPL: it is only ever run, and never linked."""
    command = ["cargo", "install", "--locked", "--root", "llmposter", f"llmposter@{LLMPOSTER}"]
    install("llmposter", LLMPOSTER.encode(), command)
    return str(HOME / "llmposter/bin/llmposter")

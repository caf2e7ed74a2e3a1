"""Finds the binary, and runs `wireproof serve` for as long as the tests run."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from .client import WireproofError
from .shapes import ServerInfo


def find_binary() -> str:
    named = os.environ.get("WIREPROOF")
    if named:
        found = shutil.which(named)
        if found is None:
            raise WireproofError(f"WIREPROOF is {named}, which isn't a program: correct it, or unset it")
        return os.path.abspath(found)

    # The wheel's list of files leads to its own binary, whether or not its environment is activated.
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files("wireproof") or []:
            if file.name in ("wireproof", "wireproof.exe") and os.path.isfile(str(file.locate())):
                return os.path.abspath(str(file.locate()))

    found = shutil.which("wireproof")
    if found is None:
        raise WireproofError("can't find the wireproof binary: install the wheel, or set WIREPROOF to its path")
    return os.path.abspath(found)


class Ending(NamedTuple):
    failure: str | None
    """Why the server fails the run, if it does."""
    log: str
    """Its warnings and summaries."""


class Server:
    """A server of this process's own. It watches its stdin, so it can't outlive a pytest that is killed."""

    info: ServerInfo

    def __init__(self, arguments: list[str], folder: Path) -> None:
        command = [find_binary(), "serve", "--json", "--watch-stdin", *arguments]
        # A pipe would fill up and block the server, since nothing reads it until the end.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            encoding="utf-8",
            # Ctrl-C is for pytest, whose fixtures may need the server while they are torn down.
            start_new_session=True,
        )
        assert self._process.stdout
        line = self._process.stdout.readline()
        with suppress(ValueError, LookupError, TypeError):
            document = json.loads(line)
            if document["origin"]:
                self.info = document
                return
        log = self.finish("1").log
        reason = _error_in(line) or log or line
        raise WireproofError(f"`wireproof serve {' '.join(arguments)}` didn't start in {folder}: {reason}")

    def finish(self, outcome: str) -> Ending:
        """Tells the server how the tests went, and waits for its verdict."""
        output, _ = self._process.communicate(f"{outcome}\n")
        with self._log:
            self._log.seek(0)
            log = self._log.read().decode(errors="replace").strip()
        code = self._process.returncode
        if code == 0:
            return Ending(None, log)
        return Ending(_error_in(output) or f"the server stopped with exit code {code} and gave no verdict", log)


def _error_in(output: str) -> str | None:
    """The message of an error document, with its place, notes and remedy."""
    try:
        error = json.loads(output)["error"]
    except (ValueError, LookupError, TypeError):
        return None
    details = error.get("details") or {}
    place = ":".join(str(details[key]) for key in ("file", "line", "column") if key in details)
    return "\n  ".join(filter(None, [error["message"], place, *details.get("notes", []), details.get("remedy")]))

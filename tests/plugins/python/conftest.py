"""Each test writes a small project, and runs pytest on it in a process of its own."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

IMPORTS = "import asyncio, os, pytest\nfrom app import Client, ask\n"


class Project:
    def __init__(self, pytester):
        self.pytester = pytester
        self.path = pytester.path
        self.command = [sys.executable, "-m", "pytest", "-p", "wireproof.plugin"]
        shutil.copy(Path(__file__).with_name("app.py"), self.path)

    def serve(self, arguments, more=""):
        self.pytester.makeini(f"[pytest]\npythonpath = .\nwireproof_args = {arguments}\n{more}")

    def write(self, source, name="test_app.py"):
        file = self.path / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(IMPORTS + textwrap.dedent(source), encoding="utf-8")

    def run(self, *arguments, under=()):
        plugins = ["-p", "xdist.plugin"] if "-n2" in arguments else []
        return self.pytester.run(*under, *self.command, *plugins, *arguments, timeout=120)

    def recordings(self):
        tapes = self.path / "tapes"
        return sorted(file.relative_to(tapes) for file in tapes.glob("[!.]*/*.json"))


@pytest.fixture
def binary():
    return os.environ["WIREPROOF"]


@pytest.fixture
def project(pytester, monkeypatch):
    for name in ["WIREPROOF_HOST", "PYTEST_XDIST_WORKER", "OPENAI_BASE_URL", "OPENAI_API_KEY"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    return Project(pytester)


@pytest.fixture
def upstream(binary):
    """The URL of a second server, to record from."""
    command = [binary, "serve", "openai", "--json", "--watch-stdin"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        yield json.loads(server.stdout.readline())["host"]
        server.communicate(b"0\n")

"""Runs the binary that scripts/adapters.sh names in WIREPROOF."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]
HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
ADAPTERS = ROOT / "adapters"
DEADLINE = 900


def run(*command: str | Path, cwd: Path = ROOT) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=DEADLINE, check=False)


def wireproof(*arguments: str | Path, cwd: Path = ROOT) -> subprocess.CompletedProcess[str]:
    return run(os.environ["WIREPROOF"], *arguments, cwd=cwd)


def conform(package: str | Path, *flags: str, capability: str = "ai", cwd: Path = ROOT) -> tuple[int, Json]:
    """The exit code and the report."""
    ran = wireproof("package", "conform", package, capability, "--json", *flags, cwd=cwd)
    if '"checks"' not in ran.stdout:
        raise AssertionError(f"the suite didn't run on {package}:\n{ran.stdout}{ran.stderr}")
    return ran.returncode, json.loads(ran.stdout)


def failures(report: Json) -> dict[str, Json]:
    return {check["id"]: check for check in report["checks"] if check["state"] == "failed"}


def cases(report: Json) -> dict[str, str]:
    return {case["case"]: case["state"] for case in report["cases"]}

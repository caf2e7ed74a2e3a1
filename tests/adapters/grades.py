"""A library's grade on one dialect, for one capability."""

import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from support import ADAPTERS, Json, conform, failures


@dataclass
class Grade:
    folder: Path
    title: str
    dialect: str
    capability: str
    code: int
    report: Json
    level: str | None
    reasons: dict[str, str]  # of the failures that are listed, by check


def manifest(folder: Path) -> Json:
    return tomllib.loads((folder / "package.toml").read_text(encoding="utf-8"))


def runs() -> list[tuple[Path, str, str]]:
    """Each folder, dialect and capability."""
    return [
        (path.parent, dialect, capability)
        for path in sorted(ADAPTERS.glob("*/package.toml"))
        for own in [manifest(path.parent)]
        for dialect in [own["dialect"], *own["adapter"].get("dialects", [])]
        for capability in own["fills"]
    ]


def reasons(folder: Path, dialect: str, capability: str) -> dict[str, str]:
    return {
        failure["id"]: failure["reason"]
        for failure in manifest(folder).get("known_failures", [])
        if failure["id"].startswith(f"{capability}.") and failure.get("dialect", dialect) == dialect
    }


def grade(folder: Path, dialect: str, capability: str) -> Grade:
    code, report = conform(folder, "--level", "strict", "--dialect", dialect, capability=capability)
    level, title = report["verified_level"], manifest(folder)["description"]
    print(
        f"{folder.name} on {dialect}, {capability}: {level or 'none'}, {len(failures(report))} failed", file=sys.stderr
    )
    return Grade(folder, title, dialect, capability, code, report, level, reasons(folder, dialect, capability))

"""Grades every folder in adapters/ on each of its dialects."""

import json
import os
import re
import sys
import tomllib
import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from odd_provider import odd_provider
from support import ADAPTERS, ROOT, Json, conform, failures, run

PAGE = ROOT / "docs" / "libraries.md"
LEVELS = ["strict", "standard", "minimum", None]


@dataclass
class Grade:
    folder: Path
    title: str
    dialect: str
    code: int
    report: Json


def manifest(folder: Path) -> Json:
    return tomllib.loads((folder / "package.toml").read_text(encoding="utf-8"))


def grade(folder: Path, dialect: str) -> Grade:
    code, report = conform(folder, "--level", "strict", "--dialect", dialect)
    print(f"{folder.name} on {dialect}: {report['verified_level']}, {len(failures(report))} failed", file=sys.stderr)
    return Grade(folder, manifest(folder)["description"], dialect, code, report)


def confirmed(folder: Path, origin: str) -> set[tuple[str, str]]:
    """The dialects and check ids of the faults that the library shows without adapter or suite."""
    program = [word.replace("adapter.", "faults.") for word in manifest(folder)["adapter"]["command"]]
    ran = run(*program, origin, cwd=folder)
    if ran.returncode:
        raise AssertionError(ran.stderr)
    seen = json.loads(ran.stdout.splitlines()[-1])
    return {(dialect, check) for dialect, faults in seen.items() for check, shows in faults.items() if shows}


def table(*rows: list[str]) -> str:
    head, *body = ("| " + " | ".join(row) + " |\n" for row in rows)
    return head + "|---" * len(rows[0]) + "|\n" + "".join(body)


def levels(grades: list[Grade]) -> str:
    rows = [
        [
            f"`{each.report['verified_level']}`" if each.report["verified_level"] else "none",
            f"[{each.title}](../adapters/{each.folder.name})",
            "`{name}` {version}".format(**each.report["library"]),
            f"`{each.dialect}`",
            str(each.report["summary"]["checks_passed"]),
            str(each.report["summary"]["checks_failed"]),
        ]
        for each in sorted(grades, key=lambda each: LEVELS.index(each.report["verified_level"]))
    ]
    return table(["Level", "Library", "Version", "Dialect", "Checks passed", "Failed"], *rows)


def faults(grades: list[Grade]) -> str:
    found: dict[str, dict[tuple[str, str, str], list[str]]] = {}
    for each in grades:
        for check in failures(each.report).values():
            fault = (f"`{check['id']}`", f"`{check['level']}`", str(check.get("known_failure", check["detail"])))
            found.setdefault(each.title, {}).setdefault(fault, []).append(f"`{each.dialect}`")
    sections = []
    for title, own in found.items():
        rows = [[check, level, ", ".join(dialects), reason] for (check, level, reason), dialects in own.items()]
        sections.append(f"### {title}\n\n" + table(["Check", "Level", "Dialect", "Fault"], *rows))
    return "\n".join(sections)


class Libraries(unittest.TestCase):
    grades: list[Grade]

    @classmethod
    def setUpClass(cls) -> None:
        runs = [
            (path.parent, dialect)
            for path in sorted(ADAPTERS.glob("*/package.toml"))
            for own in [manifest(path.parent)]
            for dialect in [own["dialect"], *own["adapter"].get("dialects", [])]
        ]
        # One more than the cores, since a run spends part of its time waiting to retry.
        with ThreadPoolExecutor((os.cpu_count() or 1) + 1) as pool:
            cls.grades = list(pool.map(lambda each: grade(*each), runs))

    def test_the_failures_are_the_known_ones(self) -> None:
        self.assertTrue(self.grades)
        for each in self.grades:
            with self.subTest(each.folder.name, dialect=each.dialect):
                unexpected = [check for check in failures(each.report).values() if "known_failure" not in check]
                self.assertEqual(each.code, 0, json.dumps(unexpected, indent=2))

    def test_each_failure_shows_with_the_library_alone(self) -> None:
        with odd_provider() as origin:
            for folder in sorted({each.folder for each in self.grades}):
                own = [each for each in self.grades if each.folder == folder]
                accused = {(each.dialect, check) for each in own for check in failures(each.report)}
                with self.subTest(folder.name):
                    self.assertEqual(accused, confirmed(folder, origin))

    def test_the_page_of_libraries_is_current(self) -> None:
        page = wanted = PAGE.read_text(encoding="utf-8")
        for name, text in [("levels", levels(self.grades)), ("faults", faults(self.grades))]:
            before, _, after = re.split(rf"(?s)(?<=<!-- {name} -->\n)(.*?)(?=<!-- /{name} -->)", wanted)
            wanted = f"{before}\n{text}\n{after}"
        if os.environ.get("WIREPROOF_BLESS"):
            PAGE.write_text(wanted, encoding="utf-8")
        else:
            self.maxDiff = None
            self.assertEqual(page, wanted, "to rewrite the page, run again with WIREPROOF_BLESS=1")

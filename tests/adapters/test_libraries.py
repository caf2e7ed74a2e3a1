"""Grades every folder in adapters/, on each of its dialects and for each capability that it fills."""

import json
import os
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from grades import Grade, grade, manifest, runs
from libraries_page import PAGE, rewritten
from odd_provider import odd_provider
from support import failures, run

LEVELS = [None, "minimum", "standard", "strict"]


def confirmed(folder: Path, origin: str) -> set[tuple[str, str]]:
    """The dialects and check ids of the faults that the library shows without adapter or suite."""
    program = [word.replace("adapter.", "faults.") for word in manifest(folder)["adapter"]["command"]]
    ran = run(*program, origin, cwd=folder)
    if ran.returncode:
        raise AssertionError(ran.stderr)
    seen = json.loads(ran.stdout.splitlines()[-1])
    return {(dialect, check) for dialect, faults in seen.items() for check, shows in faults.items() if shows}


class Libraries(unittest.TestCase):
    grades: list[Grade]

    @classmethod
    def setUpClass(cls) -> None:
        # One more than the cores, since a run spends part of its time waiting to retry.
        with ThreadPoolExecutor((os.cpu_count() or 1) + 1) as pool:
            cls.grades = list(pool.map(lambda each: grade(*each), runs()))

    def test_the_failures_are_the_known_ones(self) -> None:
        self.assertTrue(self.grades)
        for each in self.grades:
            with self.subTest(each.folder.name, dialect=each.dialect, capability=each.capability):
                failed = failures(each.report)
                unexpected = [check for check in failed.values() if check["id"] not in each.reasons]
                self.assertEqual(set(failed), set(each.reasons), json.dumps(unexpected, indent=2))
                self.assertEqual(each.code, 0)
                self.assertEqual(each.report["capability"], each.capability)

    def test_a_level_in_a_manifest_is_the_lowest_that_its_dialects_verify(self) -> None:
        for folder in sorted({each.folder for each in self.grades}):
            for capability, declared in manifest(folder).get("levels", {}).items():
                verified = [
                    each.level for each in self.grades if (each.folder, each.capability) == (folder, capability)
                ]
                with self.subTest(folder.name, capability=capability):
                    self.assertEqual(declared, min(verified, key=LEVELS.index))

    def test_each_failure_shows_with_the_library_alone(self) -> None:
        with odd_provider() as origin:
            for folder in sorted({each.folder for each in self.grades}):
                own = [each for each in self.grades if each.folder == folder]
                accused = {(each.dialect, check) for each in own for check in failures(each.report)}
                with self.subTest(folder.name):
                    self.assertEqual(accused, confirmed(folder, origin))

    def test_the_page_of_libraries_is_current(self) -> None:
        page = PAGE.read_text(encoding="utf-8")
        wanted = rewritten(page, self.grades)
        if os.environ.get("WIREPROOF_BLESS"):
            PAGE.write_text(wanted, encoding="utf-8")
        else:
            self.maxDiff = None
            self.assertEqual(page, wanted, "to rewrite the page, run again with WIREPROOF_BLESS=1")

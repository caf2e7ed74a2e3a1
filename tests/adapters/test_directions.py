"""The suite passes an adapter that is right, and of one that is wrong only the cases that it gets right."""

import shutil
import tempfile
import unittest
from pathlib import Path

from support import HERE, cases, conform, failures

CASES = {"ai": 6, "tools": 7, "media": 2}
# These ask only what reaches the wire, which an adapter with wrong results may get right.
SENT_TOOLS = ["definition", "choice"]
SENT_MEDIA = ["image", "file"]
AFTER_A_CALL = {"broken_call", "second_turn"}


class Directions(unittest.TestCase):
    def test_a_right_adapter_verifies_strict(self) -> None:
        for capability, count in CASES.items():
            with self.subTest(capability):
                code, report = conform(HERE / "right", capability=capability)
                self.assertEqual(failures(report), {})
                self.assertEqual(list(cases(report).values()), ["passed"] * count)
                self.assertEqual((code, report["conforms"], report["verified_level"]), (0, True, "strict"))

    def passes_only(self, kind: str, **passed: list[str]) -> None:
        """`passed` has the cases that pass, by capability."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / kind
        shutil.copytree(HERE / "right", folder)
        shutil.copy(HERE / "wrong.py", folder)
        manifest = folder / "package.toml"
        manifest.write_text(manifest.read_text().replace('"adapter.py"', f'"wrong.py", "{kind}"'))
        for capability, count in CASES.items():
            with self.subTest(capability):
                # The lowest level is the easiest to get past.
                code, report = conform(folder, "--level", "minimum", capability=capability)
                states, right = cases(report), passed.get(capability, [])
                self.assertEqual([case for case, state in states.items() if state == "passed"], right)
                # Where no call is read, the cases that build on one can't be judged.
                self.assertLessEqual({case for case in states if states[case] == "skipped"}, AFTER_A_CALL)
                verdict = (0, "minimum") if len(right) == count else (1, None)
                self.assertEqual((code, report["verified_level"], report["library"]["name"]), (*verdict, kind))
                # It must fail for what it says, and not because it broke.
                self.assertNotIn("adapter.failed", str(report))

    def test_canned_results_pass_no_case(self) -> None:
        self.passes_only("canned")

    def test_results_learnt_by_rote_pass_only_for_what_is_sent(self) -> None:
        self.passes_only("rote", tools=SENT_TOOLS, media=SENT_MEDIA)

    def test_always_refusing_passes_only_for_the_tools_that_are_sent(self) -> None:
        self.passes_only("refused", tools=SENT_TOOLS)

    def test_always_failing_passes_only_for_the_tools_that_are_sent(self) -> None:
        self.passes_only("failed", tools=SENT_TOOLS)

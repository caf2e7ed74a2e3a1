"""The suite passes an adapter that is right, and passes no case of one that is wrong."""

import shutil
import tempfile
import unittest
from pathlib import Path

from support import HERE, cases, conform, failures

CASES = {"ai": 6, "tools": 7, "media": 2}


class Directions(unittest.TestCase):
    def test_a_right_adapter_verifies_strict(self) -> None:
        for capability, count in CASES.items():
            with self.subTest(capability):
                code, report = conform(HERE / "right", capability=capability)
                self.assertEqual(failures(report), {})
                self.assertEqual(list(cases(report).values()), ["passed"] * count)
                self.assertEqual((code, report["conforms"], report["verified_level"]), (0, True, "strict"))

    def passes_no_case(self, kind: str) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / kind
        shutil.copytree(HERE / "right", folder)
        shutil.copy(HERE / "wrong.py", folder)
        manifest = folder / "package.toml"
        manifest.write_text(manifest.read_text().replace('"adapter.py"', f'"wrong.py", "{kind}"'))
        for capability, count in CASES.items():
            with self.subTest(capability):
                # The lowest level is the easiest to get past.
                code, report = conform(folder, "--level", "minimum", capability=capability)
                self.assertEqual(list(cases(report).values()), ["failed"] * count, cases(report))
                self.assertEqual((code, report["verified_level"], report["library"]["name"]), (1, None, kind))
                # It must fail for what it says, and not because it broke.
                self.assertNotIn("adapter.failed", str(report))

    def test_canned_results_pass_no_case(self) -> None:
        self.passes_no_case("canned")

    def test_results_learnt_by_rote_pass_no_case(self) -> None:
        self.passes_no_case("rote")

    def test_always_refusing_passes_no_case(self) -> None:
        self.passes_no_case("refused")

    def test_always_failing_passes_no_case(self) -> None:
        self.passes_no_case("failed")

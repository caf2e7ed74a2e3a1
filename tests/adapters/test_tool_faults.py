"""Faults with tool calls and media that libraries have shipped, each put into a copy of an adapter that is right."""

import shutil
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

from support import ADAPTERS, HERE, Json, conform

OPENAI = HERE / "right"
ANTHROPIC = ADAPTERS / "anthropic-python"
BEDROCK = ADAPTERS / "boto3"
GEMINI = ADAPTERS / "google-genai"
OLLAMA = ADAPTERS / "ollama-python"


@dataclass
class Fault:
    """One replacement in one file of an adapter."""

    file: Path
    right: str
    wrong: str


def run_check(folder: Path, check_id: str) -> tuple[int, Json]:
    """The exit code, and the check as the report has it."""
    code, report = conform(folder, "--level", "strict", "--only", check_id, capability=check_id.partition(".")[0])
    return code, next(check for check in report["checks"] if check["id"] == check_id)


class ToolFaults(unittest.TestCase):
    def copy_of(self, adapter: Path) -> Path:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / adapter.name
        shutil.copytree(adapter, folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        if (adapter / ".venv").exists():
            (folder / ".venv").symlink_to(adapter / ".venv")
        return folder

    def caught(self, fault: Fault, check_id: str, level: str, saying: str) -> None:
        """The check passes without the fault and fails with it. `saying` shows that it fails for the fault itself."""
        code, check = run_check(self.copy_of(fault.file.parent), check_id)
        self.assertEqual((code, check["state"]), (0, "passed"), check.get("detail"))

        source = fault.file.read_text(encoding="utf-8")
        self.assertEqual(source.count(fault.right), 1, f"{fault.file} must have `{fault.right}` once")
        broken = self.copy_of(fault.file.parent)
        (broken / fault.file.name).write_text(source.replace(fault.right, fault.wrong), encoding="utf-8")

        code, check = run_check(broken, check_id)
        self.assertEqual((code, check["state"], check["level"]), (1, "failed", level))
        self.assertIn(saying, check["detail"])

    def test_a_fragment_joins_the_latest_call_whatever_its_index(self) -> None:
        fault = Fault(OPENAI / "adapter.py", 'index in (None, each["index"])', "True")
        self.caught(fault, "tools.streamed.interleaved", "standard", "Expecting")

    def test_calls_that_share_an_index_are_merged(self) -> None:
        fault = Fault(OPENAI / "adapter.py", 'call_id and call_id != made["id"]', "False")
        self.caught(fault, "tools.streamed.shared_key", "strict", "Extra data")

    def test_an_empty_id_opens_a_new_call(self) -> None:
        fault = Fault(OPENAI / "adapter.py", "call_id and call_id !=", "call_id is not None and call_id !=")
        self.caught(fault, "tools.streamed.empty_ids", "strict", "has no name")

    def test_empty_arguments_are_decoded_as_json(self) -> None:
        fault = Fault(OPENAI / "adapter.py", ' or "null"', "")
        self.caught(fault, "tools.streamed.empty_fragment", "standard", "Expecting value")

    def test_gemini_calls_take_their_name_as_their_id(self) -> None:
        fault = Fault(GEMINI / "adapter.py", "Requested(call.id,", "Requested(call.id or call.name,")
        self.caught(fault, "tools.parallel.apart", "minimum", "have the id")

    def test_gemini_calls_that_end_with_stop_are_read_as_an_answer(self) -> None:
        fault = Fault(GEMINI / "adapter.py", "answer.calls = ", "answer.calls = [] if word == Finish.STOP else ")
        self.caught(fault, "tools.call.exact", "minimum", "reads as answered")

    def test_arguments_that_the_limit_cut_off_are_repaired(self) -> None:
        before = "    if finish not in OUTCOMES"
        repair = (
            '    if finish == "length" and calls:\n'
            '        finish = "tool_calls"\n'
            '        calls[-1]["text"] += "}" * (calls[-1]["text"].count("{") - calls[-1]["text"].count("}"))\n'
        )
        fault = Fault(OPENAI / "adapter.py", before, repair + before)
        self.caught(fault, "tools.broken_call.cut_off", "minimum", "delivers a call")

    def test_a_thought_signature_is_lost_on_gemini(self) -> None:
        fault = Fault(GEMINI / "history.py", 'message.get("state")', "None")
        self.caught(fault, "tools.second_turn.state", "standard", "is lost")

    def test_signed_thinking_is_lost_on_anthropic(self) -> None:
        fault = Fault(ANTHROPIC / "history.py", 'message.get("state")', "None")
        self.caught(fault, "tools.second_turn.state", "standard", "is lost")

    def test_signed_thinking_goes_back_after_its_call_on_anthropic(self) -> None:
        moved = 'return state | {"content": sorted(state["content"], key=lambda block: "signature" in block)}'
        fault = Fault(ANTHROPIC / "history.py", "return state", moved)
        self.caught(fault, "tools.second_turn.state", "standard", "out of its place")

    def test_each_result_has_its_own_message_on_bedrock(self) -> None:
        fault = Fault(BEDROCK / "history.py", "call.turns()", "[[message] for message in call.messages]")
        self.caught(fault, "tools.second_turn.results", "minimum", "several messages")

    def test_a_schema_keeps_its_references_but_loses_its_definitions(self) -> None:
        without = '{**tool, "parameters": {key: value for key, value in tool["parameters"].items() if key != "$defs"}}'
        fault = Fault(OPENAI / "adapter.py", '"function": tool', f'"function": {without}')
        self.caught(fault, "tools.definition.references", "standard", "#/$defs/")

    def test_the_choice_none_becomes_auto(self) -> None:
        fault = Fault(OPENAI / "adapter.py", "else choice,", 'else "auto" if choice == "none" else choice,')
        self.caught(fault, "tools.choice.never_widened", "minimum", "`none`")

    def test_a_failed_result_is_sent_as_a_success_on_anthropic(self) -> None:
        fault = Fault(ANTHROPIC / "history.py", 'message.get("failed", False)', "False")
        self.caught(fault, "tools.second_turn.failure", "standard", "isn't marked")

    def test_a_png_is_labelled_as_a_jpeg_on_anthropic(self) -> None:
        fault = Fault(ANTHROPIC / "history.py", '"media_type": media["media_type"]', '"media_type": "image/jpeg"')
        self.caught(fault, "media.image.bytes", "minimum", "image/jpeg")

    def test_an_image_is_sent_as_a_data_url_on_ollama(self) -> None:
        # The library encodes the bytes itself, so the fault goes into its encoder.
        encoder = 'ollama._types.b64encode = lambda data: b"data:image/png;base64," + base64.b64encode(data)\n'
        fault = Fault(OLLAMA / "history.py", "import ollama\n", "import ollama\n" + encoder)
        self.caught(fault, "media.image.bytes", "minimum", "bare base64")

"""A real library on real engines, through an app. Run by `scripts/engines.sh scripts/adapters.sh live`."""

import json
import os
import socket
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from support import ADAPTERS, ROOT, Json, cases, conform, failures, run, wireproof

ADAPTER = "openai-node"


class Live(unittest.TestCase):
    def connect(self, origin: str, *flags: str, model: str = "smol", key: str | None = None) -> None:
        self.app = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.dict(os.environ, APP_KEY=key or os.environ["ENGINE_LLAMA_KEY"]))
        connection = ["--package", str(ADAPTERS / ADAPTER), "--host", f"{origin}/v1", "--key-env", "APP_KEY"]
        made = wireproof("init", *connection, "--model", model, *flags, cwd=self.app)
        self.assertEqual(made.returncode, 0, made.stderr)
        installed = run(ROOT / "scripts/install-pins.sh", self.app / "packages" / ADAPTER)
        self.assertEqual(installed.returncode, 0, installed.stderr)

    def ai(self, *arguments: str) -> list[Json]:
        return [json.loads(line) for line in wireproof("ai", *arguments, "--json", cwd=self.app).stdout.splitlines()]

    def test_the_ai_commands_work(self) -> None:
        self.connect(os.environ["ENGINE_OLLAMA"], "--embedding-model", "minilm")
        schema = {"type": "object", "properties": {"city": {"enum": ["Oslo"]}}, "required": ["city"]}
        (self.app / "schema.json").write_text(json.dumps(schema))
        [typed] = self.ai("generate", "Name a city.", "--schema", "schema.json")
        self.assertEqual(typed.get("value"), {"city": "Oslo"}, typed)

        *pieces, streamed = self.ai("stream", "What is the capital of France?", "--instructions", "Be brief.")
        self.assertGreater(len(pieces), 1, streamed)
        self.assertEqual("".join(line["piece"] for line in pieces), streamed["text"])
        self.assertGreater(streamed["usage"]["output"], 0)

        [embedded] = self.ai("embed", "A harbour.", "A storm.", "--dimensions", "64")
        self.assertEqual([len(vector) for vector in embedded["vectors"]], [64, 64])

    def turn(self, verb: str, *messages: Json) -> Json:
        (self.app / "messages.json").write_text(json.dumps(messages))
        return self.ai(verb, "--messages", "messages.json", "--tools", "tools.json")[-1]

    def test_a_tool_is_called_and_its_result_used(self) -> None:
        self.connect(os.environ["ENGINE_LLAMA_TOOLS"], model="caller")
        recorded = json.loads((ROOT / "packages/openai/recordings/tools/call.json").read_text(encoding="utf-8"))["call"]
        (self.app / "tools.json").write_text(json.dumps(recorded["tools"]))
        for verb in ["generate", "stream"]:
            with self.subTest(verb):
                first = self.turn(verb, *recorded["messages"])
                self.assertEqual(first.get("outcome"), "tool_calls", first)
                [made] = first["tool_calls"]
                self.assertEqual((made["name"], made["arguments"]), ("get_weather", {"city": "Paris"}))
                # No prompt has this number, so the answer can only have it from the result.
                result = {"role": "tool", "id": made["id"], "content": "Foggy, 13 degrees."}
                second = self.turn(verb, *recorded["messages"], first["message"], result)
                self.assertIn("13", second.get("text", ""), second)

    def test_it_conforms_live(self) -> None:
        self.connect(os.environ["ENGINE_LLAMA_CHAT"])
        code, report = conform(ADAPTER, "--live", cwd=self.app)
        self.assertEqual((code, report["against"], failures(report)), (0, "live", {}))
        passed = [case for case, state in cases(report).items() if state == "passed"]
        self.assertEqual(passed, ["typed_answer", "cut_off", "stream", "usage"])

    def gives_no_verdict(self) -> None:
        ran = wireproof("package", "conform", ADAPTER, "ai", "--live", "--json", cwd=self.app)
        self.assertEqual((ran.returncode, json.loads(ran.stdout)["error"]["code"]), (2, "conform.unreachable"))

    def test_a_wrong_key_gives_no_verdict(self) -> None:
        self.connect(os.environ["ENGINE_LLAMA_CHAT"], key="not-the-engines-key")
        self.gives_no_verdict()

    def test_a_closed_port_gives_no_verdict(self) -> None:
        closed = self.enterContext(socket.socket())
        closed.bind(("127.0.0.1", 0))
        self.connect(f"http://127.0.0.1:{closed.getsockname()[1]}")
        self.gives_no_verdict()

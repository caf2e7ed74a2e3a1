"""Starts the pinned gateways on loopback, each with the fake as its only upstream."""

import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PINS = ROOT / "scripts/gateways"
KEY = "sk-gateway-key-for-local-tests"
FRONT_PATHS = {"openai": "/v1", "openai-responses": "/v1", "anthropic": ""}


@dataclass
class Gateway:
    name: str
    origin: str
    upstream_port: int

    def base_url(self, front: str) -> str:
        return self.origin + FRONT_PATHS[front]

    def model(self, upstream: str) -> str:
        """Portkey passes a model's name on. The others choose the upstream by it."""
        real = {"openai": "gpt-4o", "anthropic": "claude-sonnet-4-5", "gemini": "gemini-2.5-flash"}
        return real[upstream] if self.name == "portkey" else upstream

    def headers(self, upstream: str) -> dict[str, str]:
        if self.name != "portkey":
            return {}
        host = f"http://127.0.0.1:{self.upstream_port}" + ("" if upstream == "gemini" else "/v1")
        return {"x-portkey-provider": "google" if upstream == "gemini" else upstream, "x-portkey-custom-host": host}

    def arguments(self, front: str, upstream: str, capability: str) -> list[str]:
        """Those of `wireproof endpoint conform`. GATEWAY_KEY must hold KEY."""
        words = [front, capability, "--host", self.base_url(front), "--model", self.model(upstream)]
        words += ["--key-env", "GATEWAY_KEY", "--upstream", upstream, "--upstream-port", str(self.upstream_port)]
        if (front, upstream) == ("openai", "openai") and self.name != "llm-rosetta":
            words += ["--embedding-model", "text-embedding-3-small"]
        return words + [f"--header={name}: {value}" for name, value in self.headers(upstream).items()]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def litellm(folder: Path, port: int, fake: str) -> tuple[list[str], dict[str, str]]:
    routes: dict[str, dict[str, object]] = {
        "anthropic": {"model": "anthropic/claude-sonnet-4-5", "api_base": fake},
        "gemini": {"model": "gemini/gemini-2.5-flash", "api_base": f"{fake}/v1beta"},
        "openai": {"model": "openai/gpt-4o", "api_base": f"{fake}/v1", "use_chat_completions_api": True},
        "text-embedding-3-small": {"model": "openai/text-embedding-3-small", "api_base": f"{fake}/v1"},
    }
    config = {
        "model_list": [{"model_name": n, "litellm_params": {**r, "api_key": "unused"}} for n, r in routes.items()],
        "router_settings": {"num_retries": 0, "disable_cooldowns": True},
        "litellm_settings": {"telemetry": False, "num_retries": 0},
        "general_settings": {"master_key": KEY},
    }
    (folder / "litellm.yaml").write_text(json.dumps(config), encoding="utf-8")
    # Without these it fetches each list from the web as it starts.
    lists = ["MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES"]
    variables = {f"LITELLM_LOCAL_{name}": "True" for name in lists} | {"HF_HUB_OFFLINE": "1"}
    program = str(PINS / "litellm/.venv/bin/litellm")
    return [program, "--config", "litellm.yaml", "--host", "127.0.0.1", "--port", str(port)], variables


def portkey(_folder: Path, port: int, _fake: str) -> tuple[list[str], dict[str, str]]:
    server = PINS / "portkey/node_modules/@portkey-ai/gateway/build/start-server.js"
    return ["node", "--require", str(PINS / "portkey/on-loopback.cjs"), str(server), f"--port={port}", "--headless"], {}


def llm_rosetta(folder: Path, port: int, fake: str) -> tuple[list[str], dict[str, str]]:
    routes = {"anthropic": ("anthropic", fake), "openai": ("openai_chat", f"{fake}/v1"), "gemini": ("google", fake)}
    skills = ["text", "vision", "tools", "reasoning"]
    config = {
        "providers": {provider: {"api_key": "unused", "base_url": url} for provider, url in routes.values()},
        "models": {name: {"provider": provider, "capabilities": skills} for name, (provider, _) in routes.items()},
        "server": {"open_on_no_keys": True, "data_dir": "data"},
    }
    (folder / "rosetta.json").write_text(json.dumps(config), encoding="utf-8")
    program = str(PINS / "llm-rosetta/.venv/bin/llm-rosetta-gateway")
    return [program, "--config", "rosetta.json", "--host", "127.0.0.1", "--port", str(port)], {}


STARTERS = {"litellm": litellm, "portkey": portkey, "llm-rosetta": llm_rosetta}


@contextmanager
def running(name: str) -> Iterator[Gateway]:
    port, upstream_port = free_port(), free_port()
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w+", errors="replace") as log:
        command, variables = STARTERS[name](Path(folder), port, f"http://127.0.0.1:{upstream_port}")
        # No provider's key and no proxy reaches it.
        environment = {"PATH": os.environ["PATH"], "HOME": folder, **variables}
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + 240
            while not listens(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise SystemExit(f"{name} didn't start:\n{log.read()[-3000:]}")
                time.sleep(0.2)
            yield Gateway(name, f"http://127.0.0.1:{port}", upstream_port)
        finally:
            process.kill()
            process.wait()


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0

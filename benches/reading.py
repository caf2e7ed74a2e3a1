"""Long streams and large events are read in linear time, and a reply past a limit is refused at once."""

import json
import os
import subprocess
import time
from collections.abc import Iterable
from itertools import chain, repeat
from statistics import median
from typing import Any

from bench import KEY, Bench, output, require
from provider import Provider, serving

MIB = 1 << 20
FILLER = b"x" * (64 << 10)


def event(delta: dict[str, str], finish: str | None = None) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}
    return f"data: {json.dumps(chunk)}\n\n".encode()


def stream(events: int, size: int, write: int) -> list[bytes]:
    body = event({"content": "x" * size}) * events + event({}, "stop") + b"data: [DONE]\n\n"
    return [body[start : start + write] for start in range(0, len(body), write)]


def measure(bench: Bench) -> None:
    provider, app, env = Provider(), bench.folder("app"), os.environ | {"BENCH_KEY": KEY}

    def call(verb: str, chunks: Iterable[bytes], length: int | None = None) -> tuple[float, dict[str, Any]]:
        provider.content_type = "text/event-stream" if verb == "stream" else "application/json"
        provider.chunks, provider.length = chunks, length
        with (app / "printed").open("wb") as printed:
            started = time.perf_counter()
            subprocess.run([bench.binary, "ai", verb, "Hi", "--json"], cwd=app, env=env, stdout=printed)
            milliseconds = (time.perf_counter() - started) * 1000
        return milliseconds, json.loads((app / "printed").read_bytes().splitlines()[-1])

    def read(events: int, size: int, write: int) -> float:
        chunks = stream(events, size, write)
        runs = [call("stream", chunks) for _ in bench.rounds(5)]
        require(all(len(result.get("text", "")) == events * size for _, result in runs), "a stream was misread")
        return median(milliseconds for milliseconds, _ in runs)

    def refuse(limit: str, verb: str, start: bytes, rest: Iterable[bytes], length: int | None = None) -> str:
        runs = [call(verb, chain([start], rest), length) for _ in bench.rounds(5)]
        for _, result in runs:
            require(limit in result.get("error", {}).get("message", ""), f"not refused at {limit}: {result}")
        return f"{median(milliseconds for milliseconds, _ in runs):.0f}"

    with serving(provider) as port:
        host = f"http://127.0.0.1:{port}/v1"
        output([bench.binary, "init", "--package", "openai", "--host", host, "--key-env", "BENCH_KEY"], app)
        few, many = read(10_000, 4, len(FILLER)), read(100_000, 4, len(FILLER))
        small, large = read(1, MIB, 1024), read(1, 8 * MIB, 1024)
        rows = [
            ["10,000 events", f"{few:.0f}"],
            ["100,000 events", f"{many:.0f}"],
            ["One event of 1 MiB, in writes of 1 KiB", f"{small:.0f}"],
            ["One event of 8 MiB, in writes of 1 KiB", f"{large:.0f}"],
            ["Refusing a reply that announces 1 GiB", refuse("64 MiB", "generate", b'"', repeat(FILLER), 1 << 30)],
            ["Refusing an endless reply, at 64 MiB", refuse("64 MiB", "generate", b'"', repeat(FILLER))],
            ["Refusing an endless event, at 16 MiB", refuse("16 MiB", "stream", b'data: "', repeat(FILLER))],
            ["Refusing JSON nested 1,000,000 deep", refuse("128", "generate", b"[" * 1_000_000, ())],
        ]
    bench.table(["`ai stream` or `ai generate`, whole process", "ms"], rows)
    bench.target("100,000 events", "linear time: at most 12x that of 10,000", f"{many / few:.1f}x", many <= 12 * few)
    bench.target(
        "An 8 MiB event", "linear time: at most 10x that of 1 MiB", f"{large / small:.1f}x", large <= 10 * small
    )

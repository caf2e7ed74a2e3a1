"""Long tool calls and large images take linear time, and memory in proportion to their size."""

import base64
import json
import os
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import wires
from bench import KEY, Bench, cpu_milliseconds, output, require
from provider import Provider, serving

MIB = 1 << 20
# The target for time counts on the last step being ten times the first.
FRAGMENTS = [10_000, 50_000, 100_000]
SIZES = [2 * MIB, 10 * MIB, 20 * MIB]
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
PARAMETERS = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}


@dataclass
class Cost:
    size: int
    milliseconds: float
    peak_bytes: float


@dataclass
class Caller:
    bench: Bench
    provider: Provider
    port: int

    def app(self, package: str) -> Path:
        app = self.bench.folder(f"loads-{package}")
        if not (app / "wireproof.toml").exists():
            connection = ["--package", package, "--host", f"http://127.0.0.1:{self.port}", "--key-env", "BENCH_KEY"]
            output([self.bench.binary, "init", *connection], app)
            tool = {"name": wires.TOOL, "description": "Saves a text.", "parameters": PARAMETERS}
            (app / "tools.json").write_text(json.dumps([tool]))
        return app

    def cost(self, app: Path, words: list[str], size: int, is_right: Callable[[Any], bool]) -> Cost:
        # A child of this process would start with its peak, so the small `time` goes between.
        command = ["time", "--format", "%M", "--output", "peak", self.bench.binary, "ai", *words, "--json"]
        times, peaks = [], []
        for _ in self.bench.rounds(5):
            self.provider.request = b""
            started = cpu_milliseconds()
            printed = output(command, app, os.environ | {"BENCH_KEY": KEY})
            times.append(cpu_milliseconds() - started)
            peaks.append(int((app / "peak").read_text()) * 1024)
            require(is_right(json.loads(printed.splitlines()[-1])), f"{app.name} went wrong at {size:,} bytes")
        return Cost(size, median(times), median(peaks))

    def call(self, wire: wires.CallWire, count: int) -> Cost:
        """A call whose text is `count` pieces of 5 bytes. They are numbered, so one out of place shows."""
        pieces = [f"{number:05x}"[-5:] for number in range(count)]
        reply = wire.reply(['{"text":"', *pieces, '"}'])
        self.provider.content_type, self.provider.chunks = wire.content_type, [reply]
        calls = [{"id": wires.CALL_ID, "name": wires.TOOL, "arguments": {"text": "".join(pieces)}}]

        def is_right(result: Any) -> bool:
            return bool(result["outcome"] == "tool_calls" and result["tool_calls"] == calls)

        return self.cost(self.app(wire.package), [wire.verb, "Hi", "--tools", "tools.json"], len(reply), is_right)

    def image(self, wire: wires.ImageWire, size: int) -> Cost:
        app, image = self.app(wire.package), PNG_SIGNATURE + random.Random(size).randbytes(size - len(PNG_SIGNATURE))
        (app / "image.png").write_bytes(image)
        self.provider.content_type, self.provider.chunks = "application/json", [wire.reply]
        sent = wire.prefix + base64.b64encode(image).decode()

        def is_right(result: Any) -> bool:
            return bool(result["text"] == wires.ANSWER and wire.image_in(json.loads(self.provider.request)) == sent)

        return self.cost(app, ["generate", "Hi", "--image", "image.png"], size, is_right)


def series(bench: Bench, work: str, run: Callable[[int], Cost], least: int, steps: list[int]) -> list[str]:
    usual, costs = run(least), [run(step) for step in steps]
    first, last = costs[0], costs[-1]
    growth, above = last.milliseconds / first.milliseconds, last.peak_bytes - usual.peak_bytes
    share = above / last.size
    bench.target(work, "linear time: at most 12x that of a tenth", f"{growth:.1f}x", growth <= 12)
    bench.target(work, "at most 5x its size in memory, above the usual", f"{share:.1f}x", share <= 5)
    times = [f"{cost.milliseconds:,.0f}" for cost in (usual, *costs)]
    return [work, *times, *(f"{count / MIB:.1f}" for count in (last.size, usual.peak_bytes, above))]


def measure(bench: Bench) -> None:
    memory = ["Size, MiB", "Usual peak, MiB", "Above it, MiB"]
    provider = Provider()
    with serving(provider) as port:
        caller = Caller(bench, provider, port)
        rows = [
            series(bench, f"Fragments, `{wire.package}`", partial(caller.call, wire), 1, FRAGMENTS)
            for wire in wires.STREAMS
        ]
        bench.table(["`ai stream`", "Trivial, CPU ms", *(f"{count:,}" for count in FRAGMENTS), *memory], rows)
        rows = [
            series(bench, f"An image, `{wire.package}`", partial(caller.image, wire), 100, SIZES)
            for wire in wires.IMAGES
        ]
        whole = partial(caller.call, wires.WHOLE)
        rows.append(series(bench, "A whole call, `openai`", whole, 1, [size // 5 for size in SIZES]))
        bench.table(["`ai generate`", "Trivial, CPU ms", *(f"{size // MIB} MiB" for size in SIZES), *memory], rows)

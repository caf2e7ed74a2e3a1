"""The main job as a whole process, beside the nearest langchain-tests and an empty Node.js program."""

import json
import os
import shlex
import time
from statistics import median

import install
import servers
from bench import ROOT, Bench, cpu_milliseconds, output, require

CHAT = ["invoke", "stream", "usage_metadata", "usage_metadata_streaming"]
TYPED = ["structured_output", "structured_output_optional_param"]
EMBEDDINGS = ["embed_query", "embed_documents"]
CAPABILITIES = ["ai", "tools", "media"]
JOKE = json.dumps({"setup": "Why do cats sleep?", "punchline": "They can."})


def langchain_milliseconds(bench: Bench) -> float:
    file = install.PINS / "langchain_subset.py"
    tests = [f"{file}::TestChat::test_{name}" for name in CHAT + TYPED]
    tests += [f"{file}::TestEmbeddings::test_{name}" for name in EMBEDDINGS]
    command = [install.langchain_python(), "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests]
    fixtures: list[dict[str, object]] = [
        {"match": {"responseFormat": "json_schema"}, "response": {"content": JOKE}},
        {"match": {"endpoint": "chat"}, "response": {"content": "Hello from the mock."}},
    ]
    with servers.running(servers.aimock(bench, fixtures), bench) as server:
        env = {"PATH": os.environ["PATH"], "MOCK_HOST": f"http://127.0.0.1:{server.port}/v1"}
        started = time.perf_counter()
        report = output(command, bench.work, env | {"LANGSMITH_TRACING": "false"})
        seconds = time.perf_counter() - started
    require("11 passed" in report, f"the langchain-tests subset isn't 11 passing tests:\n{report}")
    return seconds * 1000


def hyperfine(bench: Bench, commands: list[list[str]]) -> list[float]:
    """Median milliseconds. hyperfine stops if a command fails."""
    runs = ["--warmup", "5", "--runs", "20"]
    output(["hyperfine", "-N", *runs, "--export-json", "times.json", *map(shlex.join, commands)], bench.work)
    return [result["median"] * 1000 for result in json.loads((bench.work / "times.json").read_text())["results"]]


def rounds_a_second(bench: Bench, strict: list[str]) -> float:
    """The rounds that passed in a long run, over that whole process's time."""
    started = time.perf_counter()
    report = json.loads(output([*strict, "--rounds", "1000", "--json", "--quiet"], bench.work))
    seconds = time.perf_counter() - started
    require(report["conforms"], "the long run doesn't conform")
    played = [int(check["detail"].split()[0]) for check in report["checks"] if check["id"].endswith(".generated")]
    return sum(played) / seconds


def measure(bench: Bench) -> None:
    job = [bench.binary, "package", "conform", "openai", "ai", "--level"]
    commands = [[*job, "minimum"], [*job, "strict"], ["node", "-e", "0"]]
    # The first run warms the caches. Then in turns, so that a change in the machine's load falls on all alike.
    langchain_milliseconds(bench)
    rounds = [[langchain_milliseconds(bench), *hyperfine(bench, commands)] for _ in bench.rounds(9)]
    langchain, minimum, strict, node = map(median, zip(*rounds, strict=True))
    rate = median(rounds_a_second(bench, [*job, "strict"]) for _ in bench.rounds(3))
    bench.table(
        ["Whole process", "ms"],
        [
            ["`package conform openai ai --level minimum`", f"{minimum:.1f}"],
            ["the same at `strict`", f"{strict:.1f}"],
            ["`node -e 0`", f"{node:.1f}"],
            ["11 tests of langchain-tests, against aimock", f"{langchain:,.0f}"],
        ],
    )
    bench.table(["Generated rounds of `openai`", "A second"], [["All nine checks", f"{rate:,.0f}"]])
    share = minimum / node
    bench.target("`conform` at `minimum`", "under 0.5x the time of `node -e 0`", f"{share:.2f}x", share < 0.5)
    bench.target("`conform` at `strict`", "at most 3x `node -e 0`", f"{strict / node:.2f}x", strict <= 3 * node)


def measure_capabilities(bench: Bench) -> None:
    def milliseconds(package: str, capability: str) -> float:
        command = [bench.binary, "package", "conform", package, capability, "--level", "strict", "--json", "--quiet"]
        started = cpu_milliseconds()
        report = json.loads(output(command, bench.work))
        require(report["verified_level"] == "strict", f"{package} doesn't verify strict on {capability}")
        return cpu_milliseconds() - started

    def row(package: str) -> list[str]:
        fills = json.loads(output([bench.binary, "package", "show", package, "--json"], bench.work))["fills"]
        times = {name: median(milliseconds(package, name) for _ in bench.rounds(5)) for name in fills}
        return [f"`{package}`", *(f"{times[name]:,.0f}" if name in times else "" for name in CAPABILITIES)]

    packages = sorted(manifest.parent.name for manifest in ROOT.glob("packages/*/package.toml"))
    bench.table(["`conform` at `strict`, CPU ms", *(f"`{name}`" for name in CAPABILITIES)], map(row, packages))

"""`serve` beside the other mock servers, and replay from few and from many recordings."""

import json
import re
from statistics import median

import servers
from bench import Bench, output, require
from servers import PIECE, PIECES, Command, Server, post, request, running

EVENTS = 20
# A counter stands in for NUMBER, at the same width, so that no server sees a prompt twice.
NUMBER = "@" * 10
NEW_PROMPTS = """
local before, after, count = "", "", 0
function init(args)
  local headers = { ["content-type"] = "application/json", authorization = "Bearer unused" }
  before, after = wrk.format("POST", nil, headers, io.lines(args[1])()):match("^(.-)@+(.*)$")
end
function request()
  count = count + 1
  return before .. string.format("%010d", count) .. after
end
"""
# Every request is made ahead, so that wrk does the same work for 10 bodies as for 10,000.
IN_TURN = """
local requests, at = {}, 0
function init(args)
  local headers = { ["content-type"] = "application/json", authorization = "Bearer unused" }
  for body in io.lines(args[1]) do requests[#requests + 1] = wrk.format("POST", nil, headers, body) end
end
function request()
  at = at % #requests + 1
  return requests[at]
end
"""


def rate(bench: Bench, server: Server, script: str, bodies: list[str]) -> float:
    (bench.work / "load.lua").write_text(script)
    (bench.work / "bodies").write_text("\n".join(bodies))
    url = f"http://127.0.0.1:{server.port}{servers.PATH}"
    duration = "-d1s" if bench.quick else "-d5s"
    report = output(["wrk", "-t1", "-c32", duration, "-s", "load.lua", url, "--", "bodies"], bench.work)
    require("Non-2xx" not in report and "Socket errors" not in report, f"requests failed under load:\n{report}")
    return float(re.findall(r"Requests/sec:\s+([\d.]+)", report)[0])


def count_events(stream: str) -> int:
    return len(re.findall(r"^data:", stream, re.MULTILINE))


def measure_serve(bench: Bench) -> None:
    whole, streamed = request(f"question {NUMBER}"), request(f"question {NUMBER}", stream=True)
    ours = servers.scripted_wireproof(bench, PIECES)
    with running(ours, bench) as server:
        replies = {body: post(server.port, body) for body in (whole, streamed)}
    peers = {"wireproof": ours, "llmposter": servers.llmposter(bench), "aimock": servers.aimock(bench)}
    names = [*peers, "nginx"]

    def command(name: str, body: str) -> Command:
        return peers.get(name) or servers.nginx(bench, replies[body])

    rates: dict[tuple[str, str], list[float]] = {(name, body): [] for name in names for body in replies}
    memory = dict.fromkeys(names, 0.0)
    # In turns, so that a change in the machine's load falls on all alike.
    for _ in bench.rounds(3):
        for name, body in rates:
            with running(command(name, body), bench) as server:
                reply = post(server.port, body)
                if body != streamed:
                    require(PIECE * PIECES in reply, f"{name} gave another answer: {reply}")
                else:
                    require(count_events(reply) == EVENTS, f"{name} sent {count_events(reply)} events")
                rates[name, body].append(rate(bench, server, NEW_PROMPTS, [body]))
                memory[name] = max(memory[name], server.peak_memory())
    starts: dict[str, list[float]] = {name: [] for name in names}
    for _ in bench.rounds(31):
        for name in names:
            with running(command(name, whole), bench) as server:
                starts[name].append(server.seconds_to_answer * 1000)

    speed = {key: median(values) for key, values in rates.items()}
    start = {name: median(values) for name, values in starts.items()}
    bench.table(
        ["`serve`", *names],
        [
            ["Whole reply, requests/s", *(f"{speed[name, whole]:,.0f}" for name in names)],
            [f"{EVENTS}-event stream, requests/s", *(f"{speed[name, streamed]:,.0f}" for name in names)],
            ["Start to first answer, ms", *(f"{start[name]:.1f}" for name in names)],
            ["Peak memory under load, MiB", *(f"{memory[name]:.1f}" for name in names)],
        ],
    )
    wanted = [(whole, "nginx", 0.8), (whole, "llmposter", 1.5), (whole, "aimock", 10), (streamed, "aimock", 5)]
    for body, peer, least in wanted:
        ratio = speed["wireproof", body] / speed[peer, body]
        work = "`serve`, whole reply" if body == whole else "`serve`, stream"
        bench.target(work, f"at least {least}x {peer}", f"{ratio:.2f}x", ratio >= least)
    ratio = start["wireproof"] / start["llmposter"]
    bench.target("`serve`, start", "at most 1x llmposter's time", f"{ratio:.2f}x", ratio <= 1)
    bench.target("`serve`, memory", "under 20 MiB", f"{memory['wireproof']:.1f} MiB", memory["wireproof"] < 20)


def write_tape(bench: Bench, count: int, reply: str) -> list[str]:
    folder = bench.folder(f"tape-{count}")
    bodies = [request(f"question {number:05}") for number in range(count)]
    for number, body in enumerate(bodies):
        chunks = [{"text": reply.replace(PIECE, f"{number:05}", 1)}]
        recording = {
            "format": 1,
            "origin": "authored",
            "request": {"method": "POST", "path": "/chat/completions", "body": json.loads(body)},
            "response": {"status": 200, "headers": {"content-type": "application/json"}, "chunks": chunks},
        }
        (folder / f"{number:05}.json").write_text(json.dumps(recording))
    return bodies


def measure_replay(bench: Bench) -> None:
    with running(servers.scripted_wireproof(bench, PIECES), bench) as server:
        reply = post(server.port, request())
    tapes = {count: write_tape(bench, count, reply) for count in (10, 10_000)}
    runs: dict[int, list[tuple[float, float, float]]] = {count: [] for count in tapes}
    for _ in bench.rounds(3):
        for count, bodies in tapes.items():
            with running(servers.wireproof(bench, "--replay", f"tape-{count}"), bench, bodies[0]) as server:
                require(f"{count - 1:05}word" in post(server.port, bodies[-1]), "the wrong recording was replayed")
                per_second = rate(bench, server, IN_TURN, bodies)
                runs[count].append((per_second, server.seconds_to_answer, server.peak_memory()))
    found = {count: [median(column) for column in zip(*rows, strict=True)] for count, rows in runs.items()}
    bench.table(
        ["`serve --replay`, recordings", "Requests/s", "Start, ms", "Peak memory, MiB"],
        ([f"{count:,}", f"{row[0]:,.0f}", f"{row[1] * 1000:.0f}", f"{row[2]:.1f}"] for count, row in found.items()),
    )
    ratio = found[10_000][0] / found[10][0]
    bench.target("`serve --replay`, 10,000 recordings", "at least 0.8x the rate with 10", f"{ratio:.2f}x", ratio >= 0.8)

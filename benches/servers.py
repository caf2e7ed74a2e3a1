"""Starts each server on loopback, set up to give the same answer."""

import http.client
import json
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import install
from bench import Bench, family, mebibytes, require

PATH = "/v1/chat/completions"
HEADERS = {"content-type": "application/json", "authorization": "Bearer unused"}
PIECE = "word "
# With the opening and closing events and [DONE], each server's stream has about 20.
PIECES = 17

NGINX_FOLDERS = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))

Command = Callable[[int], list[str]]


def request(prompt: str = "hello", stream: bool = False) -> str:
    body = {"model": "gpt-5-mini", "messages": [{"role": "user", "content": prompt}]}
    return json.dumps(body | ({"stream": True} if stream else {}))


def post(port: int, body: str) -> str:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request("POST", PATH, body.encode(), HEADERS)
        response = connection.getresponse()
        text = response.read().decode()
    finally:
        connection.close()
    require(response.status == 200, f"a server answered {response.status}: {text}")
    return text


@dataclass
class Server:
    pid: int
    port: int
    seconds_to_answer: float

    def peak_memory(self) -> float:
        return sum(mebibytes(pid, "status", "VmHWM") for pid in family(self.pid))


@contextmanager
def running(command: Command, bench: Bench, first_request: str = request()) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    words, log = command(port), bench.work / "server.log"
    with log.open("w") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(words, cwd=bench.work, stdout=subprocess.DEVNULL, stderr=errors)
    try:
        while not is_listening(port):
            if process.poll() is not None or time.perf_counter() - started > 60:
                require(False, f"{words[0]} didn't start:\n{log.read_text()}")
            time.sleep(0.0001)
        post(port, first_request)
        yield Server(process.pid, port, time.perf_counter() - started)
    finally:
        process.terminate()
        process.wait()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wireproof(bench: Bench, *options: str) -> Command:
    return lambda port: [bench.binary, "serve", "openai", "--port", str(port), *options]


def scripted_wireproof(bench: Bench, pieces: int) -> Command:
    return wireproof(bench, "--reply", json.dumps({"pieces": [PIECE] * pieces}))


def aimock(bench: Bench, fixtures: list[dict[str, object]] | None = None) -> Command:
    file, program = bench.work / "aimock.json", install.aimock()
    file.write_text(json.dumps({"fixtures": fixtures or [{"match": {}, "response": {"content": PIECE * PIECES}}]}))
    options = ["--fixtures", str(file), "--chunk-size", str(len(PIECE)), "--log-level", "silent"]
    return lambda port: ["node", program, "--host", "127.0.0.1", "--port", str(port), *options]


def llmposter(bench: Bench) -> Command:
    file, program = bench.work / "llmposter.yaml", install.llmposter()
    fixture = {"response": {"content": PIECE * PIECES}, "streaming": {"latency": 0, "chunk_size": len(PIECE)}}
    file.write_text(json.dumps({"fixtures": [fixture]}))
    return lambda port: [program, "--fixtures", str(file), "--bind", "127.0.0.1", "--port", str(port)]


def nginx(bench: Bench, reply: str) -> Command:
    """One worker that sends fixed bytes in one write: the most that a server can do."""
    folder = bench.folder("nginx")
    answer = f"return 200 {json.dumps(reply)};"
    # A longer string would overflow the parser's buffer.
    if len(answer) > 4000:
        parts = {f"$part{start}": reply[start : start + 2000] for start in range(0, len(reply), 2000)}
        answer = "".join(f"set {name} {json.dumps(part)};" for name, part in parts.items())
        answer += f'return 200 "{"".join(parts)}";'

    def command(port: int) -> list[str]:
        Path(folder, "nginx.conf").write_text(f"""
            daemon off; worker_processes 1; pid nginx.pid; events {{}}
            http {{
                access_log off; keepalive_requests 100000000; default_type application/json; {NGINX_FOLDERS}
                server {{ listen 127.0.0.1:{port}; {answer} }}
            }}""")
        return ["nginx", "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]

    return command

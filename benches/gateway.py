"""What a default run through a gateway adds to that gateway's own time, with nginx as a plain pass-through."""

import json
import socket
import subprocess
import time
from pathlib import Path
from statistics import median

from bench import Bench, output, require
from servers import NGINX_FOLDERS, is_listening

CAPABILITIES = ["ai", "tools", "media"]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def nginx(bench: Bench, port: int, upstream: int) -> list[str]:
    folder = bench.folder("gateway")
    Path(folder, "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off; client_max_body_size 16m; client_body_buffer_size 16m; {NGINX_FOLDERS}
            upstream fake {{ server 127.0.0.1:{upstream}; keepalive 2; }}
            server {{
                listen 127.0.0.1:{port};
                location / {{
                    proxy_pass http://fake; proxy_http_version 1.1; proxy_buffering off;
                    proxy_set_header connection ""; proxy_set_header authorization "Bearer its-own-key";
                }}
            }}
        }}""")
    return ["nginx", "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]


def cpu_milliseconds_of(pid: int) -> float:
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e6


def measure(bench: Bench) -> None:
    port, upstream = free_port(), free_port()
    gateway = subprocess.Popen(nginx(bench, port, upstream), stderr=subprocess.DEVNULL)

    def once(capability: str) -> tuple[float, float]:
        command = [bench.binary, "endpoint", "conform", "openai", capability, "--host", f"http://127.0.0.1:{port}/v1"]
        command += ["--model", "m", "--embedding-model", "e", "--upstream", "openai", "--upstream-port", str(upstream)]
        own, started = cpu_milliseconds_of(gateway.pid), time.perf_counter()
        report = json.loads(output([*command, "--json", "--quiet"], bench.work))
        whole = (time.perf_counter() - started) * 1000
        require(report["verified_level"] == "strict", f"a pass-through doesn't verify strict on {capability}")
        return whole, cpu_milliseconds_of(gateway.pid) - own

    try:
        while not is_listening(port):
            require(gateway.poll() is None, "nginx didn't start")
            time.sleep(0.01)
        times = {name: [once(name) for _ in bench.rounds(9)] for name in CAPABILITIES}
    finally:
        gateway.terminate()
        gateway.wait()
    rows = []
    for name, runs in times.items():
        whole, own = map(median, zip(*runs, strict=True))
        rows.append([f"`{name}`", f"{whole:,.0f}", f"{own:,.0f}", f"{whole - own:,.0f}"])
        bench.target(f"`{name}` through a gateway", "adds under 1,000 ms", f"{whole - own:,.0f} ms", whole - own < 1000)
    bench.table(["Through nginx, ms", "Whole process", "nginx's CPU time", "Added"], rows)

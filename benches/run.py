#!/usr/bin/env python3
"""Measures wireproof beside its peers, on loopback, and prints the tables of docs/performance.md.

Needs Linux, Rust, Python 3.11, Node.js 20 with npm, and Debian's wrk, nginx, hyperfine and time. The pinned peers are
installed once into ~/.cache/wireproof/peers. Only ratios from one run on a quiet machine mean anything.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import agent
import conform
import gateway
import listing
import loads
import reading
import serving
from bench import ROOT, Bench


def measure_serve(bench: Bench) -> None:
    serving.measure_serve(bench)
    agent.measure(bench)


PARTS: dict[str, Callable[[Bench], None]] = {
    "conform": conform.measure,
    "serve": measure_serve,
    "replay": serving.measure_replay,
    "registry": listing.measure,
    "reading": reading.measure,
    "loads": loads.measure,
    "capabilities": conform.measure_capabilities,
    "gateway": gateway.measure,
}
NEEDS = {
    "conform": ["hyperfine", "node", "npm"],
    "serve": ["wrk", "nginx", "node", "npm", "cargo"],
    "replay": ["wrk"],
    "loads": ["time"],
    "gateway": ["nginx"],
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--binary", type=Path, help="measure this wireproof, and build none")
    parser.add_argument("--quick", action="store_true", help="one short round: shows that all runs, proves nothing")
    parser.add_argument("--check", action="store_true", help="exit 1 if a target is missed")
    args = parser.parse_args()
    args.parts = args.parts or list(PARTS)
    if unknown := [part for part in args.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]}")
    return args


def dist_binary() -> Path:
    subprocess.run(["cargo", "build", "--profile", "dist", "--locked", "--bin", "wireproof"], cwd=ROOT, check=True)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "dist/wireproof"


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), "")
    cores = len(os.sched_getaffinity(0))
    return f"{cores} cores, {model or platform.machine()}, Linux {platform.release()}, load {os.getloadavg()[0]:.2f}"


def main() -> int:
    args = arguments()
    if platform.system() != "Linux":
        sys.exit("The benchmarks read /proc, so they need Linux.")
    os.environ["PATH"] += os.pathsep + "/usr/sbin"
    needed = {program for part in args.parts for program in NEEDS.get(part, [])}
    if missing := sorted(program for program in needed if not shutil.which(program)):
        sys.exit(f"Install these first: {', '.join(missing)}")
    binary = args.binary.resolve() if args.binary else dist_binary()
    print(machine())
    with tempfile.TemporaryDirectory(prefix="wireproof-bench-") as work:
        bench = Bench(str(binary), Path(work), args.quick)
        for part in args.parts:
            PARTS[part](bench)
    if bench.targets:
        rows = [[work, target, found, "yes" if met else "**no**"] for work, target, found, met in bench.targets]
        bench.table(["Work", "Target", "Measured", "Met"], rows)
    return int(args.check and not all(met for *_, met in bench.targets))


if __name__ == "__main__":
    sys.exit(main())

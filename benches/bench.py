"""What every measurement shares."""

import resource
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Made up, but random, since no answer is searched for a dummy.
KEY = "7Qx2Lm0Zr8Tb61Wd4f9Xq2Hn5Vc3Kp8Ys1Ge6Ua0Jd4Rw9Bt"


@dataclass
class Bench:
    binary: str
    work: Path
    quick: bool
    targets: list[tuple[str, str, str, bool]] = field(default_factory=list)

    def rounds(self, full: int) -> range:
        return range(1 if self.quick else full)

    def folder(self, name: str) -> Path:
        (self.work / name).mkdir(parents=True, exist_ok=True)
        return self.work / name

    def target(self, work: str, target: str, found: str, met: bool) -> None:
        self.targets.append((work, target, found, met))

    @staticmethod
    def table(heading: list[str], rows: Iterable[list[str]]) -> None:
        lines = ["| " + " | ".join(row) + " |" for row in (heading, *rows)]
        print("", lines[0], "|" + "---|" * len(heading), *lines[1:], sep="\n", flush=True)


def require(condition: object, failure: str) -> None:
    """A figure for work that went wrong would be worthless."""
    if not condition:
        sys.exit(f"bench: {failure}")


def output(command: list[str], cwd: Path, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    require(done.returncode == 0, f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def cpu_milliseconds() -> float:
    """The time that all finished children have run for. Other work on the machine changes it little."""
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (used.ru_utime + used.ru_stime) * 1000


def mebibytes(pid: int, file: str, name: str) -> float:
    """A line of /proc/PID/FILE, or 0 once the process has gone."""
    with suppress(OSError):
        for line in Path(f"/proc/{pid}/{file}").read_text().splitlines():
            if line.startswith(f"{name}:"):
                return int(line.split()[1]) / 1024
    return 0


def family(pid: int) -> list[int]:
    """A process and its children."""
    members = [pid]
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(status.read_text().rpartition(")")[2].split()[1]) == pid:
                members.append(int(status.parent.name))
    return members

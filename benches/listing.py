"""`registry build` on 100 and on 1,000 packages, with every capability at `strict`."""

import json
import re
import shutil
import subprocess
import time

from bench import ROOT, Bench, family, mebibytes, require


def lay_out(bench: Bench, count: int) -> str:
    """The bundled packages in turn, each under a name, and so a digest, of its own."""
    folder, bundled = bench.folder(f"registry-{count}"), sorted((ROOT / "packages").iterdir())
    for number in range(count):
        manifest = shutil.copytree(bundled[number % len(bundled)], folder / f"package-{number:04}") / "package.toml"
        manifest.write_text(re.sub(r'(?m)^name = ".*"', f'name = "Package{number}"', manifest.read_text(), count=1))
        # A message's state names the package that read it, and any other would ignore it.
        for recording in manifest.parent.glob("recordings/tools/*.json"):
            recording.write_text(re.sub(r'"package": "\w+"', f'"package": "Package{number}"', recording.read_text()))
    return folder.name


def build(bench: Bench, count: int) -> tuple[float, float]:
    """Seconds, and the peak of the memory that the command and its workers hold together."""
    command = [
        bench.binary,
        "registry",
        "build",
        lay_out(bench, count),
        "--out",
        f"site-{count}",
        "--require",
        "strict",
    ]
    peak, started = 0.0, time.perf_counter()
    with subprocess.Popen([*command, "--quiet"], cwd=bench.work, stdout=subprocess.DEVNULL) as process:
        while process.returncode is None:
            peak = max(peak, sum(mebibytes(pid, "smaps_rollup", "Pss") for pid in family(process.pid)))
            try:
                process.wait(timeout=0.1)
            except subprocess.TimeoutExpired:
                continue
    seconds = time.perf_counter() - started
    require(process.returncode == 0, "a package didn't verify strict")
    index = json.loads((bench.work / f"site-{count}/index.json").read_text())
    require(len({entry["digest"] for entry in index["packages"]}) == count, "the index lacks packages")
    return seconds, peak


def measure(bench: Bench) -> None:
    few, many = (10, 100) if bench.quick else (100, 1000)
    (short, small), (long, large) = build(bench, few), build(bench, many)
    bench.table(
        ["`registry build`, packages", "Seconds", "Peak memory of all its processes, MiB"],
        [[f"{few:,}", f"{short:.1f}", f"{small:.0f}"], [f"{many:,}", f"{long:.1f}", f"{large:.0f}"]],
    )
    work = f"`registry build`, {many:,} packages"
    bench.target(work, "under 180 s", f"{long:.1f} s", long < 180)
    bench.target(work, f"linear time: at most 12x that of {few}", f"{long / short:.1f}x", long <= 12 * short)
    bench.target(work, f"flat memory: at most 1.25x that of {few}", f"{large / small:.2f}x", large <= 1.25 * small)

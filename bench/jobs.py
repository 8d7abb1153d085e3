"""Whole jobs in CPU time on one thread, beside the last release. Run it by ./run jobs."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 2

# Each job's arguments, and how many times as fast as the release it should be.
JOBS = {
    "island --size 1009 --export unreal": 3,
    "island --size 4096": 1.3,
    "endless --size 256 --window 0,0,64,64": 4,
    "atlas": 2,
    "planet": 2,
    "caves": 3,
    "forest": 3,
    "../../shared/cases/worlds/slow_trees_after_thermal.toml --size 2032": 10,
}

# A first run, and a second that changes little.
RERUNS = [
    ("atlas", "atlas --set map_style=engraved"),
    ("island --size 1009 --export unreal", "island --size 1009 --export unity"),
    ("island --size 1009 --export unreal", "island --size 1009 --export godot"),
]

# A job of the release that takes longer than this is timed once.
LONG_SECONDS = 30


def measure(
    program: str, job: str, threads: int, folder: Path, *, is_cold: bool = True
) -> tuple[float, float, float]:
    """Its seconds of CPU time, on the clock, and in its timings."""
    out, timings = folder / "out", folder / "timings.json"
    shutil.rmtree(out, ignore_errors=True)
    if is_cold:
        shutil.rmtree(folder / "cache", ignore_errors=True)
    os.environ["LANDWRIGHT_CACHE"] = str(folder / "cache")
    timings.unlink(missing_ok=True)
    flags = ["--threads", str(threads), "--out", str(out), "--timings", str(timings)]
    before, start = os.times(), time.perf_counter()
    subprocess.run([program, "generate", *job.split(), *flags], check=True, capture_output=True)
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return cpu, time.perf_counter() - start, sum(json.loads(timings.read_text()).values())


def main(ours: str, release: str) -> None:
    print("| Job | Now | 0.1 | Times as fast | Target | Two threads | In `--timings` |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for job, target in JOBS.items():
            if job.startswith("..") and not Path(job.split()[0]).exists():
                continue
            runs = [(ours, 1), (release, 1), (ours, 2)]
            turns: list[list[tuple[float, float, float]]] = []
            while len(turns) < ROUNDS and not (turns and turns[0][1][0] > LONG_SECONDS):
                turns.append(
                    [measure(program, job, threads, Path(folder)) for program, threads in runs]
                )
            one, old, two = map(min, zip(*turns, strict=True))
            print(
                f"| `{job}` | {one[0]:.2f} s | {old[0]:.2f} s | {old[0] / one[0]:.2f} | {target} "
                f"| {one[1] / two[1]:.2f} | {two[2] / two[0]:.0%} |",
                flush=True,
            )
        for first, second in RERUNS:
            cold = measure(ours, first, 1, Path(folder))[0]
            warm = measure(ours, second, 1, Path(folder), is_cold=False)[0]
            print(
                f"`{second}` takes {warm:.2f} s, which is {warm / cold:.2f} of `{first}` before it"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])

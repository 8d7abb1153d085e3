"""An 8192² world on a real scheduler with two worker processes."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil
import pytest
import zarr

from program import Program
from world import Raster

SIZE = 8192


@dataclass(frozen=True)
class Cluster:
    address: str
    scheduler: psutil.Process
    workers: list[psutil.Process]

    def cpu_seconds(self) -> float:
        return float(sum(sum(own.cpu_times()[:2]) for own in (self.scheduler, *self.workers)))


def peak_bytes(process: psutil.Process) -> int:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return 1024 * int(status.split("VmHWM:")[1].split()[0])


@pytest.fixture(scope="module")
def alone(landwright: Program) -> tuple[np.ndarray, float]:
    """The heights of one process, and its CPU time."""
    before = sum(os.times()[2:4])
    flags = ("--size", SIZE, "--only", "height", "--set", "formats.height=tif")
    folder = landwright.generate("mountains", *flags)
    seconds = sum(os.times()[2:4]) - before
    return Raster(folder / "height.tif").values.astype(np.float32), seconds


@pytest.fixture
def cluster(installed: Path, tmp_path: Path) -> Iterator[Cluster]:
    file = tmp_path / "scheduler.json"
    common = ["--scheduler-file", str(file), "--host", "127.0.0.1", "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0", "--preload", "landwright.cluster"]
    roles = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    started = [psutil.Popen([installed / "dask", *role, *common], cwd=tmp_path) for role in roles]
    try:
        wait = f"import distributed as d; d.Client(scheduler_file='{file}').wait_for_workers(2)"
        subprocess.run([installed / "python", "-c", wait], check=True, timeout=120)
        yield Cluster(json.loads(file.read_text())["address"], started[0], started[1:])
    finally:
        for process in started:
            if process.poll() is None:
                process.kill()
            process.wait()


def start_build(installed: Path, cluster: Cluster, out: Path) -> subprocess.Popen[bytes]:
    """It prints its own CPU time, without that of its imports."""
    script = f"""import time
from landwright import World, cluster
start = time.process_time()
cluster.build(World("mountains"), "{out}", size={SIZE}, scheduler="{cluster.address}")
print(time.process_time() - start)"""
    return subprocess.Popen([installed / "python", "-c", script], stdout=subprocess.PIPE)


def heights(out: Path) -> np.ndarray:
    return np.asarray(zarr.open_array(out / "height", mode="r"))


def test_it_is_the_same_at_little_more_cost_and_no_worker_holds_it(
    installed: Path, alone: tuple[np.ndarray, float], cluster: Cluster, tmp_path: Path
) -> None:
    idle, before = min(map(peak_bytes, cluster.workers)), cluster.cpu_seconds()
    client = float(start_build(installed, cluster, tmp_path / "out").communicate()[0])
    seconds, peak = cluster.cpu_seconds() - before + client, max(map(peak_bytes, cluster.workers))
    stored = sum(path.stat().st_size for path in (tmp_path / "out").rglob("*"))
    print(f"{seconds:.1f} s of CPU, for {alone[1]:.1f} s alone; {stored / SIZE**2:.2f} B a sample")
    print(f"a worker grows from {idle >> 20} to {peak >> 20} MiB")
    assert np.array_equal(heights(tmp_path / "out"), alone[0])
    assert seconds <= 1.3 * alone[1]
    assert peak - idle < alone[0].nbytes


def test_it_is_the_same_when_a_worker_is_killed_midway(
    installed: Path, alone: tuple[np.ndarray, float], cluster: Cluster, tmp_path: Path
) -> None:
    build = start_build(installed, cluster, tmp_path / "out")
    while len(list(tmp_path.glob("out/height/c/*/*"))) < 24:
        assert build.poll() is None
        time.sleep(0.05)
    cluster.workers[0].kill()
    assert build.poll() is None
    build.communicate()
    assert build.returncode == 0
    assert np.array_equal(heights(tmp_path / "out"), alone[0])
    assert not list(tmp_path.rglob("*.partial"))

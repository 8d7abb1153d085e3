"""A build of 16384² samples: its memory, and a kill."""

import hashlib
import os
import subprocess
import time
from pathlib import Path

from program import Program


def start(landwright: Program, folder: Path) -> subprocess.Popen[bytes]:
    flags = ["--size", "16384", "--only", "height", "--out", str(folder)]
    return subprocess.Popen(
        [landwright.path, "generate", "mountains", *flags], stdout=subprocess.PIPE
    )


def hashes(folder: Path) -> dict[str, str]:
    def of(path: Path) -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    return {path.name: of(path) for path in folder.iterdir()}


def test_it_streams_in_flat_memory_and_resumes(landwright: Program, tmp_path: Path) -> None:
    began, build = time.monotonic(), start(landwright, tmp_path / "whole")
    _, status, usage = os.wait4(build.pid, 0)
    seconds = time.monotonic() - began
    print(f"{seconds:.1f} s, peaking at {usage.ru_maxrss / 1024:.0f} MiB")
    assert status == 0
    assert usage.ru_maxrss * 1024 < 1.5e9

    killed = start(landwright, tmp_path / "killed")
    time.sleep(seconds / 2)
    killed.kill()
    assert killed.wait() != 0
    summary, _ = start(landwright, tmp_path / "killed").communicate()
    print(summary.decode())
    assert b"esumed" in summary
    assert hashes(tmp_path / "killed") == hashes(tmp_path / "whole")

"""Runs the program under check."""

import os
import resource
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest


@dataclass(frozen=True)
class Run:
    status: int
    message: str
    wall_s: float
    cpu_s: float
    peak_bytes: int


@dataclass(frozen=True)
class Program:
    path: Path
    folders: pytest.TempPathFactory

    def command(self, *arguments: object) -> list[str]:
        return [str(word) for word in (self.path, *arguments)]

    def run(self, *arguments: object) -> str:
        """What it prints. It must succeed."""
        command = self.command(*arguments)
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def measure(self, *arguments: object, cap_bytes: int = resource.RLIM_INFINITY) -> Run:
        """A run on two threads, since the allocator reserves addresses for each."""
        began = time.monotonic()
        with subprocess.Popen(
            self.command(*arguments),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"RAYON_NUM_THREADS": "2"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap_bytes, cap_bytes)),
        ) as process:
            assert process.stderr
            message = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        cpu_s, wall_s = usage.ru_utime + usage.ru_stime, time.monotonic() - began
        return Run(process.returncode, message, wall_s, cpu_s, 1024 * usage.ru_maxrss)

    def generate(self, *arguments: object) -> Path:
        """Build into a new temporary folder, and return that."""
        folder = self.folders.mktemp("out")
        self.run("generate", *arguments, "--out", folder)
        return folder

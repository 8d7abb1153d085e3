"""Runs the program under check."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest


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

    def generate(self, *arguments: object) -> Path:
        """Build into a new temporary folder, and return that."""
        folder = self.folders.mktemp("out")
        self.run("generate", *arguments, "--out", folder)
        return folder

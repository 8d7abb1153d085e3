"""Fails if a crate or an npm package that we ship has a licence that users could not pass on."""

import json
import subprocess
import sys
from pathlib import Path

from license_expression import Licensing

ALLOWED = {"0BSD", "Apache-2.0", "Apache-2.0 WITH LLVM-exception", "BSD-2-Clause", "BSD-3-Clause"}
ALLOWED |= {"BSL-1.0", "CC0-1.0", "ISC", "MIT", "Unicode-3.0", "Unlicense", "Zlib"}
# Our own fonts and word lists, which the README credits.
ALLOWED |= {"OFL-1.1", "CC-BY-4.0"}


def is_allowed(expression: str) -> bool:
    licensing = Licensing()
    parsed = licensing.parse(expression.replace("/", " OR "))
    if parsed is None:
        return False
    return bool(parsed(**{name: name in ALLOWED for name in parsed.objects}))


def shipped() -> dict[str, str]:
    tree = "cargo tree --locked --workspace --all-features --edges normal --prefix none --format"
    lines = subprocess.check_output([*tree.split(), "{p}|{l}|"], text=True).splitlines()
    packages = json.loads(Path("editor/page/package-lock.json").read_text())["packages"]
    return {line.split("|")[0]: line.split("|")[1] for line in lines if line} | {
        name: facts.get("license", "")
        for name, facts in packages.items()
        if name and not facts.get("dev")
    }


if __name__ == "__main__":
    refused = [f"{name}: `{its}`" for name, its in shipped().items() if not is_allowed(its)]
    sys.exit("\n".join(refused) or None)

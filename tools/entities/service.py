"""Calls the Go program in this folder, so that training sees what the service sees."""

from __future__ import annotations

import gzip
import json
import lzma
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def ask(work: Path, command: str, texts: Iterable[str]) -> list[Any]:
    """Return the program's answer for each text."""
    lines = "".join(json.dumps(text) + "\n" for text in texts)
    done = subprocess.run(
        [work.resolve() / "entities", command],
        input=lines.encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def read_lines(path: Path) -> list[Any]:
    """Read JSON Lines from a .gz or .xz file."""
    opener = gzip.decompress if path.suffix == ".gz" else lzma.decompress
    return [json.loads(line) for line in opener(path.read_bytes()).splitlines()]


def write_lines(path: Path, records: Iterable[Any]) -> None:
    """Write JSON Lines to an .xz file."""
    lines = (
        json.dumps(r, ensure_ascii=False, separators=(",", ":")) + "\n" for r in records
    )
    path.write_bytes(lzma.compress("".join(lines).encode(), preset=4))

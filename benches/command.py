"""Runs the `effuse` that a benchmark's first argument names, or else the release build."""

import json
import subprocess
import sys
from pathlib import Path

EFFUSE = sys.argv[1] if len(sys.argv) > 1 else "target/release/effuse"


def effuse(*arguments) -> str:
    return subprocess.run([EFFUSE, *arguments], capture_output=True, text=True, check=True).stdout


def report(*arguments):
    return json.loads(effuse(*arguments, "--json"))


def milliseconds(graph: Path, *flags: str) -> float:
    """The time of one frame at 1080p."""
    return report("bench", graph, "--size", "1920x1080", "--frames", "4", *flags)["ms_per_frame"]

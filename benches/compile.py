#!/usr/bin/env python3
"""Times the compiler on a random graph of maths nodes, at three sizes. Usage: compile.py [EFFUSE]."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from command import EFFUSE

KINDS = [("add", "ab"), ("multiply", "ab"), ("sin", "x"), ("mix", "abt"), ("fract", "x")]
REACH = 20


def random_graph(count: int) -> str:
    """Each node reads the one before it, so that none is dead, and others within `REACH`."""
    seed = 1

    def pick(choices: list):
        nonlocal seed
        seed = (seed * 1664525 + 1013904223) % 2**32
        return choices[(seed >> 16) % len(choices)]

    nodes, newest_first = {"uv": {"type": "uv"}, "time": {"type": "time"}}, ["@time", "@uv.y", "@uv.x"]
    for index in range(count):
        kind, (first, *others) = pick(KINDS)
        nodes[f"n{index}"] = {"type": kind, first: newest_first[0], **{name: pick(newest_first) for name in others}}
        newest_first = [f"@n{index}", *newest_first][:REACH]
    return json.dumps({"effuse": 1, "nodes": nodes, "output": newest_first[0]})


def compile_once(graph: Path) -> tuple[float, float, float]:
    """`compile_ms`, and the whole process's milliseconds and peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen([EFFUSE, "compile", graph, "--json"], stdout=subprocess.PIPE)
    report = process.stdout.read()
    usage = os.wait4(process.pid, 0)[2]
    elapsed = time.perf_counter() - started
    return json.loads(report)["compile_ms"], elapsed * 1000, usage.ru_maxrss / 1000


with tempfile.TemporaryDirectory() as folder:
    graph = Path(folder, "random.json")
    for count in (1_000, 10_000, 100_000):
        graph.write_text(random_graph(count))
        medians = map(statistics.median, zip(*(compile_once(graph) for _ in range(21))))
        print(f"{count:7} nodes", "compile_ms {:7.2f}   process {:7.1f} ms {:5.0f} MB".format(*medians))

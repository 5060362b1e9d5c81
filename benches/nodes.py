#!/usr/bin/env python3
"""Times each node's example at 1080p, and lists them from the slowest. Usage: nodes.py [EFFUSE]."""

import statistics
import tempfile
from pathlib import Path

from command import effuse, milliseconds, report

times = {}
with tempfile.TemporaryDirectory() as folder:
    graph = Path(folder, "example.json")
    for node in report("nodes"):
        graph.write_text(effuse("nodes", node["name"], "--example"))
        times[node["name"]] = milliseconds(graph)
for name in sorted(times, key=times.get, reverse=True):
    print(f"{name:26} {times[name]:8.2f} ms")
print(f"{'median':26} {statistics.median(times.values()):8.2f} ms")

#!/usr/bin/env python3
"""For each shipped graph at 1080p, how many times longer a frame takes without each transform that changes its plan.

Usage: transforms.py [EFFUSE], from the project's root.
"""

from pathlib import Path

from command import milliseconds, report

TRANSFORMS = "phases slopes recompute reuse arithmetic halves tiles stills cells lines".split()
WAYS = {**{name: ["--without", name] for name in TRANSFORMS}, "all": ["--no-optimize"]}


def plan(graph: Path, *flags: str) -> list:
    return report("compile", graph, "--software", *flags)["passes"]


for graph in sorted(Path("graphs").glob("*.json")):
    usual_plan = plan(graph)
    ways = {"": [], **{name: flags for name, flags in WAYS.items() if plan(graph, *flags) != usual_plan}}
    # The ways take turns, so that a busy moment does not fall on one alone.
    rounds = [[milliseconds(graph, *flags) for flags in ways.values()] for _ in range(3)]
    times = dict(zip(ways, map(min, zip(*rounds))))
    usual = times.pop("")
    print(f"{graph.stem:19} {usual:7.2f} ms ", *(f" {name} {it / usual:.2f}" for name, it in times.items()), flush=True)

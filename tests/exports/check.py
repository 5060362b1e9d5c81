#!/usr/bin/env python3
"""Draws exports in real engines, and compares them with `effuse render`. docs/export.md says what it needs."""

import argparse
import contextlib
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import godot
import opengl
from browser import Browser
from cases import HERE, ROOT, Refused, find_cases, weighed

# In levels of 255. A pixel is off when any channel is further away than FAR.
FAR, MOST_OFF, MOST_MEAN = 8, 0.01, 1.0
# Mixing in the other space moves edges. A wrong conversion would move every middle tone by some fifty levels.
MOST_MEAN_IN_OTHER_SPACE = 5.0
CHECKS = "web three shadertoy godot godot-compatibility godot-hdr unity-gamma unity-linear wgsl passes".split()


def mixes_otherwise(case, check):
    """Whether the engine itself blends in a colour space that is not the graph's."""
    if check.startswith("godot"):
        return case.is_linear != (check != "godot-compatibility") and "ALPHA = " in case.export("godot").read_text()
    return False


def judge(case, check, draw):
    """A cell of the table, and whether it passes. Pixels that `draw` leaves as NaN are not compared."""
    try:
        picture = draw(case)
    except Refused:
        return "-", True
    except RuntimeError as error:
        print(f"{case.name}, {check}: {error}", file=sys.stderr)
        return "ERROR", False
    if picture is None:
        return "compiles", True
    Image.fromarray(np.nan_to_num(picture).round().astype(np.uint8)).save(case.folder / f"{check}.png")
    apart = np.abs(picture - weighed(case.reference))[~np.isnan(picture[..., 0])]
    if apart.size == 0:
        return "EMPTY", False
    mean, off = apart[:, :3].mean(), (apart.max(axis=1) > FAR).mean()
    if mean <= MOST_MEAN and off <= MOST_OFF:
        return f"{mean:.2f} / {off:.1%}", True
    is_explained = mean <= MOST_MEAN_IN_OTHER_SPACE and mixes_otherwise(case, check)
    return f"{mean:.2f} / {off:.1%} {'(other space)' if is_explained else 'FAILS'}", is_explained


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="*", default=["shipped", "awkward"], help="shipped, awkward, nodes, or files")
    parser.add_argument("--only", nargs="+", choices=CHECKS, default=CHECKS, help="the checks to run")
    parser.add_argument("--effuse", default=ROOT / "target/debug/effuse", help="the command")
    parser.add_argument("--three", type=Path, default=HERE / "node_modules/three", help="the npm package")
    parser.add_argument("--chromium", default="chromium")
    parser.add_argument("--godot", default="godot")
    parser.add_argument("--size", type=lambda text: [int(side) for side in text.split("x")], default="256x144")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the exports and the pictures")
    options = parser.parse_args()

    with contextlib.ExitStack() as stack:
        folder = (options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))).resolve()
        cases = find_cases(options.graphs, options.effuse, options.size, folder)
        browser = stack.enter_context(Browser(options.chromium, options.three, folder))
        draws = {
            "web": browser.web,
            "three": browser.three,
            "shadertoy": opengl.shadertoy,
            "godot": godot.Godot(options.godot, "forward_plus", cases, browser.staging).draw,
            "godot-compatibility": godot.Godot(options.godot, "gl_compatibility", cases, browser.staging).draw,
            "godot-hdr": godot.Godot(options.godot, "forward_plus", cases, browser.staging, is_hdr=True).draw,
            "unity-gamma": lambda case: opengl.unity(case, is_linear=False),
            "unity-linear": lambda case: opengl.unity(case, is_linear=True),
            "wgsl": browser.wgsl,
            "passes": browser.passes,
        }
        print(f"| Graph | {' | '.join(options.only)} |\n{'|---' * (1 + len(options.only))}|")
        failures = 0
        for case in cases:
            cells, verdicts = zip(*(judge(case, check, draws[check]) for check in options.only))
            print(f"| {case.name} | {' | '.join(cells)} |", flush=True)
            failures += verdicts.count(False)
    sys.exit(f"{failures} checks failed" if failures else 0)


if __name__ == "__main__":
    main()

"""Godot's own compiler and renderers. It starts slowly, so one run draws every case."""

import json
from functools import cached_property

import numpy as np
from PIL import Image

from cases import HERE, Refused, run


class Godot:
    def __init__(self, program, renderer, cases, staging, is_hdr=False):
        self.program, self.renderer, self.cases, self.staging = program, renderer, cases, staging
        # The settings that are not the default: HDR 2D, and textures with mips.
        self.is_hdr = is_hdr
        # Forward+ crashes lavapipe 22 when it multisamples.
        self.can_multisample = renderer != "forward_plus"

    def picture(self, case):
        return case.folder / f"{self.renderer}{'-hdr' if self.is_hdr else ''}.png"

    @cached_property
    def logs(self):
        """What Godot printed for each case that could be exported."""
        jobs = []
        for case in self.cases:
            try:
                text = case.export("godot").read_text()
            except Refused:
                continue
            pictures = {call: str(path) for call, path in case.pictures(text)}
            job = {"name": case.folder.name, "code": text, "size": case.size, "time": case.time, "pictures": pictures}
            job["scene"] = self.staging(case) if "\nshader_type spatial;" in text else None
            job["multisample"] = case.is_multisampled and self.can_multisample
            jobs.append({**job, "hdr": self.is_hdr, "picture": str(self.picture(case))})
        project = self.cases[0].folder.parent
        (project / "project.godot").write_text("config_version=5\n")
        (project / "jobs.json").write_text(json.dumps(jobs))
        (project / "draw.gd").write_text((HERE / "draw.gd").read_text())
        flags = ["--rendering-method", self.renderer, "--audio-driver", "Dummy", "--log-file", project / "godot.log"]
        run("xvfb-run", "--auto-servernum", self.program, "--path", project, *flags, "--script", "draw.gd")
        start, *logs = (project / "godot.log").read_text().split("\nDrawing ")
        if f"Renderer: {self.renderer}" not in start:
            raise RuntimeError(start)
        return dict(log.partition("\n")[::2] for log in logs)

    def draw(self, case):
        if case.folder.name not in self.logs:
            raise Refused
        log, is_done, _ = self.logs[case.folder.name].partition("Done.")
        if "ERROR" in log or not is_done:
            raise RuntimeError(log[log.find("ERROR") :])
        if case.is_multisampled and not self.can_multisample:
            return None
        pixels = np.array(Image.open(self.picture(case)).convert("RGBA"), dtype=float)
        if "\nshader_type spatial;" in case.export("godot").read_text():
            # The background is the user's, so only what the meshes cover wholly is compared.
            pixels[pixels[..., 3] < 255] = np.nan
        return pixels

#!/usr/bin/env python3
"""Races each graph in this folder against the shader of the same name, after checking that they draw the same.

Usage: race.py [EFFUSE]. It needs `pip install moderngl numpy pillow`, and OpenGL through EGL.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import moderngl
import numpy as np
from PIL import Image

HERE = Path(__file__).parent
EFFUSE = sys.argv[1] if len(sys.argv) > 1 else "target/release/effuse"
START = 5.0
HEAD = "#version 430\nuniform float time;\nuniform vec2 resolution;\n"
COVER = "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }"
FRAGMENT = "out vec4 color;\nvoid main() { color = vec4(shade(gl_FragCoord.xy / resolution, time), 1); }"
COMPUTE = """
layout(local_size_x = 16, local_size_y = 8) in;
layout(rgba8, binding = 0) writeonly uniform image2D frame;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(frame, at, vec4(shade((at + 0.5) / resolution, time), 1));
}
"""

gl = moderngl.create_standalone_context(backend="egl", require=430)
IS_SOFTWARE = "llvmpipe" in gl.info["GL_RENDERER"]
SIZE, FRAMES = ((1920, 1080), 8) if IS_SOFTWARE else ((3840, 2160), 300)
frame = gl.texture(SIZE, 4)
frame.bind_to_image(0, read=False)
gl.framebuffer(frame).use()


def by_hand(graph: Path):
    """A function that draws the shader at a time. On a GPU it is a compute shader, as Effuse's is on a data-centre card."""
    source = HEAD + (HERE / "noise.glsl").read_text() + graph.with_suffix(".glsl").read_text()
    program = gl.program(HEAD + COVER, source + FRAGMENT) if IS_SOFTWARE else gl.compute_shader(source + COMPUTE)
    program["resolution"].value = SIZE
    triangle = gl.vertex_array(program, []) if IS_SOFTWARE else None

    def draw(seconds: float) -> None:
        program["time"].value = seconds
        if IS_SOFTWARE:
            triangle.render(vertices=3)
            gl.finish()  # A software renderer drops a queued frame that the next one covers.
        else:
            program.run(SIZE[0] // 16, SIZE[1] // 8)
            gl.memory_barrier()

    return draw


def effuse(command: str, graph: Path, *rest: str) -> str:
    call = [EFFUSE, command, graph, "--size", "%dx%d" % SIZE, "--time", str(START), *rest]
    return subprocess.run(call, capture_output=True, text=True, check=True).stdout


def agreement(graph: Path, draw) -> float:
    """The share of pixels within 3 of 255 levels."""
    draw(START)
    theirs = np.frombuffer(frame.read(), "u1").reshape(*SIZE[::-1], 4)[::-1].astype(int)
    with tempfile.TemporaryDirectory() as folder:
        effuse("render", graph, "-o", f"{folder}/ours.png")
        ours = np.asarray(Image.open(f"{folder}/ours.png").convert("RGBA"))
    return float((np.abs(theirs - ours).max(-1) <= 3).mean())


def milliseconds(graph: Path, draw) -> tuple[float, float]:
    started = time.perf_counter()
    for index in range(FRAMES):
        draw(START + index / 60)
    gl.finish()
    theirs = (time.perf_counter() - started) * 1000 / FRAMES
    return theirs, json.loads(effuse("bench", graph, "--frames", str(FRAMES), "--json"))["ms_per_frame"]


print(gl.info["GL_RENDERER"], "%dx%d," % SIZE, "ms a frame")
ratios = []
for graph in sorted(HERE.glob("*.json")):
    draw = by_hand(graph)
    if (share := agreement(graph, draw)) < 0.995:
        sys.exit(f"{graph.stem}: only {share:.2%} of the pixels agree")
    theirs, ours = map(statistics.median, zip(*(milliseconds(graph, draw) for _ in range(5))))
    ratios.append(theirs / ours)
    print(f"{graph.stem:14} by hand {theirs:8.3f}   effuse {ours:8.3f}   {ratios[-1]:5.2f}x", flush=True)
print(f"geometric mean {statistics.geometric_mean(ratios):.2f}x")

"""The graphs to check, with their exports and Effuse's own picture of each."""

import json
import re
import subprocess
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from PIL import Image

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
ENDINGS = {"web": "html", "three": "js", "shadertoy": "glsl", "godot": "gdshader", "unity": "shader", "wgsl": "wgsl"}


class Refused(Exception):
    """The target cannot express the graph, and Effuse has said so properly."""


def run(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr + done.stdout)
    return done.stdout


def weighed(pixels):
    """Straight alpha to premultiplied, in levels of 255."""
    pixels = np.array(pixels, dtype=float)
    pixels[..., :3] *= pixels[..., 3:] / 255
    return pixels


def decoded(tones):
    return np.where(tones <= 0.04045, tones / 12.92, ((tones + 0.055) / 1.055) ** 2.4)


def encoded(light):
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * np.maximum(light, 0) ** (1 / 2.4) - 0.055)


def get_unity_size(path):
    """Unity's default import rounds each side to the nearest power of two."""
    return tuple(2 ** int(np.log2(side / 0.75)) for side in Image.open(path).size)


@cache
def box_mips(path, is_srgb, size=None):
    """Each level as bytes, top row first. Mesa's own generator rounds up, which brightens each level a little."""
    image = Image.open(path).convert("RGBA")
    whole = np.array(image.resize(size or image.size, Image.BICUBIC)) / 255
    decode, encode = (decoded, encoded) if is_srgb else (np.copy, np.copy)
    whole[..., :3] = decode(whole[..., :3])
    height, width, _ = whole.shape
    channels = [Image.fromarray(whole[..., channel].astype(np.float32)) for channel in range(4)]
    mips = []
    for level in range(max(width, height).bit_length()):
        size = (max(width >> level, 1), max(height >> level, 1))
        mip = np.dstack([channel.resize(size, Image.BOX) for channel in channels])
        mip[..., :3] = encode(mip[..., :3])
        mips.append((mip * 255).round().astype(np.uint8))
    return mips


class Case:
    def __init__(self, path, effuse, size, folder):
        self.name, self.path, self.effuse, self.folder = path.stem, path, effuse, folder
        self.folder.mkdir(parents=True, exist_ok=True)
        self.size = size
        graph = json.loads(path.read_text())
        self.time = graph.get("preview", {}).get("time", 0)
        self.is_linear = graph.get("color_space") == "linear"
        self.is_multisampled = any(node.get("multisample") for node in graph["nodes"].values())
        # The classic hashes differ from one shader compiler to the next.
        self.settings = ["--set", "hash=integer"] if "hash" in graph.get("params", {}) else []

    @cached_property
    def reference(self):
        path, size = self.folder / "effuse.png", "x".join(map(str, self.size))
        run(self.effuse, "render", self.path, "-o", path, "--size", size, *self.settings)
        return Image.open(path).convert("RGBA")

    def export(self, target):
        path = self.folder / f"effect.{ENDINGS[target]}"
        try:
            run(self.effuse, "export", self.path, "--to", target, "-o", path, *self.settings)
        except RuntimeError as error:
            if re.search(r"node `.*cannot express this.*export to `web`", str(error), re.DOTALL):
                raise Refused from error
            raise
        return path

    def pictures(self, text):
        """What the heading of an export calls each picture, and its file."""
        places = [self.path.parent, self.path.parent / "assets", ROOT / "graphs/assets"]
        lines = re.findall(r"^// (.*): the image '.*' \((.*)\), with mips\.$", text, re.MULTILINE)
        return [(call, next(it / name for it in places if (it / name).exists())) for call, name in lines]


def write_examples(effuse, size, folder):
    """JPEG decoders and mips differ by a level, which a node such as `threshold` magnifies, so these have neither."""
    folder.mkdir(parents=True, exist_ok=True)
    Image.open(ROOT / "graphs/assets/lake.jpg").resize(size, Image.BOX).save(folder / "lake.png")
    for node in json.loads(run(effuse, "nodes", "--json")):
        path, example = folder / f"{node['name']}.json", run(effuse, "nodes", node["name"], "--example")
        path.write_text(example.replace("shipped:/assets/lake.jpg", "lake.png"))
        yield path


def find_cases(wanted, effuse, size, folder):
    paths = []
    for word in wanted:
        if word == "nodes":
            paths += write_examples(effuse, size, folder / "examples")
        elif group := {"shipped": ROOT / "graphs", "awkward": HERE / "graphs"}.get(word):
            paths += sorted(group.glob("*.json"))
        else:
            paths.append(Path(word).resolve())
    return [Case(path, effuse, size, folder / f"{index}-{path.stem}") for index, path in enumerate(paths)]

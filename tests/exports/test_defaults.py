"""Exports under each engine's default settings, and with common file formats. scripts/test-exports runs it."""

import json
import os
import re

import numpy as np
import opengl
import pytest
from browser import Browser, picture_of
from cases import HERE, ROOT, Case, decoded, encoded, run, weighed
from check import judge
from PIL import Image, ImageCms

EFFUSE = os.environ["EFFUSE"]
SIZE = [96, 54]
IMAGE_GRAPH = {"params": {"image": {"type": "image"}}, "nodes": {"out": {"type": "image", "source": "$image"}}}
SET_CONTROLS = """(values) => {
    delete document.body.dataset.ready;
    for (const [name, value] of Object.entries(values)) {
        Object.assign(document.querySelector(`[aria-label=${name}]`), { value }).dispatchEvent(new Event("input"));
    }
}"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with Browser("chromium", HERE / "node_modules/three", tmp_path_factory.getbasetemp()) as browser:
        yield browser


def create_case(directory, size=SIZE, **keys):
    path = directory / "graph.json"
    path.write_text(json.dumps({"effuse": 1, "output": "@out", **keys}))
    return Case(path, EFFUSE, size, directory)


def create_file_case(directory, name, time=0, color_space="stored", **inputs):
    nodes = {"out": {"type": "image", "source": name, **inputs}}
    return create_case(directory, nodes=nodes, preview={"time": time}, color_space=color_space)


def create_ramp(channel_count=3):
    x, y = np.meshgrid(np.linspace(0, 1, SIZE[0]), np.linspace(0, 1, SIZE[1]))
    return np.dstack([x, y, 1 - x * y, 0.2 + 0.8 * y][:channel_count])


def assert_matches_render(case, check, draw):
    cell, passes = judge(case, check, draw)
    assert passes and "%" in cell, f"{check}: {cell}"


def assert_browser_exports_match(browser, case):
    assert_matches_render(case, "web", browser.web)
    assert_matches_render(case, "three", browser.three)


def draw_unity(case):
    return opengl.unity(case, is_linear=True)


def draw_godot(case, clock=0.0, is_hdr=False, resolution=None):
    """A canvas shader through OpenGL, with `TIME` at `clock` and textures that have no mips. It gives levels."""
    text = case.export("godot").read_text()

    def declare_constant(match):
        kind, name, hint, value = match.groups()
        if is_hdr and hint == " : source_color":
            *color, alpha = map(float, value[5:-1].split(","))
            value = f"vec4({', '.join(map(str, decoded(np.array(color))))}, {alpha})"
        return f"const {kind} {name} = {value};"

    code = re.sub(r"^(shader_type|render_mode) .*", "", text, flags=re.MULTILINE)
    code = re.sub(r"uniform (\w+) (\w+)( : .*)? = (.*);", declare_constant, code)
    code = re.sub(r"(uniform sampler2D \w+) :.*", r"\1;", code)
    code = re.sub(r"resolution = .*", f"resolution = vec2{tuple(resolution or case.size)};", code, count=1)
    main = f"void main() {{ UV = gl_FragCoord.xy / vec2{tuple(case.size)}; fragment(); }}"
    precisions = "precision highp float; precision highp int; precision highp sampler2D;"
    source = f"#version 300 es\n{precisions} uniform float TIME; vec2 UV; out vec4 COLOR;\n{code}\n{main}"
    textures = {}
    for unit, (name, path) in enumerate(case.pictures(text)):
        image = Image.open(path).convert("RGBA")
        textures[name] = opengl.context().texture(image.size, 4, image.tobytes())
        textures[name].repeat_x = textures[name].repeat_y = False
        textures[name].use(unit)
    units = {name: unit for unit, name in enumerate(textures)}
    pixels = opengl.draw(opengl.link(opengl.SHADERTOY_VERTEX, source), case.size, {"TIME": clock, **units})[::-1]
    return 255 * np.dstack([encoded(pixels[..., :3]) if is_hdr else pixels[..., :3], pixels[..., 3]])


@pytest.mark.parametrize("color_space", ["stored", "linear"])
def test_three_shares_textures_and_targets_with_its_host(browser, tmp_path, color_space):
    run("ffmpeg", "-y", "-f", "lavfi", "-i", "color=0x808080:s=16x16:d=1", browser.folder / "gray.webm")
    module = create_case(tmp_path, **IMAGE_GRAPH, color_space=color_space).export("three")
    levels = browser.call("host.js", "drawCases", browser.url(module))
    assert levels == pytest.approx(dict.fromkeys(levels, 128), abs=1)


def test_rain_matches_with_the_default_texture_import(browser, tmp_path):
    case = Case(ROOT / "graphs/rain.json", EFFUSE, [256, 144], tmp_path)
    assert_matches_render(case, "unity", draw_unity)
    assert_matches_render(case, "godot", lambda case: draw_godot(case, case.time))
    assert_matches_render(case, "wgsl", lambda case: browser.wgsl(case, mip_count=1))


@pytest.mark.parametrize("level", [1, 2.5, 6])
@pytest.mark.parametrize("color_space", ["stored", "linear"])
def test_mips_average_stripes_and_ignore_transparent_texels(tmp_path, level, color_space):
    x, y = np.meshgrid(np.arange(128), np.arange(128))
    pixels = 255 * np.dstack([x % 2, y % 8 < 2, x % 16 < 4, x % 16 >= 4])
    Image.fromarray(np.uint8(pixels)).save(tmp_path / "stripes.png")
    nodes = {
        "image": {"type": "image", "source": "stripes.png", "level": level},
        "out": {"type": "expression", "code": "c.rgb * c.a", "c": "@image"},
    }
    case = create_case(tmp_path, nodes=nodes, color_space=color_space)
    assert_matches_render(case, "unity", draw_unity)
    assert_matches_render(case, "godot", draw_godot)


def test_a_tiled_image_is_filtered_for_the_size_at_which_it_is_drawn(tmp_path):
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (64, 64, 3), np.uint8)).save(tmp_path / "noise.png")
    nodes = {
        "uv": {"type": "uv"},
        "tiled": {"type": "expression", "code": "fract(5.0 * uv)", "uv": "@uv"},
        "out": {"type": "image", "source": "noise.png", "uv": "@tiled"},
    }
    case = create_case(tmp_path, nodes=nodes)
    assert_matches_render(case, "godot", lambda case: draw_godot(case, resolution=[8 * side for side in case.size]))


def test_fit_keeps_the_aspect_of_a_file_that_unity_rescales(tmp_path):
    Image.new("RGB", (150, 100), "orange").save(tmp_path / "wide.png")
    case = create_case(tmp_path, nodes={"out": {"type": "fit", "source": "wide.png"}})
    assert_matches_render(case, "unity", draw_unity)


@pytest.mark.parametrize("color_space", ["stored", "linear"])
def test_a_godot_canvas_is_the_same_under_hdr_2d(tmp_path, color_space):
    params = {"tint": {"type": "color", "default": "#4080c0"}}
    nodes = {"out": {"type": "multiply", "a": "$tint", "b": [0.5, 0.5, 0.5, 1]}}
    case = create_case(tmp_path, params=params, nodes=nodes, color_space=color_space)
    assert_matches_render(case, "godot", lambda case: draw_godot(case, is_hdr=True))


def test_godot_is_continuous_where_time_wraps(tmp_path):
    nodes = {"clock": {"type": "time"}, "out": {"type": "smoothstep", "low": 0, "high": 10, "x": "@clock"}}
    case = create_case(tmp_path, nodes=nodes, size=[4, 4])
    clocks = (np.arange(-50, 50) / 10) % 3600
    levels = np.array([draw_godot(case, clock)[0, 0, 0] for clock in clocks])
    assert levels[0] == pytest.approx(255)
    assert np.abs(np.diff(levels)).max() < 12


@pytest.mark.parametrize("name", ["clip.gif", "clip.png", "clip.webp"])
def test_an_animation_shows_the_frame_of_its_time(browser, tmp_path, name):
    first, *rest = (Image.new("RGB", SIZE, color) for color in ["red", "lime", "blue"])
    first.save(tmp_path / name, save_all=True, append_images=rest, duration=[100, 700, 200], loop=0, lossless=True)
    case = create_file_case(tmp_path, name, time=1.75)
    assert case.reference.getpixel((0, 0)) == (0, 255, 0, 255)
    assert_browser_exports_match(browser, case)


@pytest.mark.parametrize("codec", ["prores_ks", "libx265"])
def test_a_video_that_browsers_cannot_decode_plays(browser, tmp_path, codec):
    source = "color=s=96x54:r=4:d=2,geq=lum=40+20*N:cb=100+X/4:cr=140"
    run("ffmpeg", "-f", "lavfi", "-i", source, "-c:v", codec, tmp_path / "clip.mov")
    assert_browser_exports_match(browser, create_file_case(tmp_path, "clip.mov", time=1.25))


def test_a_photo_keeps_its_profile_and_orientation(browser, tmp_path):
    # Swapping two colorants of sRGB gives a profile that no browser's default resembles.
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = profile.replace(b"rXYZ", b"xXYZ").replace(b"bXYZ", b"rXYZ").replace(b"xXYZ", b"bXYZ")
    exif = Image.Exif()
    exif[0x0112] = 3
    Image.fromarray(np.uint8(255 * create_ramp())).save(tmp_path / "photo.jpg", icc_profile=profile, exif=exif)
    assert_browser_exports_match(browser, create_file_case(tmp_path, "photo.jpg"))


@pytest.mark.parametrize("color_space", ["stored", "linear"])
@pytest.mark.parametrize("name", ["ramp.tga", "ramp.tiff", "ramp.exr"])
def test_an_image_that_browsers_cannot_decode_matches(browser, tmp_path, name, color_space):
    Image.fromarray(np.uint8(255 * create_ramp(4))).save(tmp_path / "ramp.png")
    if name == "ramp.exr":
        run(EFFUSE, "render", create_file_case(tmp_path, "ramp.png").path, "--size", "96x54", "-o", tmp_path / name)
    else:
        run("ffmpeg", "-i", tmp_path / "ramp.png", "-pix_fmt", "rgba64le", tmp_path / name)
    assert_browser_exports_match(browser, create_file_case(tmp_path, name, color_space=color_space))


@pytest.mark.parametrize("color_space", ["stored", "linear"])
def test_one_image_is_read_as_color_and_as_data(browser, tmp_path, color_space):
    pixels = np.uint8(255 * create_ramp(4))[:32, :64]
    pixels[:16, :, 3] = 0
    Image.fromarray(pixels).save(tmp_path / "packed.png")
    nodes = {
        "color": {"type": "image", "source": "packed.png"},
        "data": {"type": "image", "source": "packed.png", "color_space": "data"},
        "out": {"type": "expression", "code": "vec3f(d.r, d.g, c.b * c.a)", "c": "@color", "d": "@data"},
    }
    case = create_case(tmp_path, nodes=nodes, color_space=color_space)
    assert_browser_exports_match(browser, case)
    assert_matches_render(case, "unity", draw_unity)
    assert_matches_render(case, "godot", draw_godot)


def test_mirrored_and_translucent_meshes_show_the_right_sides(browser, tmp_path):
    case = Case(HERE / "graphs/sides.json", EFFUSE, [256, 144], tmp_path)
    assert_browser_exports_match(browser, case)
    assert_matches_render(case, "wgsl", browser.wgsl)


def test_the_page_reports_a_loop_past_its_limit(browser, tmp_path):
    code = "var sum = 0.0; for (var i = 0.0; i < 1e6 + uv.x; i += 1.0) { sum += sin(i * uv.y); } return sum;"
    (tmp_path / "long.wgsl").write_text(f"/// A long loop.\nfn main(uv: vec2f) -> f32 {{ {code} }}")
    nodes = {"uv": {"type": "uv"}, "out": {"type": "./long.wgsl", "uv": "@uv"}}
    with pytest.raises(RuntimeError, match="limit"):
        browser.web(create_case(tmp_path, nodes=nodes, size=[4, 4]))


def test_the_page_follows_its_controls(browser, tmp_path):
    case = Case(HERE / "graphs/parameters.json", EFFUSE, SIZE, tmp_path)
    url = f"{case.export('web').as_uri()}?time={case.time}&size=96x54"
    case.settings += ["--set", "octaves=1", "--set", "gain=0.25"]

    def draw_after_changes(_case):
        with browser.browser.new_page() as page:
            page.goto(url)
            page.wait_for_selector("body[data-ready]")
            # One task makes all changes, so the next frame has them all.
            page.evaluate(SET_CONTROLS, {"octaves": 1, "gain": 0.25})
            page.wait_for_selector("body[data-ready]")
            return weighed(picture_of(page.evaluate("document.querySelector('canvas').toDataURL()")))

    assert_matches_render(case, "web", draw_after_changes)


def test_a_video_plays_with_the_page(browser, tmp_path):
    run("ffmpeg", "-f", "lavfi", "-i", "testsrc=s=96x54:r=10:d=2", "-c:v", "prores_ks", tmp_path / "clip.mov")
    with browser.browser.new_page() as page:
        page.goto(f"{create_file_case(tmp_path, 'clip.mov').export('web').as_uri()}?size=96x54")
        page.wait_for_selector("body[data-ready]")
        page.evaluate("globalThis.shownFrames = new Set()")
        page.wait_for_function("shownFrames.add(document.querySelector('canvas').toDataURL()).size > 5")
        assert not page.text_content("[role=alert]")

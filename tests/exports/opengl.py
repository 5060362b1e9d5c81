"""Shadertoy's GLSL, and Unity's HLSL by way of SPIR-V, drawn through OpenGL."""

import ctypes
import re
from functools import cache

import moderngl
import numpy as np

from cases import HERE, box_mips, decoded, encoded, get_unity_size, run, weighed

SRGB8_ALPHA8 = 0x8C43

SHADERTOY_VERTEX = """#version 300 es
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }"""

SHADERTOY_FRAGMENT = """#version 300 es
precision highp float; precision highp int; precision highp sampler2D;
uniform vec3 iResolution; uniform float iTime; uniform vec4 iMouse;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
%s
out vec4 outColor;
void main() { mainImage(outColor, gl_FragCoord.xy); }"""

UNITY_VERTEX = """#version 450
layout(location = 0) out vec3 position; layout(location = 1) out vec3 normal; layout(location = 2) out vec2 uv;
void main() {
    uv = vec2(gl_VertexID % 2, gl_VertexID / 2) * 2.0;
    position = normal = vec3(0.0);
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}"""


@cache
def context():
    made = moderngl.create_standalone_context(backend="egl")
    made.gc_mode = "auto"
    return made


def link(vertex, fragment):
    try:
        return context().program(vertex_shader=vertex, fragment_shader=fragment)
    except moderngl.Error as error:
        raise RuntimeError(error) from error


def upload(path, unit, is_srgb=False, size=None):
    mips = box_mips(path, is_srgb, size)
    texture = context().texture(mips[0].shape[1::-1], 4, internal_format=SRGB8_ALPHA8 if is_srgb else None)
    texture.build_mipmaps()
    for level, mip in enumerate(mips):
        texture.write(mip[::-1].tobytes(), level=level)
    texture.use(unit)
    return texture


def draw(program, size, uniforms):
    """Floats from 0 to 1, top row first."""
    for name, value in uniforms.items():
        if program.get(name, None):
            program[name].value = value
    target = context().framebuffer(context().renderbuffer(size, dtype="f4"))
    target.use()
    context().vertex_array(program, []).render(vertices=3)
    return (
        np.frombuffer(target.read(components=4, dtype="f4"), np.float32).reshape(size[1], size[0], 4)[::-1].clip(0, 1)
    )


def shadertoy(case):
    text = case.export("shadertoy").read_text()
    program = link(SHADERTOY_VERTEX, SHADERTOY_FRAGMENT % text)
    textures = {call: upload(path, unit) for unit, (call, path) in enumerate(case.pictures(text))}
    channels = {call: unit for unit, call in enumerate(textures)}
    pixels = draw(program, case.size, {"iResolution": (*case.size, 1), "iTime": case.time, **channels})
    return weighed(np.round(255 * pixels))


def unity(case, is_linear):
    """Gives the shader what Unity documents that it would by default. A mesh's shader is only compiled."""
    text = case.export("unity").read_text()
    code = text.split('Core.hlsl"\n')[1].split("\nENDHLSL\n")[0]
    source = ("" if is_linear else "#define UNITY_COLORSPACE_GAMMA\n") + (HERE / "Core.hlsl").read_text() + code + "\n"
    values = {"_Time": [0, case.time, 0, 0]}
    for name, kind, default in re.findall(r'(\w+) \(".*", (Float|Range|Vector|Color).*\) = (.*)', text):
        values[name] = np.array(default.strip("()").split(","), dtype=float)
        if kind == "Color" and is_linear:
            values[name][:3] = decoded(values[name][:3])
    values |= {"_Resolution": [*case.size, 0, 0]}
    for name, path in case.pictures(text):
        size = np.array(get_unity_size(path))
        values[f"{name}_TexelSize"] = [*1 / size, *size]
    for name, value in values.items():
        source = re.sub(rf"(float4?) {name};", rf"static \1 {name} = \1({', '.join(map(str, value))});", source)
    hlsl, spirv = case.folder / "unity.hlsl", case.folder / "unity.spv"
    hlsl.write_text(source)
    for stage in ["vert", "frag"]:
        run("glslangValidator", "-D", "-V", "-S", stage, "-e", stage, hlsl, "-o", spirv)
    if "position_0_(" in code:
        return None

    program = link(UNITY_VERTEX, run("spirv-cross", "--version", "450", "--no-420pack-extension", spirv))
    textures, units = [], {}
    for unit, (name, path) in enumerate(case.pictures(text)):
        textures.append(upload(path, unit, is_srgb=is_linear, size=get_unity_size(path)))
        for combined in program:
            if state := re.fullmatch(rf"SPIRV_Cross_Combined_?{name[1:]}effuse_(\w+)_(\w+)_sampler", combined):
                units[combined] = unit
                # moderngl cannot ask for mirroring, so the wrapping is set through OpenGL itself.
                set_sampler(textures[-1], unit, *state.groups())
    pixels = draw(program, case.size, units)
    if is_linear:
        pixels[..., :3] = encoded(pixels[..., :3])
    return weighed(np.round(255 * pixels))


def set_sampler(texture, unit, filtering, wrap):
    if filtering == "point":
        texture.filter = (moderngl.NEAREST_MIPMAP_NEAREST, moderngl.NEAREST)
    texture.use(unit)
    texture_2d, wrap_s, wrap_t = 0x0DE1, 0x2802, 0x2803
    for axis in [wrap_s, wrap_t]:
        mode = {"clamp": 0x812F, "repeat": 0x2901, "mirror": 0x8370}[wrap]
        ctypes.CDLL("libGL.so.1").glTexParameteri(texture_2d, axis, mode)

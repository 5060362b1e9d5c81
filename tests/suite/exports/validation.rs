//! Checks the shaders in an export with naga or glslang, after adding what the engine would.

use std::process::Command;

use effuse::export::Format;
use effuse::plan::{Pass, Transfer};

use super::{find_delimited, parse_page_data};
use crate::support::{CommandOutput, TempDirectory, assert_valid_wgsl};

const GLSL_HEADER: &str = "#version 300 es\nprecision highp float;\n";

const SHADERTOY_PRELUDE: &str = "\
uniform vec3 iResolution; uniform float iTime; uniform vec4 iMouse;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
";

/// What three.js puts before each stage of a `ShaderMaterial`, as far as an export uses it.
const THREE_VERTEX_PRELUDE: &str = "\
#define varying out
uniform mat4 projectionMatrix, modelViewMatrix;
in vec3 position, normal;
in vec2 uv;
";
const THREE_FRAGMENT_PRELUDE: &str = "\
#define varying in
#define gl_FragColor pc_fragColor
out vec4 pc_fragColor;
vec4 linearToOutputTexel(vec4);
";

const UNITY_PRELUDE: &str = include_str!("../../exports/Core.hlsl");

#[track_caller]
pub fn assert_compiles(text: &str, format: Format) {
    match format {
        Format::Web => assert_page_compiles(text),
        Format::Three => {
            assert_three_stage_compiles(text, "vertexShader", "vert", THREE_VERTEX_PRELUDE);
            assert_three_stage_compiles(text, "fragmentShader", "frag", THREE_FRAGMENT_PRELUDE);
        }
        Format::Shadertoy => run_glslang(&format!("{GLSL_HEADER}{SHADERTOY_PRELUDE}{text}"), "-S frag"),
        Format::Godot => assert_follows_godot_rules(text),
        Format::Unity => assert_unity_compiles(text),
        Format::Wgsl => assert_valid_wgsl(text),
        _ => panic!("`{format}` has no validation"),
    }
}

#[track_caller]
fn run_glslang(source: &str, arguments: &str) {
    let directory = TempDirectory::new();
    let mut command = Command::new("glslangValidator");
    command.current_dir(directory.get_path("")).args(arguments.split(' ')).arg(directory.write_file("shader", source));
    let output = CommandOutput::capture(&mut command);
    assert_eq!(output.exit_code, 0, "{}\n{source}", output.stdout);
}

#[track_caller]
fn assert_page_compiles(page: &str) {
    let data = parse_page_data(page);
    let output_transfer = if data["isLinear"] == true { Transfer::ToSrgb } else { Transfer::None };
    for variant in data["variants"].as_array().unwrap() {
        let passes: Vec<Pass> = serde_json::from_value(variant["plan"]["passes"].clone()).unwrap();
        for pass in passes {
            let writes_canvas = pass.target.is_none() && pass.get_scene().is_none();
            let transfer = if writes_canvas { output_transfer } else { Transfer::None };
            assert_valid_wgsl(&pass.build_render_wgsl(transfer).unwrap());
        }
    }
}

/// Compiles the shader in the property `key` of each part as `stage`.
#[track_caller]
fn assert_three_stage_compiles(module: &str, key: &str, stage: &str, prelude: &str) {
    let declarations = find_delimited(module, "const declarations = `", "`")[0];
    let shaders = find_delimited(module, &format!("{key}: declarations + /* glsl */ `"), "`");
    assert!(!shaders.is_empty());
    for shader in shaders {
        run_glslang(&format!("{GLSL_HEADER}{prelude}{declarations}{shader}"), &format!("-S {stage}"));
    }
}

#[track_caller]
fn assert_unity_compiles(shader: &str) {
    let program = find_delimited(shader, "Core.hlsl\"\n", "\nENDHLSL\n")[0];
    let source = format!("{UNITY_PRELUDE}{program}\n");
    run_glslang(&source, "-D -V -S vert -e vert");
    run_glslang(&source, "-D -V -S frag -e frag");
    run_glslang(&source, "-D -V -S frag -e frag -DUNITY_COLORSPACE_GAMMA");
    if shader.contains("#pragma fragment frag_back") {
        run_glslang(&source, "-D -V -S frag -e frag_back");
    }
}

/// Checks the rules in which Godot's language is stricter than GLSL.
#[track_caller]
fn assert_follows_godot_rules(shader: &str) {
    let lines: Vec<&str> = shader.lines().filter(|line| !line.starts_with('/')).collect();
    let first_stage_index = lines.iter().position(|line| line.starts_with("void ")).expect("it has a stage");
    let (function_lines, stage_lines) = lines.split_at(first_stage_index);
    for built_in in ["UV", "SCREEN_UV", "VERTEX", "NORMAL", "PI"] {
        assert!(!contains_word(function_lines, built_in), "a function outside the stages reads {built_in}:\n{shader}");
    }
    assert!(!contains_word(stage_lines, "return"), "a stage returns:\n{shader}");

    let code = lines.join("\n");
    for global in lines.iter().filter(|line| line.ends_with(';') && !line.starts_with(' ')) {
        let words: Vec<&str> = global.split([' ', ';']).collect();
        match words[..] {
            ["uniform", _, name, ..] => assert_eq!(count_declarations(&code, name), 1, "{name} is shadowed:\n{shader}"),
            ["varying" | "shader_type" | "render_mode", ..] => {}
            _ => panic!("Godot has no global variables: {global}"),
        }
    }
}

fn contains_word(lines: &[&str], word: &str) -> bool {
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    lines.iter().flat_map(|line| line.split(is_separator)).any(|candidate| candidate == word)
}

/// Counts the variables, parameters and functions called `name` that `code` declares.
fn count_declarations(code: &str, name: &str) -> usize {
    let mut count = 0;
    for ty in ["bool", "int", "float", "vec2", "vec3", "vec4", "sampler2D", "void"] {
        for terminator in [' ', ';', ',', '(', ')'] {
            count += code.matches(&format!("{ty} {name}{terminator}")).count();
        }
    }
    count
}

//! A generated node file gives the same values through Effuse as directly on wgpu.

use effuse::image::Rgba32FImage;
use effuse::plan::Stage;
use effuse::{Effect, Graph, Node, Options, Param, Type};
use fastrand::Rng;

use super::oracle::{DIMENSION, render_directly};
use super::program_generator::{Program, generate_program};
use super::{iterate_seeds, read_setting};
use crate::support::{assert_valid_wgsl, create_constant_origin, get_engine};

const STATEMENT_COUNT: usize = 12;
/// The first three channels are exact. The fourth sums sines, which Vulkan allows an error of 2^-11 each.
const TOLERANCES: [f32; 4] = [0.0, 0.0, 0.0, 2e-3];

/// How the inputs reach the program, which determines whether it is folded, runs on the CPU or runs in a shader.
#[derive(Debug)]
struct Configuration {
    /// The one position at which to evaluate the program. `None` evaluates it at every pixel.
    position: Option<[u32; 2]>,
    has_constant_inputs: bool,
    is_optimized: bool,
    stage: Stage,
}

fn render_program(program: &Program, count: i32, configuration: &Configuration) -> effuse::Result<Rgba32FImage> {
    let origin = create_constant_origin(program.source.as_str());
    let mut graph = Graph { origin, output: Some("@program".into()), ..Graph::default() };
    graph.params.insert("count".into(), Param::new(Type::Int, count));
    graph.params.insert("one".into(), Param::new(Type::Float, 1));
    let mut node = Node::new("./program.wgsl").with("p", "@pixel").with("count", "$count").with("one", "$one");
    if let Some(position) = configuration.position {
        graph.params.insert("p".into(), Param::new(Type::Vec2, position.map(|index| f64::from(index) + 0.5)));
        node = node.with("p", "$p");
    }
    graph.add("pixel", Node::new("pixel")).add("program", node);
    let fixed = graph.params.keys().filter(|_| configuration.has_constant_inputs).cloned().collect();
    let options =
        Options { optimize: configuration.is_optimized, fixed, ..Options::default() }.with_forced_transforms(true);
    Effect::with_options(&get_engine().with_stage(configuration.stage), &graph, options)?
        .float_image([DIMENSION; 2], 0.0)
}

/// Returns one configuration that evaluates every pixel and, unless `program` needs neighboring pixels, two that
/// evaluate a single position.
fn pick_configurations(program: &Program, rng: &mut Rng) -> Vec<Configuration> {
    let mut configurations = vec![Configuration {
        position: None,
        has_constant_inputs: rng.u32(..3) == 0,
        is_optimized: rng.u32(..4) > 0,
        stage: if rng.bool() { Stage::Fragment } else { Stage::Compute },
    }];
    if !program.has_derivatives {
        for has_constant_inputs in [false, true] {
            let position = Some([rng.u32(..DIMENSION), rng.u32(..DIMENSION)]);
            configurations.push(Configuration {
                position,
                has_constant_inputs,
                is_optimized: true,
                stage: Stage::Fragment,
            });
        }
    }
    configurations
}

fn check_program(program: &Program, rng: &mut Rng) -> Result<(), String> {
    let count = rng.i32(0..5);
    assert_valid_wgsl(&program.source);
    let expected_image = render_directly(&program.source, count);
    for configuration in pick_configurations(program, rng) {
        let context = format!("count = {count}, {configuration:?}");
        let actual_image =
            render_program(program, count, &configuration).map_err(|error| format!("{context}: {error}"))?;
        for (column, row, actual) in actual_image.enumerate_pixels() {
            let [x, y] = configuration.position.unwrap_or([column, DIMENSION - 1 - row]);
            let expected = expected_image.get_pixel(x, DIMENSION - 1 - y);
            let is_near = |channel: usize| {
                (actual[channel] - expected[channel]).abs() <= TOLERANCES[channel] * expected[channel].abs().max(1.0)
            };
            if !(0..4).all(is_near) {
                return Err(format!("{context}: at ({x}, {y}) expected {expected:?}, got {actual:?}"));
            }
        }
    }
    Ok(())
}

#[test]
fn generated_programs_match_direct_execution() {
    let program_count = read_setting("PROGRAMS", 80);
    let mut failed_seeds = Vec::new();
    for seed in iterate_seeds().take(program_count as usize) {
        let program = generate_program(seed, STATEMENT_COUNT);
        if let Err(error) = check_program(&program, &mut Rng::with_seed(!seed)) {
            println!("SEED={seed}: {error}\n{}", program.source);
            failed_seeds.push(seed);
        }
    }
    println!("{program_count} programs on {}", get_engine().get_adapter_info().name);
    assert!(failed_seeds.is_empty(), "the programs of the seeds {failed_seeds:?} differ");
}

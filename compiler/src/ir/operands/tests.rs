//! Each view decodes to what its builder was given.

use effuse_plan::{Axis, MathOp, WrapMode};

use super::*;
use crate::ir::hint::InteriorQuery;
use crate::ir::ids::{MeshId, SceneId};
use crate::ir::position::Variable;
use crate::ir::test_support::{LINEAR_SAMPLER, build_distinct_values, build_host_image, create_ir};

#[test]
fn scene_round_trips_and_has_its_background_as_an_image() {
    let mut ir = create_ir();
    let [background, first_position, first_color, second_position, second_color] =
        std::array::from_fn(|_| build_distinct_values(&mut ir));
    let draws = vec![
        Draw { clip_position: first_position, color: first_color },
        Draw { clip_position: second_position, color: second_color },
    ];
    let scene = SceneOperands { scene: SceneId::from_index(0), size: ir.build_frame_size(), background, draws };

    let id = ir.build_scene(&scene);
    assert_eq!(ir.match_image(id), Some(ImageOperands { size: scene.size, channels: background.into() }));
    assert_eq!(ir.get_texture_size(id), scene.size);
    assert_eq!(ir.match_scene(id), Some(scene));
}

#[test]
fn mesh_round_trips() {
    let mut ir = create_ir();
    let mesh = MeshOperands {
        mesh: MeshId::from_index(3),
        world_position: build_distinct_values(&mut ir),
        color: build_distinct_values(&mut ir),
    };
    let id = ir.build_mesh(mesh);
    assert_eq!(ir.match_mesh(id), Some(mesh));
}

#[test]
fn sample_round_trips_and_only_the_host_reads_its_magnification_test() {
    let mut ir = create_ir();
    let texture = build_host_image(&mut ir);
    let [u, v, explicit_level] = build_distinct_values(&mut ir);
    let [width, _] = ir.build_frame_size();
    let test = ir.build_math_with_constant(MathOp::Less, width, 100.0);
    for level in [None, Some(explicit_level)] {
        for is_magnified in [None, Some(test)] {
            let sample = SampleOperands { sampler: LINEAR_SAMPLER, texture, uv: [u, v], level, is_magnified };
            let id = ir.build_sample(sample);
            assert_eq!(ir.match_sample(id), Some(sample));
            assert_eq!(ir.collect_live_values(&[id]).contains(&test), is_magnified.is_some());
            assert_eq!(ir.get_shader_operands(id), [&[texture, u, v], level.as_slice()].concat());
        }
    }
}

#[test]
fn hints_round_trip() {
    let mut ir = create_ir();
    let texture = build_host_image(&mut ir);
    let [value, x, y] = build_distinct_values(&mut ir);
    let hints = [
        HintOperands::Derivatives { value, gradient: [x, y] },
        HintOperands::Continuous { value, inputs: [x, y] },
        HintOperands::Proxy { value, proxy: x },
        HintOperands::Interior { distance: value, minimum: x, disc_limit: y },
        HintOperands::Gradient { value, axis: Axis::Y },
        HintOperands::Query { distance: value, query: InteriorQuery::DiscLimit, is_hole: true },
        HintOperands::FetchBilinear { texture, position: [x, y], channel: 2, wrap: WrapMode::Mirror, is_color: true },
    ];
    for hint in hints {
        let id = ir.build_hint(hint);
        assert_eq!(ir.match_hint(id), Some(hint));
    }
}

#[test]
fn bind_keeps_only_the_variables_that_its_body_reads() {
    let mut ir = create_ir();
    let [u, v] = Variable::UV.map(|variable| ir.build_variable(variable));
    let body = ir.build_sub(u, v);
    let [new_u, new_v, unused] = build_distinct_values(&mut ir);

    let id = ir.bind_variables(body, &[(Variable::RAY[0], unused), (Variable::UV[1], new_v), (Variable::UV[0], new_u)]);
    let expected = BindOperands { body, variables: Variable::UV.into_iter().collect(), values: &[new_u, new_v] };
    assert_eq!(BindOperands::decode(ir[id].op, &ir[id].operands), Some(expected));
    assert_eq!(ir.bind_variables(body, &[(Variable::RAY[0], unused)]), body);
}

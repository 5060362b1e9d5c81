//! Mirrored meshes, translucent meshes, and scenes that are drawn directly into the target.

use effuse::image::RgbaImage;
use effuse::wgpu::{TextureFormat, TextureUsages};
use effuse::{Effect, Options, Target};
use serde_json::{Value, json};

use crate::support::textures::{create_texture, submit_commands};
use crate::support::{Frame, assert_near, get_engine, measure_max_level_difference, parse_graph};

/// An odd size puts a pixel's center on the camera's axis.
const SIZE: [u32; 2] = [33, 33];

/// Returns the keys of a graph that shows `mesh` from +z.
///
/// Its surface may read `@point`, and `@encoded`, which is the wire `encoded_vector` mapped from [-1, 1] to [0, 1].
fn build_scene_keys(mesh: Value, encoded_vector: &str) -> Value {
    json!({ "nodes": {
        "point": { "type": "mesh_surface" },
        "encoded": { "type": "expression", "code": "0.5 + 0.5 * v", "v": encoded_vector },
        "mesh": mesh,
        "out": { "type": "scene", "mesh": "@mesh", "eye": [0, 0, 3] },
    } })
}

fn list_sign_combinations() -> impl Iterator<Item = [f64; 3]> {
    (0..8).map(|bits| [0, 1, 2].map(|axis| if (bits >> axis) & 1 == 1 { -1.0 } else { 1.0 }))
}

#[test]
fn mirrored_mesh_shows_its_near_side() {
    for signs in list_sign_combinations() {
        let mesh = json!({ "type": "box", "surface": "@encoded", "size": 1, "scale": signs });
        let frame = Frame::render_verified(build_scene_keys(mesh, "@point.world_position"), SIZE, 0.0);
        assert_near(frame.get_pixel(16, 16), &[0.5, 0.5, 0.75], 2e-3);
    }
    let meshes = [
        json!({ "type": "box", "surface": "@encoded", "size": [-1, 1, 1] }),
        json!({ "type": "box", "surface": "@encoded", "size": [-1, 1, 1], "scale": [1, -1, 1] }),
        json!({ "type": "sphere", "surface": "@encoded", "radius": -0.5 }),
    ];
    for mesh in meshes {
        let frame = Frame::render_verified(build_scene_keys(mesh, "@point.world_position"), SIZE, 0.0);
        assert_near(frame.get_pixel(16, 16), &[0.5, 0.5, 0.75], 2e-3);
    }
}

#[test]
fn normals_point_outward_under_any_scale() {
    let lengths = [1.2, 0.6, 0.9];
    let create_effect = |vector| {
        let mesh = json!({ "type": "sphere", "surface": "@encoded", "radius": 0.8, "scale": "$scale" });
        let mut keys = build_scene_keys(mesh, vector);
        keys["params"] = json!({ "scale": { "type": "vec3", "default": [1, 1, 1] } });
        Effect::new(get_engine(), &parse_graph(keys)).unwrap()
    };
    let mut effects = ["@point.world_position", "@point.world_normal"].map(create_effect);
    for signs in list_sign_combinations() {
        let [position, normal] = effects.each_mut().map(|effect| {
            effect.set("scale", json!([0, 1, 2].map(|axis| signs[axis] * lengths[axis]))).unwrap();
            Frame(effect.float_image(SIZE, 0.0).unwrap()).get_pixel(21, 20)
        });
        // The gradient of the ellipsoid's equation.
        let gradient = [0, 1, 2].map(|axis| (2.0 * f64::from(position[axis]) - 1.0) / lengths[axis].powi(2));
        let length = gradient.iter().map(|component| component * component).sum::<f64>().sqrt();
        assert!(gradient[2] > 0.0, "scale signs {signs:?} show the far side");
        assert_near(normal, &gradient.map(|component| 0.5 + 0.5 * component / length), 0.01);
    }
}

#[test]
fn animated_scale_may_change_sign() {
    let mesh = json!({ "type": "box", "surface": "@encoded", "size": 1, "scale": "@scale" });
    let mut keys = build_scene_keys(mesh, "@point.world_position");
    keys["nodes"]["scale"] = json!({ "type": "expression", "code": "vec3f(1.0 - t, 1.0, 1.0)", "t": "@time" });
    let mut effect = Effect::new(get_engine(), &parse_graph(keys)).unwrap();
    for time in [0.0, 2.0, 0.5, 1.5] {
        assert_near(Frame(effect.float_image(SIZE, time).unwrap()).get_pixel(16, 16), &[0.5, 0.5, 0.75], 2e-3);
    }
}

#[test]
fn mirrored_plane_keeps_its_front() {
    for scale in [[-1, 1, 1], [1, 1, -1], [-1, 0, 1]] {
        let mesh = json!({
            "type": "plane", "surface": "@encoded", "two_sided": false, "rotation": [90, 0, 0], "scale": scale,
        });
        let frame = Frame::render_verified(build_scene_keys(mesh, "@point.world_normal"), SIZE, 0.0);
        assert_near(frame.get_pixel(16, 16), &[0.5, 0.5, 1.0], 2e-3);
    }
}

/// Returns an effect in which the faces of `mesh` toward the camera are red and the others green, both half opaque.
fn create_translucent_effect(mut mesh: Value, writes_depth: bool) -> Effect {
    mesh["surface"] = "@color".into();
    mesh["two_sided"] = true.into();
    mesh["depth_write"] = writes_depth.into();
    mesh["rotation"] = "$rotation".into();
    mesh["scale"] = "$scale".into();
    let mut keys = build_scene_keys(mesh, "@point.world_normal");
    keys["params"] = json!({
        "rotation": { "type": "vec3", "default": [0, 0, 0] },
        "scale": { "type": "vec3", "default": [1, 1, 1] },
    });
    keys["nodes"]["color"] = json!({
        "type": "expression", "n": "@point.world_normal", "p": "@point.world_position",
        "code": "select(vec4f(0.0, 1.0, 0.0, 0.5), vec4f(1.0, 0.0, 0.0, 0.5), dot(n, vec3f(0.0, 0.0, 3.0) - p) > 0.0)",
    });
    Effect::new(get_engine(), &parse_graph(keys)).unwrap()
}

/// Asserts that over 99% of the mesh's pixels are half red over half green over black.
#[track_caller]
fn assert_front_covers_back(image: &RgbaImage) {
    let covered: Vec<_> = image.pixels().filter(|pixel| pixel.0[..3] != [0; 3]).collect();
    let mismatch_count = covered.iter().filter(|pixel| pixel[0].abs_diff(128) > 1 || pixel[1].abs_diff(64) > 1).count();
    assert!(covered.len() > 500, "the mesh covers only {} pixels", covered.len());
    assert!(mismatch_count * 100 < covered.len(), "{mismatch_count} of {} pixels differ", covered.len());
}

#[test]
fn translucent_closed_shape_blends_its_back_and_then_its_front() {
    let model = json!({ "type": "model", "source": "shipped:/assets/gem.gltf" });
    let poses = [([0, 0, 0], [1, 1, 1]), ([70, 130, 20], [1, 1, 1]), ([-40, 200, 90], [1, -1, 1])];
    for mesh in [json!({ "type": "sphere" }), json!({ "type": "box" }), model] {
        for writes_depth in [true, false] {
            let mut effect = create_translucent_effect(mesh.clone(), writes_depth);
            for (rotation, scale) in poses {
                effect.set("rotation", json!(rotation)).unwrap();
                effect.set("scale", json!(scale)).unwrap();
                assert_front_covers_back(&effect.image([64, 64], 0.0).unwrap());
            }
        }
    }
}

#[test]
fn background_is_blended_before_it_is_clamped() {
    let mesh = json!({ "type": "box", "surface": [0, 0, 1, 0.75] });
    let mut keys = build_scene_keys(mesh, "@point.normal");
    keys["params"] = json!({ "background": { "type": "vec3", "default": [0.4, 0.4, 0.4] } });
    keys["nodes"]["out"]["background"] = "$background".into();
    let mut effect = Effect::new(get_engine(), &parse_graph(keys)).unwrap();
    let cases =
        [([0.4, 0.4, 0.4], [0.1, 0.1, 0.85]), ([2.0, 1e6, -1.0], [0.5, 1.0, 0.5]), ([0.0; 3], [0.0, 0.0, 0.75])];
    for (background, expected) in cases {
        effect.set("background", json!(background)).unwrap();
        let pixel = effect.image(SIZE, 0.0).unwrap().get_pixel(16, 16).0;
        assert_near(pixel.map(|level| f32::from(level) / 255.0), &expected, 1.1 / 255.0);
    }
}

/// Renders the graph of `keys` to a texture of `format`, and returns that texture as an `image` node shows it.
fn render_to_format(keys: &Value, optimize: bool, format: TextureFormat) -> RgbaImage {
    let texture = create_texture(SIZE, format, TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING);
    let options = Options { optimize, ..Options::default() };
    let mut effect = Effect::with_options(get_engine(), &parse_graph(keys.clone()), options).unwrap();
    submit_commands(|encoder| effect.render(encoder, &Target::new(&texture), 0.0).unwrap());
    let viewer_graph = parse_graph(json!({
        "params": { "image": { "type": "image" } },
        "nodes": { "out": { "type": "image", "source": "$image" } },
    }));
    let mut viewer = Effect::new(get_engine(), &viewer_graph).unwrap();
    viewer.set_texture("image", &texture).unwrap();
    viewer.image(SIZE, 0.0).unwrap()
}

#[test]
fn optimized_scene_matches_unoptimized_on_every_target_format() {
    use TextureFormat::{Bgra8UnormSrgb, Rgb10a2Unorm, Rgba8Unorm, Rgba16Float, Rgba32Float};
    let cases = [
        (json!([2.5, -1, 0.5]), "#20408080", false, "stored"),
        (json!([2.5, -1, 0.5]), "#204080", true, "linear"),
        (json!([1e6, 0.5, 0.5]), "#204080", false, "stored"),
        (json!("@ramp"), "#20408080", true, "stored"),
        (json!([3, 0.5, 0, 0.5]), "#20408080", false, "linear"),
        (json!("#ffc040"), "#20408080", true, "stored"),
    ];
    for (background, surface, multisample, color_space) in cases {
        let mesh = json!({ "type": "box", "surface": surface, "rotation": [20, 30, 10] });
        let mut keys = build_scene_keys(mesh, "@point.normal");
        keys["color_space"] = color_space.into();
        keys["nodes"]["ramp"] = json!({ "type": "expression", "code": "vec3f(6.0 * uv - 2.0, 0.5)", "uv": "@uv" });
        keys["nodes"]["out"]["background"] = background;
        keys["nodes"]["out"]["multisample"] = multisample.into();
        for format in [Rgba8Unorm, Bgra8UnormSrgb, Rgb10a2Unorm, Rgba16Float, Rgba32Float] {
            let [optimized, unoptimized] = [true, false].map(|optimize| render_to_format(&keys, optimize, format));
            let difference = measure_max_level_difference(&optimized, &unoptimized);
            assert!(difference <= 2, "the builds differ by {difference} levels on {format:?} for {keys}");
        }
    }
}

#[test]
fn edge_through_pixel_centers_is_the_same_when_optimized() {
    let mesh = json!({ "type": "plane", "rotation": [90, 0, 0], "size": 1, "position": [0.5, 0.5, 0], "segments": 1 });
    let frame = Frame::render_verified(build_scene_keys(mesh, "@point.normal"), SIZE, 0.0);
    assert_near(frame.get_pixel(20, 20), &[0.753], 2e-3);
    assert_near(frame.get_pixel(20, 12), &[0.0], 0.0);
}

#[test]
fn faint_layers_accumulate_on_an_8_bit_target() {
    let mesh = json!({ "type": "box", "surface": [1, 1, 1, 0.0015], "depth_write": false });
    let mut keys = build_scene_keys(mesh, "@point.normal");
    for (name, part) in [("four", "@mesh"), ("sixteen", "@four")] {
        keys["nodes"][name] = json!({ "type": "meshes", "a": part, "b": part, "c": part, "d": part });
    }
    keys["nodes"]["out"]["mesh"] = "@sixteen".into();
    let image = Effect::new(get_engine(), &parse_graph(keys)).unwrap().image(SIZE, 0.0).unwrap();
    assert_eq!(image.get_pixel(16, 16)[0], (255.0 * (1.0 - 0.9985_f64.powi(16))).round() as u8);
}

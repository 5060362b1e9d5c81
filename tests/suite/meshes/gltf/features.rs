//! Skins, morph targets, extensions and external buffers.

use effuse::{Effect, Graph, Options};
use serde_json::{Value, json};

use super::builder::{I8, I16, Model, SQUARE, SQUARE_BOUNDS, U16, create_scene_keys};
use super::samples::{
    QUARTER_TURN_ABOUT_Z, create_draco_model, create_instanced_model, create_meshopt_model, create_morphed_model,
    create_skinned_model,
};
use crate::support::{TempDirectory, assert_contains_all, assert_near, get_engine};

#[test]
fn joints_transform_a_skinned_mesh_and_its_node_does_not() {
    let mut model = create_skinned_model();
    assert_eq!(model.measure_bounds(), [0.0, -0.25, 1.0, 1.125]);
    model.json["skins"][0] = json!({ "joints": [2, 3] });
    assert_eq!(model.measure_bounds(), [0.0, -0.5, 1.0, 1.5]);
    model.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    assert_eq!(model.measure_bounds(), [0.0, -0.5, 1.0, 1.5], "mirrored joints keep the front visible");
}

#[test]
fn normals_follow_nodes_and_joints() {
    let mut rigid = Model::create_square();
    let mut skinned = create_skinned_model();
    for model in [&mut rigid, &mut skinned] {
        model.set_attribute("NORMAL", I8, &[[0.0, 90.0, 90.0]; 4])["normalized"] = true.into();
        model.json["nodes"][0]["translation"] = json!([0, 0, 0]);
        model.json["nodes"][0]["rotation"] = json!(QUARTER_TURN_ABOUT_Z);
        model.json["nodes"][0]["scale"] = json!([1, -0.75, 1]);
        assert_near(model.render("@point.normal").get_pixel(16, 16), &[0.8, 0.0, 0.6], 2e-3);
    }
}

#[test]
fn morph_targets_take_the_weights_of_the_node_or_else_the_mesh() {
    let mut model = create_morphed_model();
    assert_eq!(model.measure_bounds(), [-0.5, -0.5, 1.0, 0.75]);
    model.json["nodes"][0]["weights"] = json!([-0.25, 1, 0]);
    assert_eq!(model.measure_bounds(), [-0.5, -0.5, 0.25, 1.5]);
    model.json["nodes"][0] = json!({ "mesh": 0 });
    model.json["meshes"][0].as_object_mut().unwrap().remove("weights");
    assert_eq!(model.measure_bounds(), SQUARE_BOUNDS);
}

#[test]
fn quantized_positions_and_uvs_are_restored() {
    let mut model = Model::create_square();
    model.require_extension("KHR_mesh_quantization");
    model.require_extension("KHR_texture_transform");
    model.set_attribute("POSITION", I16, &SQUARE.map(|corner| corner.map(|value| value * 8000.0)));
    model.json["nodes"][0]["scale"] = json!([1.0 / 8000.0; 3].as_slice());
    let uvs = SQUARE.map(|[x, y, _]| [4095.0 * (0.5 + x), 4095.0 * (0.5 - y)]);
    model.set_attribute("TEXCOORD_0", U16, &uvs)["normalized"] = true.into();
    model.get_primitive_mut()["material"] = 0.into();
    let scale = [65535.0 / 4095.0; 2];
    let create_texture = |transform: Value| json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    let rotation = json!({ "scale": scale, "rotation": 90_f64.to_radians(), "offset": [0, 1] });
    // The pixel is 3/16 right of the center and 5/16 above it.
    let cases = [
        (
            json!({ "pbrMetallicRoughness": { "baseColorTexture": create_texture(json!({ "scale": scale })) } }),
            [0.6875, 0.8125],
        ),
        (
            json!({ "normalTexture": create_texture(json!({ "scale": scale, "offset": [0.125, 0.25] })) }),
            [0.8125, 0.5625],
        ),
        (
            json!({
                "emissiveTexture": create_texture(json!({ "texCoord": 1 })),
                "normalTexture": create_texture(rotation),
            }),
            [0.1875, 0.6875],
        ),
    ];
    for (material, expected_uv) in cases {
        model.json["materials"] = json!([material]);
        assert_near(model.render("@uv").get_pixel(17, 18), &expected_uv, 2e-3);
    }
    assert_eq!(model.measure_bounds(), SQUARE_BOUNDS);
}

#[test]
fn each_instance_is_transformed_relative_to_its_node() {
    assert_eq!(create_instanced_model().measure_bounds(), [-1.5, -1.5, 1.25, 1.5]);
}

#[test]
fn hidden_nodes_and_lines_are_not_drawn() {
    let mut model = Model::create_square();
    model.require_extension("KHR_node_visibility");
    let lines = model.append_item("meshes", json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 1 }] }));
    model.json["nodes"] = json!([
        { "mesh": 0, "children": [1, 3] },
        { "children": [2], "extensions": { "KHR_node_visibility": { "visible": false } } },
        { "mesh": 0, "translation": [1, 0, 0] },
        { "mesh": lines, "translation": [0, 1, 0] },
    ]);
    assert_eq!(model.measure_bounds(), SQUARE_BOUNDS);
}

#[test]
fn compressed_meshes_are_decoded() {
    assert_eq!(create_meshopt_model("EXT_meshopt_compression").measure_bounds(), SQUARE_BOUNDS);
    assert_eq!(create_meshopt_model("KHR_meshopt_compression").measure_bounds(), SQUARE_BOUNDS);
    assert_eq!(create_draco_model().measure_bounds(), SQUARE_BOUNDS);
}

#[test]
fn required_extension_is_an_error_only_if_it_may_change_geometry() {
    let mut model = Model::create_square();
    for name in ["KHR_materials_unlit", "KHR_texture_basisu", "EXT_texture_webp", "KHR_lights_punctual"] {
        model.require_extension(name);
    }
    assert_eq!(model.measure_bounds(), SQUARE_BOUNDS);
    model.require_extension("ACME_mesh_packing");
    assert_contains_all(&model.get_load_error(), &["model.glb", "`ACME_mesh_packing`"]);
}

#[test]
fn external_buffers_are_listed_in_the_plan() {
    let directory = TempDirectory::new();
    let model = Model::create_square();
    let mut json = model.finish_json();
    json["buffers"][0]["uri"] = "../shared%20data/square.bin".into();
    let model_path = directory.write_file("models/square.gltf", format!("\u{feff}{json:#}").replace('\n', "\r\n"));
    let graph =
        Graph::load(directory.write_graph("graph.json", create_scene_keys("models/square.gltf", "#ffffff"))).unwrap();
    let buffer_path = directory.get_path("shared data/square.bin");
    let get_error = || Effect::new(get_engine(), &graph).err().unwrap().to_string();

    assert_eq!(effuse::compiler::inspect_graph(&graph, &Options::default()).files, [model_path, buffer_path.clone()]);
    assert_contains_all(&get_error(), &["square.bin"]);
    directory.write_file("shared data/square.bin", &model.buffer[..40]);
    assert_contains_all(&get_error(), &["square.gltf", "byteLength 60"]);
    directory.write_file("shared data/square.bin", &model.buffer);
    assert!(Effect::new(get_engine(), &graph).unwrap().plan().files.contains(&buffer_path));
}

//! Variants of the square model, each of which uses one feature of glTF.

use std::f64::consts::FRAC_1_SQRT_2;

use serde_json::json;

use super::builder::{F32, I16, Model, SQUARE_INDICES, U8};

/// A quaternion.
pub const QUARTER_TURN_ABOUT_Z: [f64; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

fn create_translation(x: f64, y: f64) -> [f64; 16] {
    [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, y, 0.0, 1.0]
}

/// The bottom vertices follow joint 0. The top ones follow both joints equally, through two sets of weights.
pub fn create_skinned_model() -> Model {
    let mut model = Model::create_square();
    model.json["nodes"] = json!([
        { "translation": [0.5, 0, 0], "children": [1, 2] },
        { "mesh": 0, "skin": 0, "scale": [0.01, -3, 1] },
        { "children": [3] },
        { "translation": [0, 2, 0] },
    ]);
    let inverse_binds = model.add_accessor(F32, &[create_translation(0.0, 0.25), create_translation(0.0, -1.0)]);
    model.json["skins"] = json!([{ "joints": [2, 3], "inverseBindMatrices": inverse_binds }]);
    for (set, weights) in [[255.0, 255.0, 127.0, 127.0], [0.0, 0.0, 127.0, 127.0]].into_iter().enumerate() {
        model.set_attribute(&format!("JOINTS_{set}"), U8, &[[set as f64, 9.0, 9.0, 9.0]; 4]);
        let weights = weights.map(|weight| [weight, 0.0, 0.0, 0.0]);
        model.set_attribute(&format!("WEIGHTS_{set}"), U8, &weights)["normalized"] = true.into();
    }
    model
}

/// Target 0 moves the right edge by 1. Target 1 is sparse and raises the top by 1. Target 2 has no data.
pub fn create_morphed_model() -> Model {
    let mut model = Model::create_square();
    let dense = model.add_accessor(F32, &[[0.0; 3], [1.0, 0.0, 0.0], [0.0; 3], [1.0, 0.0, 0.0]]);
    let indices = model.add_view(&[2, 3]);
    let values = model.add_view([0.0_f32, 1.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).as_flattened());
    let mut accessor = json!({ "componentType": F32, "count": 4, "type": "VEC3" });
    let zeros = model.append_item("accessors", accessor.clone());
    accessor["sparse"] = json!({
        "count": 2, "indices": { "bufferView": indices, "componentType": U8 }, "values": { "bufferView": values },
    });
    let sparse = model.append_item("accessors", accessor);
    model.get_primitive_mut()["targets"] =
        json!([{ "POSITION": dense }, { "POSITION": sparse }, { "POSITION": zeros }]);
    model.json["meshes"][0]["weights"] = json!([0.5, 0.25, 1]);
    model
}

/// Has two instances: one translated, and one also rotated, scaled and mirrored.
pub fn create_instanced_model() -> Model {
    let mut model = Model::create_square();
    model.require_extension("EXT_mesh_gpu_instancing");
    let translations = model.add_accessor(F32, &[[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]]);
    let scales = model.add_accessor(F32, &[[1.0; 3], [-2.0, 0.5, 1.0]]);
    let rotations =
        model.add_accessor(I16, &[[0.0, 0.0, 0.0, 32767.0], QUARTER_TURN_ABOUT_Z.map(|part| part * 32767.0)]);
    model.json["accessors"][rotations]["normalized"] = true.into();
    let attributes = json!({ "TRANSLATION": translations, "ROTATION": rotations, "SCALE": scales });
    model.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    model.json["nodes"][0]["scale"] = json!([1, 1.5, 1]);
    model
}

/// Stores the positions in version 0 of meshopt's attribute codec, with each group of deltas as 16 raw bytes.
pub fn create_meshopt_model(extension: &str) -> Model {
    let mut model = Model::create_square();
    model.require_extension(extension);
    let vertices: Vec<&[u8]> = model.buffer[..48].chunks(12).collect();
    let mut stream = vec![0xa0];
    for byte_index in 0..12 {
        let mut deltas = [0; 16];
        for (delta, pair) in deltas[1..].iter_mut().zip(vertices.windows(2)) {
            let difference = pair[1][byte_index].wrapping_sub(pair[0][byte_index]).cast_signed();
            *delta = ((difference << 1) ^ (difference >> 7)).cast_unsigned();
        }
        stream.push(0b11);
        stream.extend(deltas);
    }
    // The tail is 32 bytes that end with the first vertex.
    stream.extend([0; 20]);
    stream.extend(vertices[0]);
    let view = model.add_view(&stream);
    let mut source = model.json["bufferViews"][view].clone();
    source["byteStride"] = 12.into();
    source["count"] = 4.into();
    source["mode"] = "ATTRIBUTES".into();
    let fallback =
        model.append_item("buffers", json!({ "byteLength": 48, "extensions": { extension: { "fallback": true } } }));
    model.json["bufferViews"][0] = json!({ "buffer": fallback, "byteLength": 48, "extensions": { extension: source } });
    model
}

/// Stores the square as a Draco 2.2 mesh with sequential connectivity and one attribute of uncompressed floats.
pub fn create_draco_model() -> Model {
    let mut model = Model::create_square();
    model.require_extension("KHR_draco_mesh_compression");
    let header = b"DRACO\x02\x02\x01\x00\x00\x00";
    let counts = [2, 4, 1];
    // One decoder with one attribute: a position of three unnormalized floats, with id 0, stored as it is.
    let attributes = [1, 1, 0, 9, 3, 0, 0, 0];
    let stream = [&header[..], &counts, &SQUARE_INDICES, &attributes, &model.buffer[..48]].concat();
    let view = model.add_view(&stream);
    model.get_primitive_mut()["extensions"] =
        json!({ "KHR_draco_mesh_compression": { "bufferView": view, "attributes": { "POSITION": 0 } } });
    for accessor in model.json["accessors"].as_array_mut().unwrap() {
        accessor.as_object_mut().unwrap().remove("bufferView");
    }
    model
}

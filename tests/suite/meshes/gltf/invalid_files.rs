//! An invalid glTF file is an error, and never a panic.

use fastrand::Rng;
use serde_json::{Value, json};

use super::builder::{F32, I8, Model, SQUARE_BOUNDS, U16, load_file, measure_bounds, render_file};
use super::samples::{
    create_draco_model, create_instanced_model, create_meshopt_model, create_morphed_model, create_skinned_model,
};
use crate::support::assert_contains_all;

const GLB_HEADER_LENGTH: usize = 20;

#[test]
fn invalid_file_is_an_error_that_names_the_cause() {
    let cases = [
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99), "accessor 99 does not exist"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(1), "accessor 1 has 1 components"),
        ("/accessors/0/count", json!(5), "accessor 0"),
        ("/accessors/0/count", json!(3), "vertex 3 of 3"),
        ("/accessors/0/count", json!(4_000_000_000_u64), "limit of 8000000 triangles"),
        ("/accessors/3/count", json!(3), "accessor 3 has 3 elements for 4 vertices"),
        ("/bufferViews/0/byteOffset", json!(1_000_000), "accessor 0"),
        ("/skins/0/joints", json!([2]), "joint 1 does not exist"),
        ("/nodes/2/children", json!([0]), "cycle"),
        ("/nodes/2/children", json!([1]), "two parents"),
        ("/nodes/3", json!({ "scale": [1, 3e38, 1], "translation": [0, -3e38, 0] }), "infinite"),
    ];
    for (pointer, value, cause) in cases {
        let mut model = create_skinned_model();
        *model.json.pointer_mut(pointer).unwrap() = value;
        assert_contains_all(&model.get_load_error(), &["model.glb", cause]);
    }
}

#[test]
fn truncated_file_is_an_error_and_a_padded_one_is_not() {
    let bytes = Model::create_square().encode_glb();
    for length in (0..bytes.len()).step_by(7) {
        assert!(load_file(bytes[..length].to_vec(), "#ffffff").is_err(), "{length} bytes were accepted");
    }
    assert_eq!(measure_bounds(&render_file([bytes, vec![0; 5]].concat(), "#ffffff").unwrap()), SQUARE_BOUNDS);
}

/// Returns a value that is valid or nearly valid somewhere in a glTF file.
fn pick_replacement(rng: &mut Rng) -> Value {
    let groups = [
        json!([0, 1, 2, 3, 4, 5, 7, 64, -1, 0.5, 1e38, u32::MAX, u64::MAX]),
        json!([I8, U16, 5125, 5130, F32]),
        json!(["SCALAR", "VEC2", "VEC4", "MAT3", "TRIANGLES", "INDICES"]),
        json!([true, null, [], {}]),
    ];
    let replacements: Vec<&Value> = groups.iter().flat_map(|group| group.as_array().unwrap()).collect();
    rng.choice(replacements).unwrap().clone()
}

/// Replaces one value, at a random depth in `value`, or removes it from its object.
fn mutate_json(value: &mut Value, rng: &mut Rng) {
    let descends = rng.u8(..8) != 0;
    match value {
        Value::Array(items) if descends && !items.is_empty() => {
            let index = rng.usize(..items.len());
            mutate_json(&mut items[index], rng);
        }
        Value::Object(members) if !members.is_empty() => {
            let key = members.keys().nth(rng.usize(..members.len())).unwrap().clone();
            if descends {
                mutate_json(&mut members[&key], rng);
            } else {
                members.remove(&key);
            }
        }
        _ => *value = pick_replacement(rng),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum MutationTarget {
    Buffer,
    EncodedFile,
    Json,
}

/// Returns a GLB file of `model` with one or two random changes.
fn encode_with_mutations(mut model: Model, rng: &mut Rng) -> Vec<u8> {
    let target = match rng.u8(..4) {
        0 => MutationTarget::Buffer,
        1 => MutationTarget::EncodedFile,
        _ => MutationTarget::Json,
    };
    let buffer_length = model.buffer.len();
    for _ in 0..rng.usize(1..=2) {
        match target {
            MutationTarget::Buffer => model.buffer[rng.usize(..buffer_length)] = rng.u8(..),
            MutationTarget::Json => mutate_json(&mut model.json, rng),
            MutationTarget::EncodedFile => {}
        }
    }
    let mut bytes = model.encode_glb();
    if target == MutationTarget::EncodedFile {
        let offset = if rng.bool() { rng.usize(..GLB_HEADER_LENGTH) } else { rng.usize(..bytes.len()) };
        bytes[offset] = rng.u8(..);
    }
    bytes
}

#[test]
fn mutated_files_load_or_fail_without_a_panic() {
    const CASE_COUNT: usize = 1500;
    let originals = [
        create_skinned_model(),
        create_morphed_model(),
        create_instanced_model(),
        create_meshopt_model("EXT_meshopt_compression"),
        create_draco_model(),
    ];
    let mut rng = Rng::with_seed(1);
    let mut loaded_count = 0;
    for original in originals.iter().cycle().take(CASE_COUNT) {
        match load_file(encode_with_mutations(original.clone(), &mut rng), "#ffffff") {
            Ok(_) => loaded_count += 1,
            Err(error) => assert!(matches!(error, effuse::Error::File { .. }), "{error}"),
        }
    }
    assert!((CASE_COUNT / 10..CASE_COUNT * 9 / 10).contains(&loaded_count), "{loaded_count} files loaded");
}

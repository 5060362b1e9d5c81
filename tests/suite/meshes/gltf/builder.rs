//! Encodes glTF files, and renders them with a `model` node.

use effuse::{Effect, Graph};
use serde_json::{Value, json};

use crate::support::{Frame, build_document, create_constant_origin, get_engine};

/// The codes of glTF's component types.
pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

/// A unit square that faces +z, in the order bottom left, bottom right, top left, top right.
pub const SQUARE: [[f64; 3]; 4] = [[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [-0.5, 0.5, 0.0], [0.5, 0.5, 0.0]];
pub const SQUARE_INDICES: [u8; 6] = [0, 1, 2, 2, 1, 3];
/// The left, bottom, right and top of [`SQUARE`].
pub const SQUARE_BOUNDS: [f64; 4] = [-0.5, -0.5, 0.5, 0.5];

/// A glTF file with one buffer. Node 0 is the scene's root.
#[derive(Clone)]
pub struct Model {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Model {
    /// Returns a file in which node 0 has `SQUARE` as its mesh. Accessor 0 has the positions, and 1 the indices.
    pub fn create_square() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
            "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut model = Self { json, buffer: Vec::new() };
        model.add_accessor(F32, &SQUARE);
        model.add_accessor(U16, &SQUARE_INDICES.map(|index| [f64::from(index)]));
        model
    }

    pub fn get_primitive_mut(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn require_extension(&mut self, name: &str) {
        for key in ["extensionsUsed", "extensionsRequired"] {
            self.append_item(key, name.into());
        }
    }

    /// Appends `item` to the top-level array `key`, and returns its index.
    pub fn append_item(&mut self, key: &str, item: Value) -> usize {
        let mut items = self.json[key].as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.json[key] = items.into();
        index
    }

    pub fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.append_item("bufferViews", view)
    }

    /// Adds an accessor with a view of its own. Vectors are padded to a stride of 4 bytes, as glTF requires.
    pub fn add_accessor<const N: usize>(&mut self, component_type: u32, elements: &[[f64; N]]) -> usize {
        let mut bytes = Vec::new();
        for element in elements {
            for &value in element {
                match component_type {
                    I8 | U8 => bytes.push(value as i32 as u8),
                    I16 | U16 => bytes.extend((value as i32 as u16).to_le_bytes()),
                    _ => bytes.extend((value as f32).to_le_bytes()),
                }
            }
            bytes.resize(bytes.len().next_multiple_of(if N == 1 { 1 } else { 4 }), 0);
        }
        let view = self.add_view(&bytes);
        if (2..=4).contains(&N) {
            self.json["bufferViews"][view]["byteStride"] = (bytes.len() / elements.len()).into();
        }
        let element_type = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let count = elements.len();
        let accessor =
            json!({ "bufferView": view, "componentType": component_type, "count": count, "type": element_type });
        self.append_item("accessors", accessor)
    }

    /// Sets the attribute `name` of the primitive, and returns its accessor.
    pub fn set_attribute<const N: usize>(
        &mut self,
        name: &str,
        component_type: u32,
        values: &[[f64; N]],
    ) -> &mut Value {
        let accessor = self.add_accessor(component_type, values);
        self.get_primitive_mut()["attributes"][name] = accessor.into();
        &mut self.json["accessors"][accessor]
    }

    /// Returns the JSON, with the length of the buffer filled in.
    pub fn finish_json(&self) -> Value {
        let mut json = self.json.clone();
        if let Some(Value::Object(buffer)) = json.pointer_mut("/buffers/0") {
            buffer.entry("byteLength").or_insert(self.buffer.len().into());
        }
        json
    }

    pub fn encode_glb(&self) -> Vec<u8> {
        let mut json = self.finish_json().to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let encode_length = |length: usize| (length as u32).to_le_bytes();
        let header = [*b"glTF", encode_length(2), encode_length(28 + json.len() + self.buffer.len())];
        let json_header = [encode_length(json.len()), *b"JSON"];
        let buffer_header = [encode_length(self.buffer.len()), *b"BIN\0"];
        [header.as_flattened(), json_header.as_flattened(), &json, buffer_header.as_flattened(), &self.buffer].concat()
    }

    /// Renders the model with `surface`, which may read `@point`, the node `mesh_surface`.
    pub fn render(&self, surface: &str) -> Frame {
        render_file(self.encode_glb(), surface).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Returns the left, bottom, right and top of the visible front faces, in the scene's units at z = 0.
    pub fn measure_bounds(&self) -> [f64; 4] {
        measure_bounds(&self.render("#ffffff"))
    }

    pub fn get_load_error(&self) -> String {
        load_file(self.encode_glb(), "#ffffff").expect_err("the model should be rejected").to_string()
    }
}

/// The frame spans -2 to 2 at z = 0, so a pixel is an eighth of a unit.
const FRAME_DIMENSION: u32 = 32;

pub fn create_scene_keys(source: &str, surface: &str) -> Value {
    json!({ "nodes": {
        "point": { "type": "mesh_surface" },
        "mesh": { "type": "model", "source": source, "surface": surface },
        "out": { "type": "scene", "mesh": "@mesh", "eye": [0, 0, 2], "fov": 90 },
    } })
}

/// Compiles a scene whose model file holds `bytes`.
pub fn load_file(bytes: Vec<u8>, surface: &str) -> effuse::Result<Effect> {
    let origin = create_constant_origin(bytes);
    let graph = Graph::parse_from(&build_document(create_scene_keys("model.glb", surface)).to_string(), origin)?;
    Effect::new(get_engine(), &graph)
}

pub fn render_file(bytes: Vec<u8>, surface: &str) -> effuse::Result<Frame> {
    load_file(bytes, surface)?.float_image([FRAME_DIMENSION; 2], 0.0).map(Frame)
}

/// Returns the left, bottom, right and top of the white pixels of `frame`, in the scene's units at z = 0.
pub fn measure_bounds(frame: &Frame) -> [f64; 4] {
    let pixels = (0..FRAME_DIMENSION).flat_map(|y| (0..FRAME_DIMENSION).map(move |x| (x, y)));
    let (columns, rows): (Vec<u32>, Vec<u32>) = pixels.filter(|&(x, y)| frame.get_pixel(x, y)[0] > 0.5).unzip();
    let [left, bottom] = [&columns, &rows].map(|values| *values.iter().min().expect("nothing is visible"));
    let [right, top] = [&columns, &rows].map(|values| values.iter().max().unwrap() + 1);
    [left, bottom, right, top].map(|edge| f64::from(edge) / 8.0 - 2.0)
}

//! The parts of a glTF file's JSON that decide where its triangles are. Indices are checked where they are used.

use std::collections::BTreeMap;

use glam::{Affine2, Mat4, Vec2, Vec3};
use serde::Deserialize;
use serde_json::Value;

use super::{Result, to_rotation};

/// The extensions that change geometry and are applied.
const GEOMETRY_EXTENSIONS: [&str; 6] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
];

/// An extension is named `VENDOR_scope_feature`. Those with one of these scopes do not change geometry.
const IGNORED_SCOPES: [&str; 9] =
    ["animation", "audio", "interactivity", "lights", "materials", "packing", "techniques", "texture", "xmp"];

/// Accessor indices by semantic, such as `POSITION`.
pub(super) type Attributes = BTreeMap<String, usize>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Schema {
    extensions_required: Vec<String>,
    pub scene: usize,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub accessors: Vec<Accessor>,
    materials: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    /// Morph weights, in place of the mesh's.
    pub weights: Option<Vec<f32>>,
    pub extensions: NodeExtensions,
    matrix: Option<[f32; 16]>,
    translation: [f32; 3],
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    visibility: Option<Visibility>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: Attributes,
}

#[derive(Deserialize)]
struct Visibility {
    visible: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub primitives: Vec<PrimitiveSchema>,
    pub weights: Vec<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PrimitiveSchema {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub mode: Option<u32>,
    pub material: Option<usize>,
    pub targets: Vec<Attributes>,
    pub extensions: BTreeMap<String, serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub count: usize,
    pub buffer_view: Option<usize>,
    pub sparse: Option<serde::de::IgnoredAny>,
}

/// The object of `KHR_texture_transform`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct TextureTransform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
}

/// Returns `items[index]`, or an error that names the `kind` of item.
pub(super) fn get_item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| format!("{kind} {index} does not exist: there are {}", items.len()))
}

impl Schema {
    /// Fails if the file requires an extension that may change its geometry and is not applied.
    pub fn check_required_extensions(&self) -> Result<()> {
        for name in &self.extensions_required {
            let scope = name.split('_').nth(1).unwrap_or_default();
            if !GEOMETRY_EXTENSIONS.contains(&name.as_str()) && !IGNORED_SCOPES.contains(&scope) {
                return Err(format!("it requires the unsupported glTF extension `{name}`; export it without that"));
            }
        }
        Ok(())
    }

    /// Returns how a material maps the first uv set onto its textures. Quantized files restore their uvs this way.
    ///
    /// The base color texture decides, or else any other that reads that set.
    pub fn find_uv_transform(&self, material_index: Option<usize>) -> Result<Affine2> {
        let Some(material_index) = material_index else { return Ok(Affine2::IDENTITY) };
        let material = get_item(&self.materials, material_index, "material")?;
        let mut textures = Vec::from_iter(material.pointer("/pbrMetallicRoughness/baseColorTexture"));
        collect_textures(material, &mut textures);
        for texture in textures {
            let extension = &texture["extensions"]["KHR_texture_transform"];
            if extension["texCoord"].as_u64().or(texture["texCoord"].as_u64()).unwrap_or(0) != 0 {
                continue;
            }
            let transform = Option::<TextureTransform>::deserialize(extension)
                .map_err(|error| format!("material {material_index} has an invalid KHR_texture_transform: {error}"))?
                .unwrap_or_default();
            let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
            // The rotation is counterclockwise with v pointing down.
            return Ok(Affine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into()));
        }
        Ok(Affine2::IDENTITY)
    }
}

/// Appends the texture references anywhere in `object`, including those of material extensions.
fn collect_textures<'a>(object: &'a Value, textures: &mut Vec<&'a Value>) {
    for (key, value) in object.as_object().into_iter().flatten() {
        if key.ends_with("Texture") {
            textures.push(value);
        } else if key != "extras" {
            collect_textures(value, textures);
        }
    }
}

impl Node {
    pub fn get_local_transform(&self) -> Mat4 {
        if let Some(matrix) = &self.matrix {
            return Mat4::from_cols_array(matrix);
        }
        let scale = self.scale.map_or(Vec3::ONE, Vec3::from);
        let rotation = self.rotation.map(to_rotation).unwrap_or_default();
        Mat4::from_scale_rotation_translation(scale, rotation, self.translation.into())
    }

    /// Returns whether the node and its descendants are drawn.
    pub fn is_visible(&self) -> bool {
        self.extensions.visibility.as_ref().and_then(|visibility| visibility.visible).unwrap_or(true)
    }
}

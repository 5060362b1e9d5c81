//! How a pass runs as a render pass: its pipelines, and what they draw.

use serde::{Deserialize, Serialize};

use crate::ids::{AssetId, MeshId, PipelineId, Register};
use crate::index::IndexVec;
use crate::named_enum::define_named_enum;

/// The vertex and fragment shaders of a pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RenderStage {
    /// The WGSL of the entry points and their support functions.
    pub code: String,
    /// The pipelines that `drawing` uses.
    pub pipelines: IndexVec<PipelineId, Pipeline>,
    /// What the pass draws.
    pub drawing: Drawing,
}

/// The entry points and fixed-function state of a render pipeline. Front faces are counterclockwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pipeline {
    /// The name of the vertex shader.
    pub vertex_entry_point: String,
    /// The name of the fragment shader.
    pub fragment_entry_point: String,
    /// The topology, and where the vertices come from.
    pub primitive: Primitive,
    /// Whether back faces are discarded.
    pub culls_back_faces: bool,
    /// Whether it blends with straight alpha. Otherwise it uses the output's blend state, if that has one.
    pub is_blended: bool,
    /// Whether the depth comparison is "less" and not "always". It applies only if the scene has a depth buffer.
    pub tests_depth: bool,
    /// Whether it writes the depth buffer, if the scene has one.
    pub writes_depth: bool,
}

impl Pipeline {
    /// A pipeline with no culling, blending or depth test.
    pub fn new(vertex_entry_point: &str, fragment_entry_point: &str, primitive: Primitive) -> Self {
        Self {
            vertex_entry_point: vertex_entry_point.into(),
            fragment_entry_point: fragment_entry_point.into(),
            primitive,
            culls_back_faces: false,
            is_blended: false,
            tests_depth: false,
            writes_depth: false,
        }
    }
}

define_named_enum! {
    /// The topology and vertex input of a [`Pipeline`].
    ///
    /// A mesh vertex is a `vec3f` position at location 0, a `vec3f` normal at 1, and `vec2f` texture coordinates at 2.
    pub enum Primitive {
        /// A triangle list that the vertex shader computes from the vertex index, with no vertex buffer.
        GeneratedTriangles = "generated_triangles",
        /// An indexed triangle list of mesh vertices.
        MeshTriangles = "mesh_triangles",
        /// A point list of mesh vertices.
        MeshPoints = "mesh_points",
    }
}

/// What a render pass draws.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
pub enum Drawing {
    /// One triangle that covers the viewport.
    #[serde(rename = "fullscreen")]
    Fullscreen {
        /// The pipeline that draws it.
        pipeline: PipelineId,
    },
    /// A grid of tiles in two draws, because a software adapter runs both sides of an `if`.
    ///
    /// Each draw has six vertices per tile. Instance 1 keeps the tiles of the fast path, and instance 0 the others.
    #[serde(rename = "tiles")]
    Tiles {
        /// The width and height of a tile in pixels.
        tile_size: u32,
        /// The pipeline for the tiles that need the full shader.
        full_pipeline: PipelineId,
        /// The pipeline for the tiles where a cheaper shader gives the same result.
        fast_path_pipeline: PipelineId,
        /// The result of the cheaper shader, if it is one color.
        fast_path_color: Option<[Register; 4]>,
    },
    /// Meshes over a background.
    #[serde(rename = "scene")]
    Scene(Scene),
}

/// Meshes over a background.
///
/// A scene is always rasterized with its top row first, because fill rules and sample positions are not symmetric.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// What is behind the meshes.
    pub background: Background,
    /// Samples per pixel. Above 1, the pass draws to a multisampled attachment and resolves that to its target.
    pub sample_count: u32,
    /// Whether it needs a depth attachment, which is cleared to 1.
    pub has_depth: bool,
    /// The meshes, in drawing order.
    pub meshes: IndexVec<MeshId, Mesh>,
}

/// What is behind the meshes of a [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Background {
    /// A clear color.
    #[serde(rename = "color")]
    Color([Register; 4]),
    /// A full-screen triangle that this pipeline draws.
    #[serde(rename = "pipeline")]
    Pipeline(PipelineId),
}

/// One mesh of a [`Scene`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// Its geometry.
    pub shape: Shape,
    /// The pipeline that draws its triangles.
    pub pipeline: PipelineId,
    /// Whether it is drawn twice, back faces and then front faces, because the order of its two sides is visible.
    pub draws_back_first: bool,
    /// A boolean that is true when its transform is a reflection, so that its winding must be reversed.
    pub is_mirrored: Option<Register>,
    /// The pipeline that sets the loop limit flag, if its vertex shader runs a user's loop. A vertex shader cannot
    /// write a buffer, so the vertices are drawn again as points that are visible only if they exceed the limit.
    pub loop_check_pipeline: Option<PipelineId>,
}

impl Mesh {
    /// Returns whether any frame may draw its triangles with reversed winding.
    pub fn is_reversible(&self) -> bool {
        self.draws_back_first || self.is_mirrored.is_some()
    }
}

/// The geometry of a mesh. Built-in shapes are one unit wide and centered on the origin.
///
/// `File` identifies a model file: by id in a plan, and by location in the compiler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape<File = AssetId> {
    /// A square that faces up, with this many segments along each edge.
    #[serde(rename = "plane")]
    Plane([u32; 2]),
    /// A sphere, with this many segments of longitude and of latitude.
    #[serde(rename = "sphere")]
    Sphere([u32; 2]),
    /// A cube, with this many segments along each edge.
    #[serde(rename = "box")]
    Box(u32),
    /// A model file.
    #[serde(rename = "model")]
    Model(File),
}

impl<File> Shape<File> {
    /// Returns the triangle count of a built-in shape. It is 0 for a model, whose count is unknown until it is loaded.
    pub fn count_triangles(&self) -> u64 {
        match *self {
            Self::Plane([column_count, row_count]) | Self::Sphere([column_count, row_count]) => {
                (u64::from(column_count) * u64::from(row_count)).saturating_mul(2)
            }
            Self::Box(segment_count) => u64::from(segment_count).pow(2).saturating_mul(12),
            Self::Model(_) => 0,
        }
    }

    /// Returns the same shape, with `convert` applied to a model's file.
    pub fn map_file<Converted>(&self, convert: impl FnOnce(&File) -> Converted) -> Shape<Converted> {
        match *self {
            Self::Plane(segment_counts) => Shape::Plane(segment_counts),
            Self::Sphere(segment_counts) => Shape::Sphere(segment_counts),
            Self::Box(segment_count) => Shape::Box(segment_count),
            Self::Model(ref file) => Shape::Model(convert(file)),
        }
    }
}

//! A compiled material: its functions, and the uniforms and textures that they read.

use effuse_plan::{IndexVec, Sampler, define_index};

use crate::assets::Asset;
use crate::emit::dialect::Dialect;
use crate::graph::{ColorSpace, Type};
use crate::ir::{MeshStyle, NodeId};
use crate::port::Port;

define_index! {
    /// An index into [`Material::textures`].
    pub(crate) struct TextureIndex;
}

define_index! {
    /// An index into [`Material::views`].
    pub(crate) struct ViewIndex;
}

/// The functions of a one-pass graph in one dialect.
///
/// The exporter must define the functions that they call: `derivative_x_(value, pixel)`, `derivative_y_(value, pixel)`,
/// and those that are named below, in which `N` is an index into the list.
#[derive(Debug)]
pub(crate) struct Material {
    pub dialect: Dialect,
    pub color_space: ColorSpace,
    pub uniforms: Vec<Uniform>,
    /// The functions may call `size_N()` for each.
    pub textures: IndexVec<TextureIndex, Texture>,
    /// The functions may call `load_N(texel)` for each.
    pub views: IndexVec<ViewIndex, TextureView>,
    /// The functions may call `read_N(uv)` and `read_level_N(uv, level)` for each.
    pub lookups: Vec<Lookup>,
    /// The number of calls of `read_N` and `read_level_N`.
    pub sample_count: usize,
    pub reads_time: bool,
    /// The definitions of the operations that the dialect lacks.
    pub helpers: Vec<&'static str>,
    /// The definition of `shade`, from a pixel's center to the output color, or to the background of a scene.
    pub shade_function: String,
    /// Whether `shade` always returns an alpha of 1.
    pub is_opaque: bool,
    /// The meshes of the scene, if the output is one.
    pub meshes: Vec<Mesh>,
    /// The scene's camera at the preview time, in column-major order.
    pub view_projection: Option<[f64; 16]>,
}

/// A numeric parameter that the engine can set.
#[derive(Debug)]
pub(crate) struct Uniform {
    pub identifier: String,
    pub port: Port,
    /// The type of its value, which is more specific than that of `port` if that is generic.
    pub ty: Type,
    /// Its default value.
    pub components: Vec<f64>,
    /// The index in `Op::Param` of its first component.
    pub(super) first_slot: usize,
}

/// An image that the engine must bind.
#[derive(Debug)]
pub(crate) struct Texture {
    pub identifier: String,
    /// The name of its parameter or, without one, the stem of its file.
    pub name: String,
    pub file: Option<Asset>,
    pub(super) parameter: Option<String>,
    /// The first node that reads it, for diagnostics.
    pub(super) reader: NodeId,
}

/// One interpretation of a texture's texels. A graph may read one texture both as color and as data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TextureView {
    pub texture: TextureIndex,
    pub is_data: bool,
    pub is_color_table: bool,
}

/// One way in which a view is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lookup {
    pub view: ViewIndex,
    pub sampler: Sampler,
}

/// One mesh of a scene.
#[derive(Debug)]
pub(crate) struct Mesh {
    pub style: MeshStyle,
    /// From a vertex to its position in world space.
    pub position: Function,
    /// From a point on the surface to its color.
    pub color: Function,
    /// Returns 1 while the mesh's transform is a reflection, and otherwise 0. `None` if that never matters.
    pub is_mirrored: Option<Function>,
    /// Whether `color` takes the pixel position.
    pub(super) reads_pixel: bool,
}

/// A shader function.
#[derive(Debug)]
pub(crate) struct Function {
    pub name: String,
    pub definition: String,
}

impl Function {
    pub fn format_call(&self, arguments: &str) -> String {
        format!("{}({arguments})", self.name)
    }
}

impl Mesh {
    /// Returns a call of `color`. `vertex_arguments` are those of `position`, and `pixel` is the pixel position.
    pub fn format_color_call(&self, vertex_arguments: &str, pixel: &str) -> String {
        if self.reads_pixel {
            self.color.format_call(&format!("{vertex_arguments}, {pixel}"))
        } else {
            self.color.format_call(vertex_arguments)
        }
    }

    /// Returns the definitions of the functions that the fragment stage calls.
    pub fn format_fragment_functions(&self) -> String {
        let is_mirrored = self.is_mirrored.as_ref().map_or("", |function| &function.definition);
        format!("{is_mirrored}{}", self.color.definition)
    }
}

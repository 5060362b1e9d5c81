//! What the functions of a material depend on in the engine that runs them.

use super::types::Uniform;
use crate::emit::dialect::Dialect;

/// An engine for which materials are printed.
pub(crate) trait ExportTarget {
    fn get_dialect(&self) -> Dialect;

    fn get_capabilities(&self) -> Capabilities {
        Capabilities::default()
    }

    /// Returns the identifiers that no uniform may have in this engine, separated by spaces.
    ///
    /// Removing one would rename the uniform of a parameter with that name, so the list also keeps those that the
    /// exported code of any release has declared.
    fn get_reserved_names(&self) -> &'static str;

    /// Converts `name` from snake case to the engine's convention for uniforms.
    fn apply_naming_convention(&self, name: &str) -> String {
        name.to_owned()
    }

    /// Returns the expression that reads `uniform` as a float or a vector of floats.
    fn format_uniform(&self, uniform: &Uniform) -> String {
        uniform.identifier.clone()
    }

    fn get_frame_expressions(&self) -> FrameExpressions {
        FrameExpressions::default()
    }
}

/// What a material can use in an engine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capabilities {
    pub mesh_support: MeshSupport,
    /// The number of textures that one shader can read.
    pub max_texture_count: usize,
    /// Whether a texture can hold a `.cube` table, whose layout is particular to Effuse.
    pub supports_cube_tables: bool,
    /// Whether each function takes the time as a first parameter, `time_`, because it is not a global.
    pub has_time_parameter: bool,
}

/// Any scene, and as many textures as WebGL 2 and WebGPU guarantee.
impl Default for Capabilities {
    fn default() -> Self {
        Self {
            mesh_support: MeshSupport::Any,
            max_texture_count: 16,
            supports_cube_tables: false,
            has_time_parameter: false,
        }
    }
}

/// The scenes that an engine can draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MeshSupport {
    None,
    /// One shader draws all meshes, so they must have the same depth test and depth write settings.
    SameDepthState,
    Any,
}

/// The expressions that read the inputs of a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameExpressions {
    /// A float, in seconds.
    pub time: &'static str,
    /// A vector whose x and y are the size in pixels.
    pub resolution: &'static str,
    /// A vector of the pointer's u and v, and whether it is pressed.
    pub pointer: &'static str,
}

/// Global variables with the documented names.
impl Default for FrameExpressions {
    fn default() -> Self {
        Self { time: "time", resolution: "resolution", pointer: "pointer" }
    }
}

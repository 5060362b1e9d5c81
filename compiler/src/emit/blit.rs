//! The shaders that convert and resize textures, which the engine and the web page share.

use effuse_plan::TexelFormat;

use effuse_plan::Transfer;

use crate::emit::entry_points::{WORKGROUP_SIZE, generate_transfer_wgsl};

/// The vertex entry point of [`build_render_module`]. It draws one triangle over the viewport.
pub const VERTEX_ENTRY_POINT: &str = "fullscreen_vertex";

/// The pipeline-overridable constant that makes a downsampling blit round to multiples of 1/255.
pub const ROUNDS_TO_BYTES_CONSTANT: &str = "rounds_to_bytes";

/// A fragment entry point of [`build_render_module`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlitKind {
    /// Copies a finished frame to the host's target.
    Present,
    /// Flips and premultiplies an external image of colors.
    ImportColor,
    /// Flips an external image of data.
    ImportData,
    /// Builds the next mip level of a texture whose dimensions are each even or 1.
    DownsampleEven,
    /// Builds the next mip level of a texture of any size.
    DownsampleOdd,
    /// Copies the nearest texels to a texture of another size.
    Resize,
}

impl BlitKind {
    /// Returns the name of its function in the module.
    pub fn get_entry_point(self) -> &'static str {
        match self {
            Self::Present => "present",
            Self::ImportColor => "import_color",
            Self::ImportData => "import_data",
            Self::DownsampleEven => "downsample_even",
            Self::DownsampleOdd => "downsample_odd",
            Self::Resize => "resize",
        }
    }
}

/// Returns the WGSL of every [`BlitKind`]. `transfer` applies to presenting and importing. The source is binding 0.
pub fn build_render_module(transfer: Transfer) -> String {
    generate_transfer_wgsl(transfer) + include_str!("blit.wgsl")
}

/// Returns a compute shader that resizes the source, applies `transfer`, and writes a storage texture of `format`,
/// which is binding 1.
pub fn build_compute_module(transfer: Transfer, format: TexelFormat) -> String {
    let [width, height] = WORKGROUP_SIZE;
    format!(
        "{render_module}
@group(0) @binding(1) var destination: texture_storage_2d<{format}, write>;

@compute @workgroup_size({width}, {height})
fn resize_to_storage(@builtin(global_invocation_id) texel: vec3u) {{
    let size = textureDimensions(destination);
    let color = load_nearest((vec2f(texel.xy) + 0.5) * (get_source_size() / vec2f(size)));
    if all(texel.xy < size) {{
        textureStore(destination, texel.xy, transfer(color));
    }}
}}
",
        render_module = build_render_module(transfer),
        format = format.get_name(),
    )
}

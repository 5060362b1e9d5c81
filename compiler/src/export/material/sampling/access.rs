//! An engine's description of one of its textures.

/// How an engine reads one view of a texture.
///
/// The strings are shader expressions, which may use `level_`, and `uv_`, whose origin is at the bottom left.
#[derive(Debug)]
pub struct TextureAccess {
    /// A sample at the level that the hardware chooses.
    pub sample: String,
    /// A sample at `level_`.
    pub sample_level: String,
    /// The size of the texture.
    pub size: String,
    /// The size of its file, if the engine may have rescaled it.
    pub file_size: Option<String>,
    /// Whether the engine's sampler is known to have the wrap mode of the image's `sampler`.
    pub has_requested_wrap: bool,
    pub encoding: TexelEncoding,
}

/// What an engine's sampler returns.
#[derive(Debug, PartialEq)]
pub enum TexelEncoding {
    /// The numbers in an sRGB file.
    Srgb,
    /// Linear light: a float file, or an sRGB file that the sampler decodes.
    Linear,
    /// `Linear` if this shader expression is true, and otherwise `Srgb`.
    LinearIf(String),
    /// Exactly what Effuse's own texture holds, including its mips.
    Converted,
}

impl TexelEncoding {
    /// Returns `Linear` or `Srgb`.
    pub fn from_linearity(is_linear: bool) -> Self {
        if is_linear { Self::Linear } else { Self::Srgb }
    }
}

impl TextureAccess {
    /// Reads the GLSL `sampler2D` named `sampler`, with `uv` as the expression of its own coordinates.
    pub fn from_glsl_sampler(sampler: &str, uv: &str, encoding: TexelEncoding) -> Self {
        Self {
            sample: format!("texture({sampler}, {uv})"),
            sample_level: format!("textureLod({sampler}, {uv}, level_)"),
            size: format!("vec2(textureSize({sampler}, 0))"),
            file_size: None,
            has_requested_wrap: true,
            encoding,
        }
    }
}

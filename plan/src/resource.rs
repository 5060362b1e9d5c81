//! What passes read and write: textures between passes, external images, and samplers.

use serde::{Deserialize, Serialize};

use crate::ids::{AssetId, ImageId, Register, TextureId};
use crate::named_enum::define_named_enum;

define_named_enum! {
    /// What the components of a color mean.
    #[derive(Default)]
    pub enum ColorSpace {
        /// Colors are used as they are stored: 0.5 is written as 128.
        #[default]
        Stored = "stored",
        /// Images and color literals are decoded from sRGB, and the output is encoded again.
        Linear = "linear",
    }
}

/// A texture between passes. Its first row is the bottom one, unless a scene writes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    /// The format of its texels.
    pub format: TexelFormat,
    /// The width and height to allocate. A pass may write only a part.
    pub size: [Register; 2],
    /// How long its contents are needed.
    pub lifetime: Lifetime,
}

define_named_enum! {
    /// How long the contents of a [`Texture`] are needed.
    pub enum Lifetime {
        /// Within one frame. Passes whose results are never needed at the same time share the texture.
        Transient = "transient",
        /// Until an input of the pass that writes it changes.
        Cached = "cached",
        /// Until the next frame has read it. It is a ping-pong pair: a current and a previous copy.
        Feedback = "feedback",
    }
}

impl Lifetime {
    /// Returns how many copies of the texture are allocated.
    pub fn get_copy_count(self) -> usize {
        if self == Self::Feedback { 2 } else { 1 }
    }
}

define_named_enum! {
    /// The formats that both fragment and compute shaders can write on every WebGPU device, under their WGSL names.
    pub enum TexelFormat {
        /// Four normalized bytes.
        Rgba8Unorm = "rgba8unorm",
        /// Four half floats.
        Rgba16Float = "rgba16float",
        /// One float.
        R32Float = "r32float",
        /// Two floats.
        Rg32Float = "rg32float",
        /// Four floats.
        Rgba32Float = "rgba32float",
        /// A storage buffer of `vec4f`, whose row length is the width of the pass that writes it.
        Buffer = "buffer",
    }
}

impl TexelFormat {
    /// Returns whether each channel is a 32-bit float.
    pub fn is_32_bit(self) -> bool {
        !matches!(self, Self::Rgba8Unorm | Self::Rgba16Float)
    }

    /// Returns the size in bytes of `width` by `height` texels.
    pub fn get_byte_count(self, [width, height]: [u32; 2]) -> u64 {
        let texel_bytes = match self {
            Self::Rgba8Unorm | Self::R32Float => 4,
            Self::Rgba16Float | Self::Rg32Float => 8,
            Self::Rgba32Float | Self::Buffer => 16,
        };
        (u64::from(width) * u64::from(height)).saturating_mul(texel_bytes)
    }
}

/// A texture that a pass reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "source", content = "index")]
pub enum TextureBinding {
    /// An external image.
    #[serde(rename = "image")]
    Image(ImageId),
    /// What an earlier pass of this frame wrote.
    #[serde(rename = "texture")]
    Texture(TextureId),
    /// What the previous frame wrote to a feedback texture.
    #[serde(rename = "previous")]
    Previous(TextureId),
}

/// The state of a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sampler {
    /// The address mode of both axes.
    pub wrap: WrapMode,
    /// Whether it takes the nearest texel and mip level. Otherwise it interpolates both.
    pub is_nearest: bool,
    /// Whether it may read mip levels other than 0.
    pub uses_mips: bool,
}

define_named_enum! {
    /// What a sampler reads outside the range 0 to 1.
    pub enum WrapMode {
        /// The nearest edge texel.
        Clamp = "clamp",
        /// The texture, tiled.
        Repeat = "repeat",
        /// The texture, tiled with every other tile reflected.
        Mirror = "mirror",
    }
}

/// An external image: a file, or what the host binds to a parameter.
///
/// The runtime provides it as a texture with the bottom row first, with mips. A source has one entry for each
/// [`ImageKind`] in which the graph uses it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// The parameter through which a host can replace it.
    pub parameter: Option<String>,
    /// The file to use unless the host replaces it.
    pub asset: Option<AssetId>,
    /// How its texels are converted.
    pub kind: ImageKind,
}

define_named_enum! {
    /// How the texels of an [`Image`] are converted.
    pub enum ImageKind {
        /// To premultiplied colors in the plan's color space.
        Color = "color",
        /// Not at all: no profile, transfer function or premultiplication applies.
        Data = "data",
        /// Like `Data`, and the source must be a `.cube` file or a Hald image.
        ColorTable = "color_table",
    }
}

/// An image, video, color table or model that the runtime supplies. The plan does not say where it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AssetInfo {
    /// The name of the original file, without its directory.
    pub name: String,
}

//! What the host tells the planner about the device and about each frame.

use serde::Serialize;

use super::command::Viewport;
use crate::named_enum::define_named_enum;
use crate::pass::{Stage, Transfer};
use crate::program::FrameInput;
use crate::resource::TexelFormat;

/// The properties of a device that affect a frame's commands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct DeviceCapabilities {
    /// The stage that full-screen passes use where they have a choice.
    pub stage: Stage,
    /// Whether shaders run on the CPU, where clearing an attachment costs as much as writing it.
    pub is_software: bool,
    /// Whether 32-bit float textures can be render attachments. Otherwise compute shaders write them.
    pub can_render_floats: bool,
    /// The greatest width or height of a texture.
    pub max_texture_dimension: u32,
    /// The alignment in bytes of an offset into a uniform buffer: a power of two from 4 to 256.
    pub uniform_alignment: u32,
}

/// A GPU with WebGPU's default limits.
impl Default for DeviceCapabilities {
    fn default() -> Self {
        Self {
            stage: Stage::Fragment,
            is_software: false,
            can_render_floats: true,
            max_texture_dimension: 8192,
            uniform_alignment: 256,
        }
    }
}

/// Everything that may differ from one frame to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FrameInputs<'a> {
    /// The time in seconds.
    pub time: f64,
    /// The seconds since the previous frame.
    pub delta_time: f64,
    /// The number of earlier frames.
    pub frame_index: u64,
    /// The pointer's u and v from the bottom left, and 1 if it is pressed or 0 if not.
    pub pointer: [f64; 3],
    /// The current [`Parameters::values`](crate::Parameters::values).
    #[serde(with = "crate::floats")]
    pub parameters: &'a [f64],
    /// One entry for each of [`Plan::images`](crate::Plan::images).
    pub images: &'a [ImageInput],
    /// Where the frame goes.
    pub output: OutputTarget,
}

impl FrameInputs<'_> {
    /// The first frame at 60 frames per second, with the pointer at the center, and no parameters or images.
    pub fn new(output: OutputTarget) -> Self {
        Self {
            time: 0.0,
            delta_time: 1.0 / 60.0,
            frame_index: 0,
            pointer: [0.5, 0.5, 0.0],
            parameters: &[],
            images: &[],
            output,
        }
    }

    pub(super) fn get_value(&self, input: FrameInput) -> f64 {
        match input {
            FrameInput::Time => self.time,
            FrameInput::DeltaTime => self.delta_time,
            FrameInput::FrameIndex => self.frame_index as f64,
            FrameInput::Size(axis) => self.output.viewport.size[axis as usize].into(),
            FrameInput::Pointer(component) => self.pointer[usize::from(component)],
            FrameInput::ImageSize(image, axis) => self.images[image.to_index()].size[axis as usize].into(),
        }
    }
}

/// The state of one external image in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ImageInput {
    /// Its width and height.
    pub size: [u32; 2],
    /// Whether its texels may differ from those in the previous frame.
    pub has_changed: bool,
}

/// The properties of the host's texture that affect how a frame is written to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct OutputTarget {
    /// The part of the texture that the frame covers, from the top left.
    pub viewport: Viewport,
    /// Whether the frame replaces every texel: the viewport is the whole texture, and there is no blending.
    pub is_replaced: bool,
    /// The class of its format.
    pub precision: OutputPrecision,
    /// Samples per pixel.
    pub sample_count: u32,
    /// Whether it can be a render attachment.
    pub is_renderable: bool,
    /// Its format, if it can be bound as a storage texture.
    pub storage_format: Option<TexelFormat>,
    /// The conversion from the plan's color space to what shaders must write to it.
    pub transfer: Transfer,
}

impl OutputTarget {
    /// All of a single-sampled 8-bit render attachment of `size`, with no color conversion.
    pub fn new(size: [u32; 2]) -> Self {
        Self {
            viewport: Viewport::from_size(size),
            is_replaced: true,
            precision: OutputPrecision::Rgba8,
            sample_count: 1,
            is_renderable: true,
            storage_format: None,
            transfer: Transfer::None,
        }
    }
}

define_named_enum! {
    /// The classes of output format that the planner distinguishes.
    pub enum OutputPrecision {
        /// Four normalized bytes in any order, sRGB or not.
        Rgba8 = "rgba8",
        /// Four half floats.
        Rgba16Float = "rgba16float",
        /// Any number of 32-bit floats.
        Float32 = "float32",
        /// Any other color format.
        Other = "other",
    }
}

//! The root type of the format, and its version.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::ids::{AssetId, ImageId, PassId, TextureId};
use crate::index::IndexVec;
use crate::parameters::Parameters;
use crate::pass::{Pass, Resource};
use crate::program::{FrameInput, Instruction, Program};
use crate::resource::{AssetInfo, ColorSpace, Image, ImageKind, Lifetime, Texture, TextureBinding};

/// The version of the serialized form of a [`Plan`]. It increases with any change to that form or to its meaning.
pub const FORMAT_VERSION: u32 = 1;

/// A compiled graph: a program for the CPU, and the GPU passes that follow it in each frame.
///
/// A plan that did not come from the compiler may be inconsistent; [`Plan::validate`] checks it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// [`FORMAT_VERSION`] at the time that the plan was compiled.
    pub format_version: u32,
    /// The color space in which the passes compute.
    pub color_space: ColorSpace,
    /// Whether the output can change with time or the pointer.
    pub is_animated: bool,
    /// Whether it uses a floating-point hash, whose results differ between adapters.
    pub has_float_hash: bool,
    /// The numbers that a host can change.
    pub parameters: Parameters,
    /// The work on the CPU.
    pub program: Program,
    /// The nodes that contribute to `program`, each as its subgraph path.
    pub per_frame_nodes: Vec<String>,
    /// The files that `images` and meshes refer to.
    pub assets: IndexVec<AssetId, AssetInfo>,
    /// The external images.
    pub images: IndexVec<ImageId, Image>,
    /// The textures between passes.
    pub textures: IndexVec<TextureId, Texture>,
    /// The work on the GPU, in order.
    pub passes: IndexVec<PassId, Pass>,
    /// Every file that the graph reads, besides its own. These are paths on the compiling machine, and are not
    /// serialized.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
}

impl Plan {
    /// Returns whether each frame depends on the previous one.
    pub fn has_feedback(&self) -> bool {
        self.textures.iter().any(|texture| texture.lifetime == Lifetime::Feedback)
    }

    /// Returns whether any pass binds `image`.
    pub fn reads_image_texels(&self, image: ImageId) -> bool {
        self.passes.iter().any(|pass| pass.binds_resource(Resource::Texture(TextureBinding::Image(image))))
    }

    /// Returns whether the program reads the size of `image`.
    pub fn reads_image_size(&self, image: ImageId) -> bool {
        self.program.iter_instructions().any(|instruction| match instruction {
            Instruction::Input { input: FrameInput::ImageSize(measured_image, _), .. } => *measured_image == image,
            _ => false,
        })
    }

    /// Returns the conversion with which to load `image`, or `None` if the plan does not use it.
    ///
    /// If only its size is read, this is the kind of another entry with the same source whose texels are read, so that
    /// the runtime can use one texture for both.
    pub fn find_image_kind(&self, image: ImageId) -> Option<ImageKind> {
        let Image { parameter, asset, kind } = &self.images[image];
        if self.reads_image_texels(image) {
            return Some(*kind);
        }
        if !self.reads_image_size(image) {
            return None;
        }
        for (other_id, other) in self.images.iter_indexed() {
            if other.parameter == *parameter && other.asset == *asset && self.reads_image_texels(other_id) {
                return Some(other.kind);
            }
        }
        Some(*kind)
    }
}

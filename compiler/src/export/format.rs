//! The export formats and their names.

use std::fmt;

/// What a graph can be exported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One HTML page that uses WebGPU. It can express any graph.
    Web,
    /// An ES module for three.js.
    Three,
    /// A GLSL file that defines `mainImage`.
    Shadertoy,
    /// A Godot 4 shader.
    Godot,
    /// A shader for Unity's Universal Render Pipeline.
    Unity,
    /// A WGSL module for Bevy or any wgpu program.
    Wgsl,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 6] = [Self::Web, Self::Three, Self::Shadertoy, Self::Godot, Self::Unity, Self::Wgsl];

    /// Returns the name that `--to` takes and that messages show.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Web => "web",
            Self::Three => "three",
            Self::Shadertoy => "shadertoy",
            Self::Godot => "godot",
            Self::Unity => "unity",
            Self::Wgsl => "wgsl",
        }
    }

    /// Returns the label for a menu.
    pub fn get_title(self) -> &'static str {
        match self {
            Self::Web => "Web page",
            Self::Three => "three.js",
            Self::Shadertoy => "Shadertoy",
            Self::Godot => "Godot",
            Self::Unity => "Unity",
            Self::Wgsl => "WGSL",
        }
    }

    /// Returns the conventional file extension, without a dot.
    pub fn get_extension(self) -> &'static str {
        match self {
            Self::Web => "html",
            Self::Three => "js",
            Self::Shadertoy => "glsl",
            Self::Godot => "gdshader",
            Self::Unity => "shader",
            Self::Wgsl => "wgsl",
        }
    }

    /// Returns whether the file contains the graph's images, videos and models. The other formats only name them.
    pub(super) fn embeds_assets(self) -> bool {
        matches!(self, Self::Web | Self::Three)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

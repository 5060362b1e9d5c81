//! How the compiler refers to the files that a graph reads.

use std::ops::Index;
use std::path::PathBuf;

use effuse_plan::{AssetId, AssetInfo, ImageKind, IndexVec};

use crate::graph::Origin;

/// A file, and the means to read it.
#[derive(Clone, Debug)]
pub struct Asset {
    /// The resolved path.
    pub path: PathBuf,
    /// The origin of the graph that names it, whose reader loads it.
    pub origin: Origin,
}

/// One path is one file, whichever graph names it.
impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

/// The geometry of a mesh, with a model's file in place of its id.
pub type Shape = effuse_plan::Shape<Asset>;

/// An external image: a file, or what the host binds to a parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageSlot {
    /// The parameter through which a host can replace it.
    pub param: Option<String>,
    /// The file to read unless the host replaces it.
    pub file: Option<Asset>,
    /// Whether its texels are read as stored: no profile, transfer function or premultiplication applies.
    pub is_data: bool,
    /// Whether it must be a `.cube` file or a Hald image. It implies `is_data`.
    pub is_color_table: bool,
}

impl ImageSlot {
    /// Returns how its texels are converted.
    pub fn get_kind(&self) -> ImageKind {
        match self {
            Self { is_color_table: true, .. } => ImageKind::ColorTable,
            Self { is_data: true, .. } => ImageKind::Data,
            _ => ImageKind::Color,
        }
    }
}

/// The file behind each [`AssetId`] of a plan.
#[derive(Clone, Debug, Default)]
pub(crate) struct AssetTable(IndexVec<AssetId, Asset>);

impl AssetTable {
    /// Returns the id of `asset`. A new asset takes over `free_id` if that is given, and is appended otherwise.
    pub fn intern_asset(&mut self, asset: &Asset, free_id: Option<AssetId>) -> AssetId {
        if let Some(id) = self.0.iter_indices().find(|&id| self.0[id] == *asset) {
            return id;
        }
        let Some(id) = free_id else { return self.0.push(asset.clone()) };
        self.0[id] = asset.clone();
        id
    }

    /// Returns what a plan records about each asset, which reveals no directory.
    pub fn describe_assets(&self) -> IndexVec<AssetId, AssetInfo> {
        let get_file_name = |asset: &Asset| asset.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.0.iter().map(|asset| AssetInfo { name: get_file_name(asset) }).collect()
    }
}

impl Index<AssetId> for AssetTable {
    type Output = Asset;

    fn index(&self, id: AssetId) -> &Asset {
        &self.0[id]
    }
}

//! The typed indices through which the parts of a plan refer to each other. JSON holds them as numbers.

use serde::{Deserialize, Serialize};

use crate::define_index;

define_index! {
    /// An index into [`Registers`](crate::Registers).
    #[derive(Serialize, Deserialize)]
    pub struct Register;

    /// An index into [`Plan::passes`](crate::Plan::passes).
    #[derive(Serialize, Deserialize)]
    pub struct PassId;

    /// An index into [`Plan::textures`](crate::Plan::textures).
    #[derive(Serialize, Deserialize)]
    pub struct TextureId;

    /// An index into [`Plan::images`](crate::Plan::images).
    #[derive(Serialize, Deserialize)]
    pub struct ImageId;

    /// An index into [`Plan::assets`](crate::Plan::assets).
    #[derive(Serialize, Deserialize)]
    pub struct AssetId;

    /// An index into [`RenderStage::pipelines`](crate::RenderStage::pipelines).
    #[derive(Serialize, Deserialize)]
    pub struct PipelineId;

    /// An index into [`Scene::meshes`](crate::Scene::meshes).
    #[derive(Serialize, Deserialize)]
    pub struct MeshId;
}

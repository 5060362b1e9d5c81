//! Meshes, scenes and glTF models.

mod gltf;
mod scenes;

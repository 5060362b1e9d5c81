//! Images, videos and meshes as JSON, for the formats that contain their assets.

mod jpeg;
mod media;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::Serialize;

pub(super) use self::media::{EmbeddedMedia, MEDIA_SCRIPT, embed_media, read_media};
use crate::assets::{Shape, build_mesh};
use crate::error::{Error, Result};

/// Bytes that are serialized as a Base64 string.
#[derive(Debug, Serialize)]
pub(super) struct Base64(String);

impl Base64 {
    fn from_bytes(bytes: &[u8]) -> Self {
        Self(BASE64_STANDARD.encode(bytes))
    }
}

/// The buffers of an indexed triangle list.
#[derive(Debug, Serialize)]
pub(super) struct EmbeddedGeometry {
    /// Eight `f32` for each vertex: its position, normal and texture coordinates.
    vertices: Base64,
    /// Three `u32` for each triangle.
    indices: Base64,
}

pub(super) fn embed_geometry(shape: &Shape) -> Result<EmbeddedGeometry> {
    let mesh = build_mesh(shape)?;
    Ok(EmbeddedGeometry {
        vertices: Base64::from_bytes(bytemuck::cast_slice(&mesh.vertices)),
        indices: Base64::from_bytes(bytemuck::cast_slice(&mesh.indices)),
    })
}

pub(super) fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::Internal(format!("cannot serialize an export's data: {error}")))
}

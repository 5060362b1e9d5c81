//! A glTF file's container, buffers and accessors. `draco_gltf` reads them, and undoes meshopt and Draco compression.

use std::path::PathBuf;

use draco_gltf::{
    ComponentType, DecodeLimits, Document, GltfError, Import, ImportOptions, MeshIndex, PackedGeometry, PrimitiveIndex,
    ResourceLimits,
};

use super::schema::{Schema, get_item};
use super::{MAX_ELEMENT_COUNT, Result, describe_size_limit};
use crate::assets::asset::Asset;
use crate::limits;

/// The maximum number of bytes in all of a model's buffers, once they are decompressed.
const MAX_DECODED_BYTES: usize = 4 * limits::MAX_ASSET_BYTES;

impl Asset {
    /// Returns the external buffers of this glTF file. An invalid file has none: reading it reports the error.
    pub(crate) fn list_model_files(&self) -> Vec<PathBuf> {
        let bytes = self.origin.read_file(&self.path).unwrap_or_default();
        let Ok(container) = draco_gltf::parse_gltf_container(trim_file(&bytes)) else { return Vec::new() };
        let Ok(document) = Document::from_json_bytes(container.json) else { return Vec::new() };
        let uris = document.buffers().into_iter().filter_map(|buffer| buffer.value().get("uri")?.as_str());
        uris.filter(|uri| !uri.starts_with("data:")).map(|uri| self.resolve_uri(uri)).collect()
    }

    fn resolve_uri(&self, uri: &str) -> PathBuf {
        let relative_path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        self.origin.with_path(self.path.clone()).resolve_path(&relative_path)
    }
}

/// Drops the byte order mark that an editor puts before JSON, and any padding after a GLB's declared length.
fn trim_file(bytes: &[u8]) -> &[u8] {
    if let [b'g', b'l', b'T', b'F', _, _, _, _, rest @ ..] = bytes
        && let Some(length) = rest.first_chunk()
    {
        return bytes.get(..u32::from_le_bytes(*length) as usize).unwrap_or(bytes);
    }
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// The library labels any invalid index or range an "extension error", which would mislead.
fn describe_error(error: draco_gltf::Error) -> String {
    match error {
        draco_gltf::Error::Extension(cause) => cause,
        draco_gltf::Error::Container(cause) => cause.to_string(),
        draco_gltf::Error::Validation(causes) => causes.join("; "),
        other => other.to_string(),
    }
}

pub(super) struct ModelFile {
    pub schema: Schema,
    import: Import,
}

impl ModelFile {
    /// Parses the `bytes` of `asset`, and reads its buffers.
    pub fn parse(bytes: &[u8], asset: &Asset) -> Result<Self> {
        let bytes = trim_file(bytes);
        let container = draco_gltf::parse_gltf_container(bytes).map_err(|error| error.to_string())?;
        let schema: Schema =
            serde_json::from_slice(container.json).map_err(|error| format!("it is not valid glTF 2: {error}"))?;
        schema.check_required_extensions()?;
        let read_buffer = |uri: &str| {
            asset.origin.read_file(&asset.resolve_uri(uri)).map_err(|error| GltfError::Io(std::io::Error::other(error)))
        };
        let options = ImportOptions {
            resolver: Some(&read_buffer),
            limits: ResourceLimits {
                max_resource_bytes: Some(limits::MAX_ASSET_BYTES),
                max_total_buffer_bytes: Some(MAX_DECODED_BYTES),
                ..ResourceLimits::default()
            },
            draco_decode_limits: DecodeLimits::default()
                .with_max_faces(limits::MAX_TRIANGLE_COUNT)
                .with_max_decoded_bytes(limits::MAX_ASSET_BYTES as u64),
            ..ImportOptions::default()
        };
        let import = draco_gltf::import_slice_with_options(bytes, &options).map_err(describe_error)?;
        Ok(Self { schema, import })
    }

    pub fn read_accessor(&self, index: usize) -> Result<Elements> {
        let accessor = get_item(&self.schema.accessors, index, "accessor")?;
        if accessor.count > MAX_ELEMENT_COUNT {
            return Err(describe_size_limit());
        }
        let name = format!("accessor {index}");
        if accessor.buffer_view.is_none() && accessor.sparse.is_none() {
            return Ok(Elements { name, count: accessor.count, storage: None });
        }
        let source = self.import.accessor_source();
        let data = source.read_accessor(index).map_err(|error| format!("{name}: {}", describe_error(error)))?;
        let component_type = ComponentType::from_gltf(data.component_type.into());
        let storage = Storage {
            component_type: component_type.ok_or_else(|| format!("{name} has an invalid componentType"))?,
            component_count: data.components.into(),
            is_normalized: data.normalized,
            bytes: data.bytes,
        };
        Ok(Elements { name, count: data.count, storage: Some(storage) })
    }

    pub fn decode_draco(&self, mesh_index: usize, primitive_index: usize) -> Result<DracoPrimitive> {
        let geometry = self.import.read_primitive(PrimitiveIndex::new(MeshIndex(mesh_index), primitive_index));
        geometry.map(DracoPrimitive).map_err(|error| format!("KHR_draco_mesh_compression: {}", describe_error(error)))
    }
}

/// A decompressed list of triangles.
pub(super) struct DracoPrimitive(PackedGeometry);

impl DracoPrimitive {
    pub fn get_attribute(&self, semantic: &str) -> Option<Elements> {
        let attribute = self.0.attributes().iter().find(|attribute| attribute.semantic() == semantic)?;
        let storage = Storage {
            component_type: attribute.component_type(),
            component_count: attribute.components().into(),
            is_normalized: attribute.normalized(),
            bytes: attribute.bytes().to_vec(),
        };
        Some(Elements { name: semantic.into(), count: attribute.count(), storage: Some(storage) })
    }

    pub fn get_indices(&self) -> Option<Elements> {
        let indices = self.0.indices()?;
        let storage = Storage {
            component_type: indices.component_type(),
            component_count: 1,
            is_normalized: false,
            bytes: indices.bytes().to_vec(),
        };
        Some(Elements { name: "the index list".into(), count: indices.count(), storage: Some(storage) })
    }
}

/// The scalars, vectors or matrices of an accessor.
pub(super) struct Elements {
    /// What errors call them.
    name: String,
    count: usize,
    /// `None` if they are all zero.
    storage: Option<Storage>,
}

struct Storage {
    component_type: ComponentType,
    component_count: usize,
    is_normalized: bool,
    /// Tightly packed, and little-endian.
    bytes: Vec<u8>,
}

impl Elements {
    /// Fails unless there is one element for each of `vertex_count` vertices.
    pub fn check_count(self, vertex_count: usize) -> Result<Self> {
        if self.count != vertex_count {
            return Err(format!("{} has {} elements for {vertex_count} vertices", self.name, self.count));
        }
        Ok(self)
    }

    /// Returns the elements, which must have `N` components each, as dequantized floats.
    pub fn decode<const N: usize>(&self) -> Result<Vec<[f32; N]>> {
        self.convert(|value| value as f32)
    }

    /// Returns the elements as integers. A negative or fractional one becomes an index that is never in range.
    pub fn decode_indices<const N: usize>(&self) -> Result<Vec<[u32; N]>> {
        self.convert(|value| if f64::from(value as u32) == value { value as u32 } else { u32::MAX })
    }

    fn convert<T: Copy, const N: usize>(&self, convert: impl Fn(f64) -> T) -> Result<Vec<[T; N]>> {
        let Some(storage) = &self.storage else { return Ok(vec![[convert(0.0); N]; self.count]) };
        if storage.component_count != N {
            return Err(format!("{} has {} components, where {N} are expected", self.name, storage.component_count));
        }
        let (read, maximum): (fn(&[u8]) -> f64, f64) = match storage.component_type {
            ComponentType::I8 => (|bytes| bytes[0].cast_signed().into(), i8::MAX.into()),
            ComponentType::U8 => (|bytes| bytes[0].into(), u8::MAX.into()),
            ComponentType::I16 => (|bytes| i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
            ComponentType::U16 => (|bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
            ComponentType::U32 => (|bytes| read_u32(bytes).into(), u32::MAX.into()),
            ComponentType::F32 => (|bytes| f32::from_bits(read_u32(bytes)).into(), 1.0),
            other => return Err(format!("{} has the unsupported componentType {}", self.name, other.to_gltf())),
        };
        let is_normalized = storage.is_normalized && storage.component_type != ComponentType::F32;
        let width = storage.component_type.byte_width();
        let read_element = |bytes: &[u8]| {
            std::array::from_fn(|component| {
                let value = read(&bytes[component * width..]);
                convert(if is_normalized { (value / maximum).max(-1.0) } else { value })
            })
        };
        Ok(storage.bytes.chunks_exact(N * width).map(read_element).collect())
    }
}

fn read_u32(bytes: &[u8]) -> u32 {
    u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])
}

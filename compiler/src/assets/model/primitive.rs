//! One primitive of a glTF mesh: its triangles, and its vertices after morphing.

use draco_gltf::{KHR_DRACO_MESH_COMPRESSION, PrimitiveMode};
use glam::{Mat4, Vec2, Vec3};

use super::Result;
use super::file::{DracoPrimitive, Elements, ModelFile};
use super::schema::{PrimitiveSchema, get_item};

/// Every list of vertex data has the same length, and the triangles' indices are below it.
pub(super) struct Primitive {
    pub positions: Vec<Vec3>,
    pub normals: Option<Vec<Vec3>>,
    /// With v pointing up.
    pub uvs: Vec<Vec2>,
    /// For a skinned primitive, the transform from each vertex to the scene.
    pub skin_transforms: Option<Vec<Mat4>>,
    pub triangles: Vec<[u32; 3]>,
}

impl Primitive {
    /// Returns `None` for a primitive with no triangles. `joint_transforms` are those of the node's skin.
    pub fn read(
        file: &ModelFile,
        mesh_index: usize,
        primitive_index: usize,
        morph_weights: &[f32],
        joint_transforms: Option<&[Mat4]>,
    ) -> Result<Option<Self>> {
        let schema = &file.schema.meshes[mesh_index].primitives[primitive_index];
        let mode = match schema.mode {
            Some(mode) => PrimitiveMode::from_gltf(mode).ok_or_else(|| format!("{mode} is not a primitive mode"))?,
            None => PrimitiveMode::Triangles,
        };
        if !matches!(mode, PrimitiveMode::Triangles | PrimitiveMode::TriangleStrip | PrimitiveMode::TriangleFan) {
            return Ok(None);
        }
        let is_compressed = schema.extensions.contains_key(KHR_DRACO_MESH_COMPRESSION);
        let draco = is_compressed.then(|| file.decode_draco(mesh_index, primitive_index)).transpose()?;
        let reader = Reader { file, schema, draco, morph_weights };
        let Some(positions) = reader.read_morphed::<3>("POSITION", None)? else { return Ok(None) };
        let vertex_count = positions.len();
        let triangles = reader.read_triangles(mode, vertex_count)?;
        if triangles.is_empty() {
            return Ok(None);
        }
        let normals = reader.read_morphed::<3>("NORMAL", Some(vertex_count))?;
        let skin_transforms = match joint_transforms {
            Some(joint_transforms) => reader.read_skin_transforms(joint_transforms, vertex_count)?,
            None => None,
        };
        Ok(Some(Self {
            positions: positions.into_iter().map(Vec3::from).collect(),
            normals: normals.map(|normals| normals.into_iter().map(Vec3::from).collect()),
            uvs: reader.read_uvs(vertex_count)?,
            skin_transforms,
            triangles,
        }))
    }
}

struct Reader<'a> {
    file: &'a ModelFile,
    schema: &'a PrimitiveSchema,
    draco: Option<DracoPrimitive>,
    morph_weights: &'a [f32],
}

impl Reader<'_> {
    /// Returns the attribute `semantic` if the primitive has it, checked against `vertex_count` if that is known.
    fn read_attribute(&self, semantic: &str, vertex_count: Option<usize>) -> Result<Option<Elements>> {
        let elements = match (&self.draco, self.schema.attributes.get(semantic)) {
            (Some(draco), _) => draco.get_attribute(semantic),
            (None, Some(&accessor)) => Some(self.file.read_accessor(accessor)?),
            (None, None) => None,
        };
        match (elements, vertex_count) {
            (Some(elements), Some(vertex_count)) => elements.check_count(vertex_count).map(Some),
            (elements, _) => Ok(elements),
        }
    }

    /// Returns an attribute with the weighted displacements of the morph targets added.
    fn read_morphed<const N: usize>(
        &self,
        semantic: &str,
        vertex_count: Option<usize>,
    ) -> Result<Option<Vec<[f32; N]>>> {
        let Some(elements) = self.read_attribute(semantic, vertex_count)? else { return Ok(None) };
        let mut values = elements.decode::<N>()?;
        for (target, &weight) in self.schema.targets.iter().zip(self.morph_weights) {
            let Some(&accessor) = target.get(semantic).filter(|_| weight != 0.0) else { continue };
            let displacements = self.file.read_accessor(accessor)?.check_count(values.len())?.decode::<N>()?;
            for (value, displacement) in values.as_flattened_mut().iter_mut().zip(displacements.as_flattened()) {
                *value += weight * displacement;
            }
        }
        Ok(Some(values))
    }

    fn read_uvs(&self, vertex_count: usize) -> Result<Vec<Vec2>> {
        let Some(uvs) = self.read_morphed::<2>("TEXCOORD_0", Some(vertex_count))? else {
            return Ok(vec![Vec2::ZERO; vertex_count]);
        };
        let transform = self.file.schema.find_uv_transform(self.schema.material)?;
        let top_down_uvs = uvs.into_iter().map(|uv| transform.transform_point2(uv.into()));
        Ok(top_down_uvs.map(|uv| Vec2::new(uv.x, 1.0 - uv.y)).collect())
    }

    fn read_triangles(&self, mode: PrimitiveMode, vertex_count: usize) -> Result<Vec<[u32; 3]>> {
        let (elements, mode) = match &self.draco {
            Some(draco) => (draco.get_indices(), PrimitiveMode::Triangles),
            None => (self.schema.indices.map(|accessor| self.file.read_accessor(accessor)).transpose()?, mode),
        };
        let indices = match elements {
            Some(elements) => elements.decode_indices::<1>()?.into_flattened(),
            None => (0..vertex_count as u32).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertex_count) {
            return Err(format!("a triangle uses vertex {index} of {vertex_count}"));
        }
        Ok(match mode {
            PrimitiveMode::TriangleFan => {
                indices.windows(2).skip(1).map(|edge| [indices[0], edge[0], edge[1]]).collect()
            }
            PrimitiveMode::TriangleStrip => {
                let windows = indices.windows(3).enumerate();
                windows.map(|(index, corners)| [corners[index % 2], corners[1 - index % 2], corners[2]]).collect()
            }
            _ => indices.as_chunks().0.to_vec(),
        })
    }

    /// Returns each vertex's weighted mean of `joint_transforms`, or `None` if the primitive has no joints.
    fn read_skin_transforms(&self, joint_transforms: &[Mat4], vertex_count: usize) -> Result<Option<Vec<Mat4>>> {
        if !self.schema.attributes.contains_key("JOINTS_0") {
            return Ok(None);
        }
        let mut sums = vec![(Mat4::ZERO, 0.0); vertex_count];
        for set in 0.. {
            let Some(joints) = self.read_attribute(&format!("JOINTS_{set}"), Some(vertex_count))? else { break };
            let weights = self.read_attribute(&format!("WEIGHTS_{set}"), Some(vertex_count))?;
            let weights = weights.ok_or_else(|| format!("a primitive has JOINTS_{set} but no WEIGHTS_{set}"))?;
            let influences = joints.decode_indices::<4>()?.into_iter().zip(weights.decode::<4>()?);
            for ((transform_sum, weight_sum), (joints, weights)) in sums.iter_mut().zip(influences) {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
                    *transform_sum += *get_item(joint_transforms, joint as usize, "joint")? * weight;
                    *weight_sum += weight;
                }
            }
        }
        // Quantized weights do not sum to exactly 1. A vertex with no weight follows the first joint.
        let first_joint = *get_item(joint_transforms, 0, "joint")?;
        let normalize = |(transform, weight): (Mat4, f32)| if weight == 0.0 { first_joint } else { transform / weight };
        Ok(Some(sums.into_iter().map(normalize).collect()))
    }
}

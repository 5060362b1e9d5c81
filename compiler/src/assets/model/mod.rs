//! The triangles of a glTF file's scene in its default pose, as one mesh. Materials and animations are left out.
//!
//! `file` reads the container and its accessors, `schema` is the scene's JSON, `primitive` decodes one primitive with
//! its morph targets, and this module transforms primitives by their nodes, instances and skins.

mod file;
mod primitive;
mod schema;

use glam::{Mat3, Mat4, Quat, Vec3};

use self::file::ModelFile;
use self::primitive::Primitive;
use self::schema::{Node, get_item};
use super::mesh::TriangleMesh;
use crate::assets::asset::Asset;
use crate::error::Error;
use crate::limits;

/// The error is the cause, without the file's path.
type Result<T> = std::result::Result<T, String>;

/// The maximum number of vertices or indices in a model: three for each triangle.
const MAX_ELEMENT_COUNT: usize = 3 * limits::MAX_TRIANGLE_COUNT as usize;

pub(super) fn read_model(asset: &Asset) -> crate::error::Result<TriangleMesh> {
    let bytes = asset.origin.read_file(&asset.path)?;
    ModelFile::parse(&bytes, asset).and_then(|file| read_scene(&file)).map_err(|cause| Error::file(&asset.path, cause))
}

fn read_scene(file: &ModelFile) -> Result<TriangleMesh> {
    let schema = &file.schema;
    let world_transforms = compute_world_transforms(&schema.nodes)?;
    let mut pending = get_item(&schema.scenes, schema.scene, "scene")?.nodes.clone();
    let mut is_visited = vec![false; schema.nodes.len()];
    let mut output = TriangleMesh::default();
    while let Some(index) = pending.pop() {
        let node = get_item(&schema.nodes, index, "node")?;
        if std::mem::replace(&mut is_visited[index], true) || !node.is_visible() {
            continue;
        }
        pending.extend(&node.children);
        add_node(&mut output, file, index, &world_transforms).map_err(|cause| format!("node {index}: {cause}"))?;
    }
    if output.indices.is_empty() {
        return Err("its scene has no triangles".into());
    }
    if output.vertices.as_flattened().iter().any(|component| !component.is_finite()) {
        return Err("a vertex is infinite or NaN".into());
    }
    Ok(output)
}

/// Returns the transform from each node to the scene. A skin's joints need not be in the scene, so all are computed.
fn compute_world_transforms(nodes: &[Node]) -> Result<Vec<Mat4>> {
    let mut has_parent = vec![false; nodes.len()];
    for &child in nodes.iter().flat_map(|node| &node.children) {
        get_item(nodes, child, "node")?;
        if std::mem::replace(&mut has_parent[child], true) {
            return Err(format!("its nodes do not form a tree: node {child} has two parents"));
        }
    }
    let roots = (0..nodes.len()).filter(|&index| !has_parent[index]);
    let mut pending: Vec<(usize, Mat4)> = roots.map(|index| (index, Mat4::IDENTITY)).collect();
    let mut transforms = vec![None; nodes.len()];
    while let Some((index, parent_transform)) = pending.pop() {
        let transform = parent_transform * nodes[index].get_local_transform();
        transforms[index] = Some(transform);
        pending.extend(nodes[index].children.iter().map(|&child| (child, transform)));
    }
    transforms
        .into_iter()
        .collect::<Option<_>>()
        .ok_or_else(|| "its nodes do not form a tree: they have a cycle".into())
}

fn add_node(output: &mut TriangleMesh, file: &ModelFile, node_index: usize, world_transforms: &[Mat4]) -> Result<()> {
    let node = &file.schema.nodes[node_index];
    let Some(mesh_index) = node.mesh else { return Ok(()) };
    let mesh = get_item(&file.schema.meshes, mesh_index, "mesh")?;
    let morph_weights = node.weights.as_ref().unwrap_or(&mesh.weights);
    let joint_transforms = node.skin.map(|skin| read_joint_transforms(file, skin, world_transforms)).transpose()?;
    let instances = read_instances(file, node)?;
    for primitive_index in 0..mesh.primitives.len() {
        let joints = joint_transforms.as_deref();
        let Some(primitive) = Primitive::read(file, mesh_index, primitive_index, morph_weights, joints)? else {
            continue;
        };
        let output_count = output.vertices.len().max(output.indices.len());
        let added_count = primitive.positions.len().max(3 * primitive.triangles.len()).saturating_mul(instances.len());
        if added_count > MAX_ELEMENT_COUNT - output_count {
            return Err(describe_size_limit());
        }
        match &primitive.skin_transforms {
            // The joints alone position a skinned mesh: glTF ignores the transform of its node.
            Some(transforms) => add_primitive(output, &primitive, |vertex| transforms[vertex]),
            None => {
                for instance in &instances {
                    let transform = world_transforms[node_index] * *instance;
                    add_primitive(output, &primitive, |_| transform);
                }
            }
        }
    }
    Ok(())
}

fn describe_size_limit() -> String {
    format!("the model is over the limit of {} triangles; simplify it", limits::MAX_TRIANGLE_COUNT)
}

/// Returns, for each joint of a skin, the transform from the mesh's bind pose to the scene.
fn read_joint_transforms(file: &ModelFile, skin_index: usize, world_transforms: &[Mat4]) -> Result<Vec<Mat4>> {
    let skin = get_item(&file.schema.skins, skin_index, "skin")?;
    let inverse_binds =
        skin.inverse_bind_matrices.map(|accessor| file.read_accessor(accessor)?.decode()).transpose()?;
    let mut transforms = Vec::new();
    for (index, &joint) in skin.joints.iter().enumerate() {
        let inverse_bind = match &inverse_binds {
            Some(matrices) => Mat4::from_cols_array(get_item(matrices, index, "inverse bind matrix")?),
            None => Mat4::IDENTITY,
        };
        transforms.push(*get_item(world_transforms, joint, "node")? * inverse_bind);
    }
    Ok(transforms)
}

/// Returns the transform of each instance of a node's mesh, relative to the node. There is at least one.
fn read_instances(file: &ModelFile, node: &Node) -> Result<Vec<Mat4>> {
    let Some(instancing) = &node.extensions.instancing else { return Ok(vec![Mat4::IDENTITY]) };
    let mut transforms = Vec::new();
    // Each transform multiplies those before it from the left.
    for name in ["SCALE", "ROTATION", "TRANSLATION"] {
        let Some(&accessor) = instancing.attributes.get(name) else { continue };
        let data = file.read_accessor(accessor)?;
        let factors: Vec<Mat4> = match name {
            "SCALE" => data.decode()?.into_iter().map(|scale| Mat4::from_scale(scale.into())).collect(),
            "ROTATION" => data.decode()?.into_iter().map(|rotation| Mat4::from_quat(to_rotation(rotation))).collect(),
            _ => data.decode()?.into_iter().map(|offset| Mat4::from_translation(offset.into())).collect(),
        };
        if transforms.is_empty() {
            transforms = factors;
        } else if transforms.len() == factors.len() {
            transforms = factors.into_iter().zip(transforms).map(|(factor, transform)| factor * transform).collect();
        } else {
            return Err(format!("{name} has {} instances, where {} are expected", factors.len(), transforms.len()));
        }
    }
    Ok(if transforms.is_empty() { vec![Mat4::IDENTITY] } else { transforms })
}

/// Quantized quaternions are only nearly of unit length.
fn to_rotation(components: [f32; 4]) -> Quat {
    glam::Vec4::from(components).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// Appends `primitive`, with each vertex moved by `get_transform` of its index. Without normals it is flat shaded.
fn add_primitive(output: &mut TriangleMesh, primitive: &Primitive, get_transform: impl Fn(usize) -> Mat4) {
    let get_position = |vertex: usize| get_transform(vertex).transform_point3(primitive.positions[vertex]);
    let first_vertex = output.vertices.len() as u32;
    for (vertex, &normal) in primitive.normals.iter().flatten().enumerate() {
        output.push_vertex(
            get_position(vertex),
            transform_normal(get_transform(vertex), normal),
            primitive.uvs[vertex],
        );
    }
    for &[a, b, c] in &primitive.triangles {
        let is_mirrored = Mat3::from_mat4(get_transform(a as usize)).determinant() < 0.0;
        let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
        if primitive.normals.is_some() {
            output.indices.extend(corners.map(|corner| first_vertex + corner));
            continue;
        }
        let positions = corners.map(|corner| get_position(corner as usize));
        let normal = (positions[1] - positions[0]).cross(positions[2] - positions[0]).normalize_or_zero();
        for (corner, position) in corners.into_iter().zip(positions) {
            output.indices.push(output.vertices.len() as u32);
            output.push_vertex(position, normal, primitive.uvs[corner as usize]);
        }
    }
}

/// Uses the cofactors in place of the inverse transpose, since they stay finite when a scale is 0.
fn transform_normal(transform: Mat4, normal: Vec3) -> Vec3 {
    let linear = Mat3::from_mat4(transform);
    let Mat3 { x_axis, y_axis, z_axis } = linear;
    let cofactors = Mat3::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    let sign = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
    (sign * (cofactors * normal)).normalize_or_zero()
}

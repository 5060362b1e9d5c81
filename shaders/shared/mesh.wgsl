// What all mesh nodes do with their shape.

// About x, then y, then z, in degrees.
fn turned_3d(v: vec3f, angles: vec3f) -> vec3f {
    let about_x = vec3f(v.x, turned(v.yz, angles.x));
    let about_y = vec3f(turned(about_x.zx, angles.y), about_x.y).yzx;
    return vec3f(turned(about_y.xy, angles.z), about_y.z);
}

struct Placement { position: vec3f, rotation: vec3f, scale: vec3f }

fn to_world(local: vec3f, placement: Placement) -> vec3f {
    return turned_3d(local * placement.scale, placement.rotation) + placement.position;
}

// An intrinsic: the same mesh with its front and back swapped while `is_mirrored`, a per-frame value, holds.
fn mirror_mesh(original: Mesh, is_mirrored: bool) -> Mesh { return original; }

// Whether `scale` turns a shape inside out. A side of 0 counts as positive.
fn is_mirroring(scale: vec3f) -> bool {
    return ((scale.x < 0.0) != (scale.y < 0.0)) != (scale.z < 0.0);
}

// Normals stretch by the cofactors, which stay finite when a side is 0, and point inward under a mirroring scale.
fn stretched_normal(normal: vec3f, scale: vec3f) -> vec3f {
    return normal * (scale.yzx * select(1.0, -1.0, is_mirroring(scale))) * scale.zxy;
}

// `size` is part of the shape, so local positions and offsets are in its units.
fn mesh(shape: vec4i, size: vec3f, color: vec4f, offset: vec3f, placement: Placement, flags: vec4<bool>) -> Mesh {
    let local = mesh_vertex().position * size;
    let normal = unit(stretched_normal(mesh_vertex().normal, size));
    let world_normal = unit(turned_3d(stretched_normal(normal, placement.scale), placement.rotation));
    let place = Surface(local, normal, to_world(local, placement), world_normal);
    let placed = make_mesh(shape, flags, place, to_world(local + offset, placement), color);
    return mirror_mesh(placed, is_mirroring(size) != is_mirroring(placement.scale));
}

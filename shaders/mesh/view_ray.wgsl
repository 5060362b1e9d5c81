/// The direction from the camera through this pixel, one unit long. Use it in a scene's background or surfaces.
fn main() -> vec3f {
    return unit(view_ray());
}

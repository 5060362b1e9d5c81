/// Draws meshes through a perspective camera. The result is an image like any other.
///
/// - mesh: What to draw. `meshes` gathers several.
/// - background = #000000: A color, an image or a `sky`.
/// - eye = [0, 1.5, 3] (-10 to 10, per frame): Where the camera is.
/// - look_at = [0, 0, 0] (-10 to 10, per frame): What it points at.
/// - fov = 45 (10 to 120, per frame): The angle from the bottom of the frame to the top, in degrees.
/// - near = 0.1 (0.01 to 1, per frame): Nothing nearer is drawn.
/// - far = 1000 (10 to 1000, per frame): Nothing further is drawn.
/// - multisample = false (fixed): Smooths the meshes' edges with four samples in each pixel.
///
/// Example: {"mesh": "@meshes", "background": "@sky", "multisample": true}
fn main(
    mesh: Mesh, background: Color, eye: vec3f, look_at: vec3f, fov: f32, near: f32, far: f32, multisample: bool,
) -> Color {
    let back = unit(eye - look_at);
    // Seen from straight above or below, x runs to the right.
    let right = select(unit(vec3f(back.z, 0.0, -back.x)), vec3f(1.0, 0.0, 0.0), back.x == 0.0 && back.z == 0.0);
    let up = cross(back, right);
    let reach = tan(radians(fov) * 0.5) * vec2f(aspect(), 1.0);
    let ahead = vec4f(-back, dot(back, eye));
    let depth = (ahead - vec4f(0.0, 0.0, 0.0, near)) * far / (far - near);
    let camera = mat4x4f(vec4f(right, -dot(right, eye)) / reach.x, vec4f(up, -dot(up, eye)) / reach.y, depth, ahead);

    let aside = (current_uv() * 2.0 - 1.0) * reach;
    let ray = right * aside.x + up * aside.y - back;
    let drawn = draw(mesh, premultiplied(background), ray, transpose(camera), select(1, 4, multisample));
    return unpremultiplied(tap(drawn, current_pixel()));
}

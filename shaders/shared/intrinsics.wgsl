// Operations that WGSL cannot express. The compiler knows these functions by name and never runs their bodies.

// A port of any width. The function is called once for each component.
alias Any = f32;
// A port of any width, all at once and padded with zeros.
alias Vector = vec4f;
// Red, green, blue and straight alpha.
alias Color = vec4f;

struct Image { id: i32 }
struct Picture { id: i32 }
struct Mesh { id: i32 }
struct Model { id: i32 }

struct Stop { at: f32, color: vec4f }
struct Gradient { count: i32, stops: array<Stop, 32> }
// Each point is x, y and the easing that leads on from it.
struct Curve { count: i32, points: array<vec3f, 32> }

struct Vertex { position: vec3f, normal: vec3f, uv: vec2f }
struct Surface { position: vec3f, normal: vec3f, world_position: vec3f, world_normal: vec3f }

fn current_uv() -> vec2f { return vec2f(); }
fn current_time() -> f32 { return 0.0; }
fn frame_step() -> f32 { return 0.0; }
fn frame_index() -> f32 { return 0.0; }
fn frame_size() -> vec2f { return vec2f(); }
// u, v, and 1 while it is pressed.
fn pointer_state() -> vec3f { return vec3f(); }
fn view_ray() -> vec3f { return vec3f(); }
fn mesh_surface() -> Surface { return Surface(); }
fn mesh_vertex() -> Vertex { return Vertex(); }

// Whether the node's ports of any width hold a color.
fn is_color() -> bool { return false; }
// Whether the node's first input is a `Color` port that was given a scalar.
fn is_scalar_input() -> bool { return false; }
// Whether the graph's color space is linear.
fn is_linear() -> bool { return false; }
// Whether an `optional` input was given.
fn is_given(input: f32) -> bool { return false; }

// All that `field` depends on, evaluated at another uv.
fn at(field: vec4f, uv: vec2f) -> vec4f { return field; }
// `field` with the wire into the node's `p` moved, or with uv moved if there is no such wire.
fn moved(field: vec4f, by: vec2f) -> vec4f { return field; }

// A position that jumps, with how it should be taken to change from pixel to pixel, so that images show no seams.
fn sloped(position: vec2f, across: vec2f, up: vec2f) -> vec2f { return position; }
// How much `value` changes per pixel along x and y. Unlike `dpdx` and `dpdy`, it is right next to a jump or a fold.
fn get_pixel_gradient(value: f32) -> vec2f { return vec2f(); }
// States that `value` is a continuous function of `position`, as noise is, which makes its gradient cheaper.
fn mark_continuous(value: f32, position: vec2f) -> f32 { return value; }
// States that `get_pixel_gradient` may use the gradient of `proxy` for `value`, because it is cheaper or more robust.
fn mark_gradient(value: f32, proxy: f32) -> f32 { return value; }
// States that a signed distance falls to `-depth` inside its shape, so that a thin shape gets the right coverage.
// While `depth` is less than `disc_limit` pixels, the shape is antialiased as a disc of that radius.
fn mark_interior(distance: f32, depth: f32, disc_limit: f32) -> f32 { return distance; }
// The minimum of a signed distance, its disc limit, and 1 if those are known. They follow unions and offsets.
fn get_interior(distance: f32) -> vec3f { return vec3f(); }
// The same for the negated distance, whose shapes are what has been cut out.
fn get_hole_interior(distance: f32) -> vec3f { return vec3f(); }

const AUTOMATIC = 0;
// `field` at the centers of a grid of `size` over the unit square. `bits` is AUTOMATIC, or 1, 2 or 3 for 32, 16 or 8.
// `reads` is how often a loop reads each pixel, or 0 to have the compiler count.
fn store(field: vec4f, size: vec2f, bits: i32, reads: i32) -> Picture { return Picture(); }
fn picture_size(of_picture: Picture) -> vec2f { return vec2f(); }
// The pixel that holds a point, which is in pixels from the bottom left. The edges are clamped.
fn texel(of_picture: Picture, point: vec2f) -> vec4f { return vec4f(); }
// The same, interpolated between pixel centers.
fn tap(of_picture: Picture, point: vec2f) -> vec4f { return vec4f(); }
// The same with a `wrap` mode: 0 to clamp, 1 to repeat or 2 to mirror.
fn tap_with_wrap(of_picture: Picture, point: vec2f, wrap: i32) -> vec4f { return vec4f(); }
// The same for an image of straight alpha: if the node's ports hold a color, each texel is weighted by its alpha.
fn tap_straight(of_picture: Picture, point: vec2f, wrap: i32) -> vec4f { return vec4f(); }
// `coordinate` repeated or mirrored into the range from 0 to `size`. A `wrap` of 0 leaves it as it is.
fn wrap_coordinate(coordinate: f32, size: f32, wrap: i32) -> f32 { return coordinate; }

// Images give colors that are multiplied by alpha. `wrap` is 0 to clamp, 1 to repeat or 2 to mirror.
fn sample(image: Image, uv: vec2f, wrap: i32, nearest: bool) -> vec4f { return vec4f(); }
fn sample_level(image: Image, uv: vec2f, wrap: i32, nearest: bool, level: f32) -> vec4f { return vec4f(); }
// The same image with its texels as stored: no profile, transfer function or premultiplication is applied.
fn as_data(image: Image) -> Image { return image; }
// The same as `as_data`, for a `.cube` file or a Hald image. Any other file is an error.
fn as_color_table(image: Image) -> Image { return image; }
fn image_size(image: Image) -> vec2f { return vec2f(); }
fn image_texel(image: Image, point: vec2f) -> vec4f { return vec4f(); }

// `shape` is plane, sphere, box or model as 0 to 3, then the segments each way, then the model.
// `flags` are two sides, blending, depth test and depth write.
fn make_mesh(shape: vec4i, flags: vec4<bool>, place: Surface, world: vec3f, color: vec4f) -> Mesh { return Mesh(); }
fn joined(first: Mesh, second: Mesh) -> Mesh { return first; }
// The background and the image are multiplied by alpha.
fn draw(meshes: Mesh, background: vec4f, ray: vec3f, camera: mat4x4f, samples: i32) -> Picture { return Picture(); }

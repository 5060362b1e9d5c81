//! The limits of Effuse. Input that exceeds one is rejected at once, with an error that names the limit.

/// The size of a graph file.
pub const MAX_GRAPH_BYTES: usize = 32 << 20;
/// The JSON values in a graph file, counted by their commas. A parsed value takes far more memory than its text.
pub const MAX_GRAPH_VALUE_COUNT: usize = 2_000_000;
/// The size of a node file.
pub const MAX_NODE_FILE_BYTES: usize = 256 << 10;
/// The size of an image, color table or model file.
pub const MAX_ASSET_BYTES: usize = 512 << 20;
/// The nodes in a graph after its subgraphs are expanded.
pub const MAX_NODE_COUNT: usize = 250_000;
/// The nesting depth of subgraphs.
pub const MAX_SUBGRAPH_DEPTH: usize = 64;
/// The nesting depth of brackets, and of function calls, in WGSL.
pub const MAX_CODE_DEPTH: usize = 48;
/// The operators in one WGSL statement or expression, and the `else` branches in one node file.
pub const MAX_STATEMENT_OPERATOR_COUNT: usize = 1000;
/// The scalars in one WGSL variable.
pub const MAX_VARIABLE_SCALAR_COUNT: usize = 4096;
/// The IR values of a graph, counting each position at which a node is evaluated.
pub const MAX_OPERATION_COUNT: usize = 1_000_000;
/// The iterations of all loops together, for one pixel of one pass. Lavapipe stops loops at 65,535.
pub const MAX_PIXEL_ITERATION_COUNT: u32 = 60_000;
/// The iterations of all loops together that the CPU runs for one frame.
pub const MAX_FRAME_ITERATION_COUNT: u32 = effuse_plan::limits::MAX_FRAME_ITERATION_COUNT;
/// The scalar uniforms of one pass. They fill the 64 KiB that WebGPU allows for a uniform block.
pub const MAX_UNIFORM_COUNT: usize = 16_000;
/// The passes in a frame.
pub const MAX_PASS_COUNT: usize = 1024;
/// The width and the height of a frame or a video, unless the device's own limit is lower.
pub const MAX_FRAME_DIMENSION: u32 = 16_384;
/// The pixels in an image file.
pub const MAX_IMAGE_PIXEL_COUNT: u64 = 200_000_000;
/// The triangles in one mesh.
pub const MAX_TRIANGLE_COUNT: u64 = effuse_plan::limits::MAX_TRIANGLE_COUNT;
/// The total size of one effect's intermediate textures.
pub const MAX_TEXTURE_BYTES: u64 = effuse_plan::limits::MAX_TEXTURE_BYTES;
/// The earlier frames that are simulated to reach a time, in a graph with feedback.
pub const MAX_FEEDBACK_FRAME_COUNT: u64 = 250_000;
/// The stops in a gradient, and the points in a curve.
pub const MAX_STOP_COUNT: usize = 32;
/// The diagnostics that are reported for one graph.
pub const MAX_DIAGNOSTIC_COUNT: usize = 200;

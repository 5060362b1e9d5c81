//! The limits that apply to a plan at run time. Exceeding one is an error that names it.

/// Iterations of all loops together that the CPU runs for one frame.
pub const MAX_FRAME_ITERATION_COUNT: u32 = 4_000_000;
/// Bytes of textures that one effect may hold between its passes.
pub const MAX_TEXTURE_BYTES: u64 = 4 << 30;
/// Bytes in the uniform block of one pass, which is WebGPU's default limit.
pub const MAX_UNIFORM_BLOCK_BYTES: u32 = 64 << 10;
/// Bind groups of one pass, which is WebGPU's default limit.
pub const MAX_BIND_GROUP_COUNT: u32 = 4;
/// Triangles in one mesh.
pub const MAX_TRIANGLE_COUNT: u64 = 8_000_000;

//! The node library of Effuse: `<category>/<node>.wgsl`, and shared functions under `shared/`.

/// The WGSL functions `srgb_to_linear` and `linear_to_srgb`, which the engine's own shaders use too.
pub const SRGB: &str = include_str!("shared/srgb.wgsl");

static FILES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// Returns the category, the name without the extension, and the source text of each WGSL file, sorted.
pub fn files() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    FILES.iter().copied()
}

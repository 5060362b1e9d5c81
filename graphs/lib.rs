//! The effect graphs that ship with Effuse, with their subgraphs and images.

/// The path and the contents of each file, sorted by path.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

//! Lists the WGSL files, so that a new node needs no Rust.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=.");
    let mut paths = Vec::new();
    for category in fs::read_dir(env::var("CARGO_MANIFEST_DIR")?)? {
        let category = category?.path();
        if category.is_dir() {
            for entry in fs::read_dir(category)? {
                paths.push(entry?.path());
            }
        }
    }
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "wgsl"));
    paths.sort();

    let mut entries = String::new();
    for path in &paths {
        let category = path.parent().and_then(Path::file_name).ok_or("a node file has no category")?;
        let name = path.file_stem().ok_or("a node file has no name")?;
        writeln!(entries, "({category:?}, {name:?}, include_str!({path:?})),")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), format!("&[{entries}]"))?)
}

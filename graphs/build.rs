//! Lists the shipped files. The test references beside them are not shipped.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const DIRECTORIES: [&str; 3] = ["", "assets/", "parts/"];
const EXTENSIONS: [&str; 6] = [".json", ".jpg", ".png", ".gltf", ".cube", ".wgsl"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=.");
    let mut paths = Vec::new();
    for directory in DIRECTORIES {
        for entry in fs::read_dir(format!("./{directory}"))? {
            let path = format!("{directory}{}", entry?.file_name().to_string_lossy());
            let has_shipped_extension = EXTENSIONS.iter().any(|extension| path.ends_with(extension));
            if has_shipped_extension && !path.starts_with('.') && path != "effuse-test.json" {
                paths.push(path);
            }
        }
    }
    paths.sort();

    let mut entries = String::new();
    for path in paths {
        writeln!(entries, "({path:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))),")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), format!("&[{entries}]"))?)
}

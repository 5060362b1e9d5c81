//! The files in `tests/filetests`. Each is a Markdown page with an input and the compiler's output for it.
//!
//! The input is the fenced blocks `json options`, `json graph` and, if the graph uses `./node.wgsl`, `wgsl node.wgsl`.
//! Everything after [`OUTPUT_MARKER`] is generated.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use effuse::compiler::{DeviceProfile, Transform};
use effuse::{Graph, Options, Plan};
use serde::Deserialize;
use walkdir::WalkDir;

use crate::support::{create_constant_origin, get_repository_path};

const OUTPUT_MARKER: &str = "<!-- The rest of this file is generated. See docs/testing.md. -->";

/// A device profile that is the same on every machine.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    /// A GPU with WebGPU's default limits.
    Gpu,
    /// The profile of `effuse compile --software`.
    Software,
}

impl Device {
    pub fn to_profile(self) -> DeviceProfile {
        let gpu = DeviceProfile::default();
        match self {
            Self::Gpu => gpu,
            Self::Software => DeviceProfile { is_software: true, has_storage_buffers: false, ..gpu },
        }
    }
}

/// The contents of the block `json options`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OptionsBlock {
    device: Device,
    /// The only transforms that are enabled, by the names that `--without` takes.
    transforms: Vec<String>,
    /// Whether they apply even where they are not profitable, which keeps the graph small.
    #[serde(default)]
    force_transforms: bool,
}

impl OptionsBlock {
    fn to_options(&self) -> Options {
        let mut without = BTreeSet::from(Transform::ALL);
        for name in &self.transforms {
            let transform = Transform::ALL.into_iter().find(|transform| transform.as_str() == name);
            without.remove(&transform.unwrap_or_else(|| panic!("there is no transform `{name}`")));
        }
        let options = Options { without, ..Options::default() };
        options.with_device(self.device.to_profile()).with_forced_transforms(self.force_transforms)
    }
}

pub struct FileTest {
    pub path: PathBuf,
    /// The path relative to `tests/filetests`, without the extension.
    pub name: String,
    pub options: Options,
    graph: Graph,
    /// The text of the file up to [`OUTPUT_MARKER`].
    input: String,
}

/// Loads every file under `tests/filetests`, in order of path.
pub fn load_file_tests() -> Vec<FileTest> {
    let directory = get_repository_path("tests/filetests");
    let mut file_tests = Vec::new();
    for entry in WalkDir::new(&directory).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "md") {
            let file_test = FileTest::load(&path, &directory);
            file_tests.push(file_test.unwrap_or_else(|error| panic!("{}: {error}", path.display())));
        }
    }
    assert!(!file_tests.is_empty(), "{} has no file tests", directory.display());
    file_tests
}

impl FileTest {
    fn load(path: &Path, directory: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        let text = std::fs::read_to_string(path)?;
        let input = text.split_once(OUTPUT_MARKER).map_or(text.as_str(), |(input, _)| input).trim_end();
        let options_text = find_fenced_block(input, "json options").ok_or("the block `json options` is missing")?;
        let graph_text = find_fenced_block(input, "json graph").ok_or("the block `json graph` is missing")?;
        let node_source = find_fenced_block(input, "wgsl node.wgsl").unwrap_or_default();
        let name = path.strip_prefix(directory)?.with_extension("");
        Ok(Self {
            path: path.to_owned(),
            name: name.to_string_lossy().replace('\\', "/"),
            options: serde_json::from_str::<OptionsBlock>(options_text)?.to_options(),
            graph: Graph::parse_from(graph_text, create_constant_origin(node_source))?,
            input: input.to_owned(),
        })
    }

    pub fn compile(&self, options: &Options) -> Plan {
        effuse::compile(&self.graph, options).unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }

    /// Returns the text that the file should have: its input, and the current output.
    pub fn format_file(&self) -> String {
        format!("{}\n\n{OUTPUT_MARKER}\n{}", self.input, self.format_output(&self.options))
    }

    /// Returns the pass summary, the scheduled IR and the WGSL that `options` give, as Markdown sections.
    pub fn format_output(&self, options: &Options) -> String {
        let plan = self.compile(options);
        let ir_snapshots = effuse_compiler::dump_ir(&self.graph, options).unwrap();
        let scheduled_ir = ir_snapshots.last().expect("the last snapshot is the schedule");
        let sections = [
            format_section("Passes", "text", &plan.to_string()),
            format_section("IR", "text", &scheduled_ir.text),
            format_section("WGSL", "wgsl", &plan.format_wgsl_listing()),
        ];
        sections.concat()
    }
}

/// Returns the contents of the first code block of `markdown` whose info string is `info`.
fn find_fenced_block<'a>(markdown: &'a str, info: &str) -> Option<&'a str> {
    let (_, after_opening) = markdown.split_once(&format!("```{info}\n"))?;
    let (contents, _) = after_opening.split_once("```")?;
    Some(contents)
}

fn format_section(title: &str, language: &str, code: &str) -> String {
    format!("\n## {title}\n\n```{language}\n{}\n```\n", code.trim_end())
}

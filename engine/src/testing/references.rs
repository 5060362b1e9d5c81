//! Reads, compares and updates the references of one graph, which are in `references/<graph>/` beside its file.

use std::fs;
use std::io::{BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use effuse_compiler::assets;
use effuse_compiler::error::{Error, Result};
use effuse_compiler::graph::Graph;
use effuse_compiler::options::Options;
use effuse_compiler::output::write_atomically;
use effuse_plan::Plan;
use image::RgbaImage;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::compare::{Difference, Tolerance};
use super::outcome::{ImageChange, Outcome};
use crate::fs::InputFiles;

/// The keyword of the PNG text chunk in which a reference image records its own file name.
const FILE_NAME_KEYWORD: &str = "Effuse reference";
const DIFF_CONTEXT_LINE_COUNT: usize = 2;

pub(super) struct References {
    directory: PathBuf,
    /// Whether references that are missing or differ are written, and obsolete ones removed.
    is_updating: bool,
    /// The files that the graph reads, which an update must neither replace nor remove.
    inputs: InputFiles,
}

impl References {
    /// Opens the references of `graph`, whose file is `graph_path` and whose default parameters give `plan`.
    pub fn new(graph_path: &Path, graph: &Graph, plan: &Plan, is_updating: bool) -> Self {
        let mut inputs = InputFiles::with_graph_files(graph, &Options::default(), &plan.files);
        for case in graph.tests.values() {
            inputs.add_parameter_files(graph, &case.set);
        }
        Self { directory: get_reference_directory(graph_path), is_updating, inputs }
    }

    /// Returns whether the graph at `graph_path` has a reference directory.
    pub fn exist_for(graph_path: &Path) -> bool {
        get_reference_directory(graph_path).is_dir()
    }

    /// Compares `actual` with the reference `file_name`.
    pub fn check_text(&self, file_name: &str, actual: &str) -> Result<Outcome> {
        let path = self.directory.join(file_name);
        let outcome = match read_if_exists(&path)? {
            Some(bytes) => compare_text(&bytes, actual),
            None => Outcome::Missing(path.clone()),
        };
        if outcome.is_pass() || !self.is_updating {
            return Ok(outcome);
        }
        self.write_reference(&path, actual.as_bytes())?;
        Ok(Outcome::Updated)
    }

    /// Compares `actual` with the reference of the case `case_name`.
    ///
    /// `adapter` is provided if the image depends on it. Each adapter then has a reference of its own.
    pub fn check_image(
        &self,
        case_name: &str,
        adapter: Option<&wgpu::AdapterInfo>,
        actual: &RgbaImage,
        tolerance: Tolerance,
    ) -> Result<Outcome> {
        let stem = escape_case_name(case_name);
        let path = self.directory.join(match adapter {
            Some(adapter) => format!("{stem}.{}.png", format_adapter_name(adapter)),
            None => format!("{stem}.png"),
        });
        let outcome = match read_if_exists(&path)?.map(|bytes| assets::decode_image(&bytes, &path)) {
            Some(Ok(expected)) => compare_images(expected.into_rgba8(), actual, tolerance),
            Some(Err(error)) => Outcome::Failed(error),
            None => Outcome::Missing(path.clone()),
        };
        if outcome.is_pass() || !self.is_updating {
            return Ok(outcome);
        }
        let bytes = encode_reference_image(actual, &path).map_err(|error| Error::file(&path, error))?;
        self.write_reference(&path, &bytes)?;
        Ok(Outcome::Updated)
    }

    /// When updating, removes the reference `file_name` if it exists.
    pub fn remove_obsolete_text(&self, file_name: &str) -> Result<()> {
        let path = self.directory.join(file_name);
        if self.is_updating && path.is_file() {
            self.remove_unless_input(&path)?;
        }
        Ok(())
    }

    /// When updating, removes the images that an update wrote for cases other than `case_names`.
    pub fn remove_obsolete_images<'a>(&self, case_names: impl Iterator<Item = &'a str>) -> Result<()> {
        if !self.is_updating {
            return Ok(());
        }
        let current_prefixes: Vec<String> = case_names.map(|case_name| escape_case_name(case_name) + ".").collect();
        for entry in fs::read_dir(&self.directory).map_err(|error| Error::file(&self.directory, error))? {
            let path = entry.map_err(|error| Error::file(&self.directory, error))?.path();
            let file_name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_current = current_prefixes.iter().any(|prefix| file_name.starts_with(prefix));
            if !is_current && is_reference_image(&path) {
                self.remove_unless_input(&path)?;
            }
        }
        Ok(())
    }

    fn write_reference(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.inputs.check_output(path)?;
        fs::create_dir_all(&self.directory).map_err(|error| Error::file(&self.directory, error))?;
        write_atomically(path, bytes)
    }

    fn remove_unless_input(&self, path: &Path) -> Result<()> {
        if self.inputs.check_output(path).is_ok() {
            fs::remove_file(path).map_err(|error| Error::file(path, error))?;
        }
        Ok(())
    }
}

fn get_reference_directory(graph_path: &Path) -> PathBuf {
    graph_path.with_file_name("references").join(graph_path.file_stem().unwrap_or_default())
}

fn read_if_exists(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::file(path, error)),
    }
}

fn compare_text(expected_bytes: &[u8], actual: &str) -> Outcome {
    // Git may have checked the reference out with CRLF line endings.
    let expected = String::from_utf8_lossy(expected_bytes).replace("\r\n", "\n");
    if expected == actual {
        return Outcome::Unchanged;
    }
    let diff = similar::TextDiff::from_lines(expected.as_str(), actual);
    Outcome::TextChanged(diff.unified_diff().context_radius(DIFF_CONTEXT_LINE_COUNT).to_string())
}

fn compare_images(expected: RgbaImage, actual: &RgbaImage, tolerance: Tolerance) -> Outcome {
    let difference = Difference::measure(&expected, actual, tolerance);
    if difference.is_within(tolerance) {
        return Outcome::Unchanged;
    }
    Outcome::ImageChanged(Box::new(ImageChange { expected, actual: actual.clone(), difference }))
}

/// Encodes a PNG that records the file name of `path`, which neither a user's image nor a renamed copy does.
fn encode_reference_image(image: &RgbaImage, path: &Path) -> Result<Vec<u8>, png::EncodingError> {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.add_text_chunk(FILE_NAME_KEYWORD.into(), file_name.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image)?;
    writer.finish()?;
    Ok(bytes)
}

/// Returns whether [`encode_reference_image`] produced the file at `path`, for that file name.
fn is_reference_image(path: &Path) -> bool {
    // Opening a FIFO would block.
    if !path.is_file() {
        return false;
    }
    let Ok(file) = fs::File::open(path) else { return false };
    let Ok(reader) = png::Decoder::new(BufReader::new(file)).read_info() else { return false };
    let chunks = &reader.info().uncompressed_latin1_text;
    chunks.iter().any(|chunk| chunk.keyword == FILE_NAME_KEYWORD && path.file_name() == Some(chunk.text.as_ref()))
}

/// Percent-encodes `case_name`, which may be any text, so that it contains no path separator and no dot.
fn escape_case_name(case_name: &str) -> String {
    const ESCAPED_CHARACTERS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');
    utf8_percent_encode(case_name, ESCAPED_CHARACTERS).to_string()
}

/// Returns a name such as `llvmpipe-vulkan`, without the version that a driver appends in parentheses.
fn format_adapter_name(adapter: &wgpu::AdapterInfo) -> String {
    let name = adapter.name.split(" (").next().unwrap_or_default().to_lowercase();
    let words = name.split(|character: char| !character.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    format!("{}-{}", words.join("-"), adapter.backend)
}

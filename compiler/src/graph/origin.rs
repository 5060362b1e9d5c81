//! Path resolution and file access for a graph.

use std::fmt;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::shipped::{SHIPPED_PREFIX, find_shipped_file};
use crate::error::{Error, Result};
use crate::limits;

/// Reads the subgraphs, node files and images that a graph refers to. Any closure from a path to bytes implements it.
pub trait FileReader: Send + Sync {
    /// Returns the contents of `path`, which is already joined to the directory of the graph that refers to it.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Fails if `path` cannot be read.
    fn check_readable(&self, path: &Path) -> io::Result<()> {
        self.read(path)?;
        Ok(())
    }
}

impl<F: Fn(&Path) -> io::Result<Vec<u8>> + Send + Sync> FileReader for F {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// The [`FileReader`] of the operating system's file system.
#[derive(Clone, Copy, Debug)]
pub struct FileSystem;

impl FileReader for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.check_readable(path)?;
        if path.metadata()?.len() > limits::MAX_ASSET_BYTES as u64 {
            return Err(create_size_error(limits::MAX_ASSET_BYTES));
        }
        std::fs::read(path)
    }

    /// Accepts only regular files, because reading a device or a pipe might never end.
    fn check_readable(&self, path: &Path) -> io::Result<()> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("the path is not a regular file"));
        }
        Ok(())
    }
}

fn create_size_error(max_byte_count: usize) -> io::Error {
    io::Error::other(format!("the file is over the limit of {} KiB; split it or make it smaller", max_byte_count >> 10))
}

/// The path of a graph, and the reader of the files that it refers to.
#[derive(Clone)]
pub struct Origin {
    /// The graph's path. It is empty for a graph built in code, whose paths are relative to the working directory.
    pub path: PathBuf,
    /// Reads every file except the shipped ones.
    pub reader: Arc<dyn FileReader>,
    pub(super) text: Option<Arc<str>>,
}

impl Origin {
    /// Creates the origin of a graph at `path`, whose files are read through `reader`.
    pub fn new(path: impl Into<PathBuf>, reader: impl FileReader + 'static) -> Self {
        Self { path: path.into(), reader: Arc::new(reader), text: None }
    }

    /// Returns the origin of another graph at `path`, with the same reader.
    pub fn with_path(&self, path: PathBuf) -> Self {
        Self { path, reader: self.reader.clone(), text: None }
    }

    /// Returns the exact text that the graph was parsed from.
    pub fn get_text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// Whether the graph is embedded in the program.
    pub fn is_shipped(&self) -> bool {
        self.path.starts_with(SHIPPED_PREFIX)
    }

    /// Resolves `reference`, a path as it is written in this graph, against the graph's directory.
    pub fn resolve_path(&self, reference: &str) -> PathBuf {
        // A graph that was saved on Windows must load on every platform.
        let reference = reference.replace('\\', "/");
        if reference.starts_with(SHIPPED_PREFIX) {
            return normalize_path(Path::new(&reference));
        }
        let directory = self.path.parent().unwrap_or(Path::new(""));
        normalize_path(&directory.join(reference))
    }

    /// The inverse of [`Origin::resolve_path`]: formats `path` relative to the graph's directory, or as an absolute
    /// path if the graph has no directory on disk.
    #[cfg(feature = "fs")]
    pub fn format_path(&self, path: &Path) -> String {
        let to_absolute = |path: &Path| normalize_path(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
        let is_on_disk = !self.path.as_os_str().is_empty() && !self.is_shipped();
        let reference = if path.starts_with(SHIPPED_PREFIX) {
            path.to_owned()
        } else if is_on_disk
            && let Some(directory) = to_absolute(&self.path).parent()
            && let Some(relative_path) = pathdiff::diff_paths(to_absolute(path), directory)
        {
            relative_path
        } else {
            to_absolute(path)
        };
        reference.to_string_lossy().replace('\\', "/")
    }

    /// Returns the contents of `path`, which is already resolved.
    pub fn read_file(&self, path: &Path) -> Result<Vec<u8>> {
        let contents = match path.strip_prefix(SHIPPED_PREFIX) {
            Ok(relative_path) => find_shipped_file(relative_path)
                .map(<[u8]>::to_vec)
                .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "there is no such shipped file")),
            Err(_) => self.reader.read(path),
        };
        contents.map_err(|error| Error::file(path, error))
    }

    /// Returns the contents of `path`, which must be UTF-8 text of at most `max_byte_count` bytes.
    pub fn read_text(&self, path: &Path, max_byte_count: usize) -> Result<String> {
        let contents = self.read_file(path)?;
        if contents.len() > max_byte_count {
            return Err(Error::file(path, create_size_error(max_byte_count)));
        }
        String::from_utf8(contents).map_err(|_| Error::file(path, "the file is not UTF-8 text; save it as UTF-8"))
    }

    /// Fails if `path` cannot be read.
    pub fn check_readable(&self, path: &Path) -> Result<()> {
        if path.starts_with(SHIPPED_PREFIX) {
            self.read_file(path)?;
            return Ok(());
        }
        self.reader.check_readable(path).map_err(|error| Error::file(path, error))
    }
}

impl Default for Origin {
    fn default() -> Self {
        Self::new("", FileSystem)
    }
}

impl fmt::Debug for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Origin").field("path", &self.path).finish_non_exhaustive()
    }
}

/// Removes `.` and `directory/..` from `path`, so that each file has one path.
fn normalize_path(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            // After a symbolic link, `..` is the parent of the link's target, so the operating system resolves it.
            Component::ParentDir if normalized.file_name().is_some() && !normalized.is_symlink() => {
                normalized.pop();
            }
            _ => normalized.push(component),
        }
    }
    normalized
}

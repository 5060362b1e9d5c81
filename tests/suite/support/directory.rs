//! A temporary directory in which a test writes files and runs the `effuse` command.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use effuse::image::RgbaImage;
use serde_json::Value;

use super::graphs::build_document;
use super::process::CommandOutput;

/// A directory that is removed when dropped. Its methods take paths that are relative to it.
pub struct TempDirectory(tempfile::TempDir);

impl TempDirectory {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("the tests need a temporary directory"))
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes the file `name`, creating its parent directories, and returns its absolute path.
    pub fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.get_path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Writes the graph of `keys` to the file `name`, and returns its absolute path.
    pub fn write_graph(&self, name: &str, keys: Value) -> PathBuf {
        self.write_file(name, format!("{:#}", build_document(keys)))
    }

    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.get_path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read_bytes(name)).unwrap()
    }

    pub fn read_image(&self, name: &str) -> RgbaImage {
        effuse::image::load_from_memory(&self.read_bytes(name)).unwrap().into_rgba8()
    }

    /// Returns the sorted names of the directory's own entries.
    pub fn list_file_names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Returns the `effuse` command with this working directory. `arguments` are split at spaces.
    pub fn build_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_effuse-under-test"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command
    }

    /// Runs [`Self::build_command`] to its end.
    pub fn run_effuse(&self, arguments: &str) -> CommandOutput {
        CommandOutput::capture(&mut self.build_command(arguments))
    }
}

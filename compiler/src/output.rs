//! Writing output files without losing anything: an input, a link, a mode or, after a failure, the old contents.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::error::{Error, Result};

/// The limit of Linux for resolving one path.
const MAX_SYMLINK_COUNT: usize = 40;

/// Returns the file that writing to `path` reaches, once its missing directories are created. It need not exist.
pub fn resolve_target(path: &Path) -> io::Result<PathBuf> {
    let mut target = PathBuf::new();
    let mut remaining = std::path::absolute(path)?;
    let mut symlink_count = 0;
    loop {
        let mut components = remaining.components();
        match components.next() {
            None => return Ok(target),
            Some(Component::ParentDir) => {
                target.pop();
            }
            Some(Component::CurDir) => {}
            Some(component) => target.push(component),
        }
        remaining = components.as_path().to_owned();
        if target.is_symlink() {
            symlink_count += 1;
            if symlink_count > MAX_SYMLINK_COUNT {
                return Err(io::Error::other("too many levels of symbolic links"));
            }
            remaining = target.read_link()?.join(remaining);
            target.pop();
        }
    }
}

/// Returns whether `path` is something that cannot be replaced, such as a FIFO or a device.
pub fn is_special_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

/// Replaces `path` with `bytes` in one step, so that a failure leaves what was there.
///
/// A file keeps its mode, a symbolic link is followed, and a FIFO or a device is written to.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_output(path, |file| file.write_all(bytes))
}

/// Like [`write_atomically`], with the contents that `write` produces.
pub fn write_output(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let replace = || {
        if is_special_file(path) {
            return write(&mut File::options().write(true).open(path)?);
        }
        let mut file = AtomicWriteFile::open(resolve_target(path)?)?;
        write(file.as_file_mut())?;
        file.commit()
    };
    replace().map_err(|error| Error::file(path, error))
}

/// Fails if `path` has contents that Effuse did not generate, which `is_generated` recognizes.
///
/// It guards the files whose names Effuse chooses inside a directory that the user chooses.
pub fn check_replaceable(path: &Path, is_generated: impl FnOnce(&str) -> bool) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let contents = fs::read(path).map_err(|error| Error::file(path, error))?;
    if contents.is_empty() || is_generated(&String::from_utf8_lossy(&contents).replace("\r\n", "\n")) {
        return Ok(());
    }
    let path = path.display();
    Err(Error::Argument(format!("{path} was not written by Effuse and would be overwritten; choose another directory")))
}

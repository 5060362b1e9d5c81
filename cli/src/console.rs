//! Messages on standard error, and the steps that print them.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use effuse::{Engine, Error};

/// Prints a line to standard error. If that is closed or full, the line is lost and the command continues.
pub fn print_message(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn print_error(error: &anyhow::Error) {
    match error.downcast_ref() {
        // Each diagnostic has its own `error:` prefix.
        Some(Error::Graph(_)) => print_message(format_args!("{error}\n")),
        _ => print_message(format_args!("error: {error}")),
    }
}

/// Opens the default adapter, and prints a note if it is a software one.
pub fn create_engine() -> effuse::Result<Engine> {
    let engine = Engine::headless()?;
    if engine.get_device_profile().is_software {
        print_message(format_args!("note: rendering in software, on {}", engine.get_adapter_info().name));
    }
    Ok(engine)
}

/// Calls `process` for each of `paths`. It continues after an error, so that one run reports them all.
pub fn process_all(paths: &[PathBuf], process: impl Fn(&Path) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let mut failure_count = 0;
    for path in paths {
        if let Err(error) = process(path) {
            print_error(&error);
            failure_count += 1;
        }
    }
    anyhow::ensure!(failure_count == 0, "{failure_count} of {} failed", paths.len());
    Ok(())
}

//! The `effuse` command. Each subcommand has a module, and `arguments`, `console` and `interrupt` serve them all.

// These macros panic if the stream is closed or full.
#![warn(clippy::print_stderr, clippy::print_stdout)]

mod arguments;
mod bench;
mod check;
mod compile;
mod console;
mod export;
mod fmt;
mod interrupt;
mod nodes;
mod render;
mod test;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use effuse::{Catalog, Error};

const USAGE_EXIT_CODE: u8 = 2;

/// On Linux it replaces `malloc` too: lavapipe frees and faults in megabytes for each frame of a dense mesh.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Renders, inspects and tests Effuse effect graphs.
#[derive(Parser)]
#[command(name = "effuse", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Render(render::Render),
    Bench(bench::Bench),
    Compile(compile::Compile),
    Check(check::Check),
    Nodes(nodes::Nodes),
    Test(test::Test),
    Fmt(fmt::Fmt),
    Export(export::Export),
    /// Prints the JSON Schema of graph files, for a text editor
    Schema,
    /// Prints completions for a shell
    Completions {
        shell: Shell,
    },
}

impl Command {
    fn run(self, stdout: &mut impl Write) -> Result<()> {
        match self {
            Self::Render(command) => command.run()?,
            Self::Bench(command) => command.run(stdout)?,
            Self::Compile(command) => command.run(stdout)?,
            Self::Check(command) => command.run()?,
            Self::Nodes(command) => command.run(stdout)?,
            Self::Test(command) => command.run()?,
            Self::Fmt(command) => command.run()?,
            Self::Export(command) => command.run()?,
            Self::Schema => writeln!(stdout, "{:#}", Catalog::default().build_schema()?)?,
            Self::Completions { shell } => stdout.write_all(&generate_completions(shell))?,
        }
        Ok(stdout.flush()?)
    }
}

/// Runs the command line. The exit code is 1 for an invalid graph or file or a failed test, and 2 for invalid usage.
pub fn main() -> ExitCode {
    // Mesa's device selection layer prints errors if there is no desktop session.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        #[expect(unsafe_code, reason = "the layer has no other switch")]
        // SAFETY: No other thread has been started yet.
        unsafe {
            std::env::set_var("NODEVICE_SELECT", "1");
        }
    }
    match Cli::parse().command.run(&mut io::stdout().lock()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of standard output, such as `head`, needs no more of it.
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            console::print_error(&error);
            get_exit_code(&error)
        }
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn get_exit_code(error: &anyhow::Error) -> ExitCode {
    if error.is::<interrupt::Interrupted>() {
        ExitCode::from(interrupt::EXIT_CODE)
    } else if matches!(error.downcast_ref(), Some(Error::Argument(_))) {
        ExitCode::from(USAGE_EXIT_CODE)
    } else {
        ExitCode::FAILURE
    }
}

/// Generates into memory, since `clap_complete` panics if a write fails.
fn generate_completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "effuse", &mut script);
    script
}

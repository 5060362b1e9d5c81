//! The `effuse` command, for the tests to run.

fn main() -> std::process::ExitCode {
    effuse_cli::main()
}

//! The `effuse` command.

fn main() -> std::process::ExitCode {
    effuse_cli::main()
}

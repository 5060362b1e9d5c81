//! Standard output and standard error that cannot be written to.

use std::process::Stdio;

use serde_json::json;

use crate::support::{CommandOutput, TempDirectory};

fn create_closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

#[cfg(target_os = "linux")]
fn open_full_device() -> Stdio {
    std::fs::File::options().write(true).open("/dev/full").unwrap().into()
}

#[test]
fn the_exit_code_does_not_depend_on_standard_error() {
    let directory = TempDirectory::new();
    directory.write_graph("good.json", json!({ "nodes": { "out": { "type": "uv" } } }));
    let streams = [
        create_closed_pipe as fn() -> Stdio,
        #[cfg(target_os = "linux")]
        open_full_device,
    ];
    for open_stream in streams {
        for (arguments, expected_code) in [
            ("render good.json -o good.png --size 2x2", 0),
            ("check missing.json", 1),
            ("test --compile-only", 1),
            ("render --no-such-flag", 2),
        ] {
            let status = directory.build_command(arguments).stderr(open_stream()).status().unwrap();
            assert_eq!(status.code(), Some(expected_code), "{arguments}");
        }
    }
}

#[test]
fn a_closed_standard_output_is_not_an_error_and_a_full_one_is() {
    let directory = TempDirectory::new();
    for arguments in ["nodes", "schema", "compile fire --wgsl", "completions bash"] {
        let run_with_stdout = |stream: Stdio| CommandOutput::capture(directory.build_command(arguments).stdout(stream));
        assert_eq!(run_with_stdout(create_closed_pipe()).assert_exit_code(0), "");
        #[cfg(target_os = "linux")]
        run_with_stdout(open_full_device()).assert_failure(1, &["No space left"]);
    }
}

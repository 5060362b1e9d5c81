//! `effuse render --watch`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use effuse::Watcher;

use crate::arguments::GraphArgs;
use crate::console::{print_error, print_message};
use crate::interrupt;

/// How often to check for changes and for an interrupt.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Calls `render` now and after each change to a file of `graph`, until interrupted. Its errors are only printed.
pub fn render_on_change(output: &Path, graph: &GraphArgs, render: impl Fn() -> Result<()>) -> Result<()> {
    let working_directory = std::env::current_dir()?;
    let mut watcher = Watcher::new(|| {})?;
    watcher.watch([working_directory.join(&graph.path)]);
    loop {
        // If the directory was removed and created again, relative paths would still resolve in the old one.
        if std::env::set_current_dir(&working_directory).is_ok() {
            // Watching starts before rendering, so that no change is missed in between.
            watcher.watch(list_input_files(graph).into_iter().map(|path| working_directory.join(path)));
        }
        let result = render();
        interrupt::check_flag()?;
        match result {
            Ok(()) => print_message(format_args!("wrote {}; watching for changes", output.display())),
            Err(error) => print_error(&error),
        }
        while watcher.changes().is_empty() {
            interrupt::check_flag()?;
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}

/// Returns the graph's own path and, if it can be loaded, the paths that it reads.
fn list_input_files(arguments: &GraphArgs) -> Vec<PathBuf> {
    let mut paths = vec![arguments.path.clone()];
    if let Ok((graph, options)) = arguments.open_graph() {
        paths.extend(effuse::compiler::inspect_graph(&graph, &options).files);
    }
    paths
}

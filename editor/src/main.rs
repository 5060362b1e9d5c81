//! The `effuse-editor` program.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use effuse::Catalog;
use effuse_editor::{DeviceSharing, Editor, RenderContext, create_wgpu_configuration};

/// Each frame reallocates its meshes, and the system allocator would map new pages for them every time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The visual editor for Effuse effect graphs.
#[derive(Parser)]
#[command(name = "effuse-editor", version)]
struct Cli {
    /// A graph file, or the name of a shipped graph. Without it, the editor opens the gallery
    graph: Option<PathBuf>,
    /// Recomputes the graph's layout and saves it, without opening a window
    #[arg(long, requires = "graph")]
    tidy: bool,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let catalog = Catalog::default();
    let result = match cli.graph.as_deref() {
        Some(path) if cli.tidy => effuse_editor::tidy_file(path, &catalog).map_err(|error| error.to_string()),
        path => run_window(path, catalog).map_err(|error| format!("error: cannot open the window: {error}")),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn run_window(graph_path: Option<&Path>, catalog: Catalog) -> eframe::Result {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("effuse")
        .with_inner_size([1600.0, 960.0])
        .with_min_inner_size([800.0, 500.0]);
    let state_directory = get_state_directory();
    eframe::run_native(
        "Effuse",
        eframe::NativeOptions { viewport, wgpu_options: create_wgpu_configuration(), ..Default::default() },
        Box::new(|creation| {
            let window = creation.wgpu_render_state.as_ref().ok_or("the window has no wgpu device")?;
            let sharing = DeviceSharing::select_for_adapter(&window.adapter.get_info());
            let render_context = RenderContext::new(&creation.egui_ctx, window, sharing);
            let editor = Editor::new(render_context, catalog, &state_directory, graph_path);
            Ok(Box::new(editor))
        }),
    )
}

fn get_state_directory() -> PathBuf {
    let user_directory = dirs::state_dir().or_else(dirs::data_local_dir);
    user_directory.unwrap_or_else(std::env::temp_dir).join("effuse")
}

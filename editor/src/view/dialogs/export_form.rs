//! The form of the export dialog.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use effuse::export::{Format, find_external_files};
use effuse::fs::InputFiles;
use effuse::media::Sink;
use effuse::{Depth, Graph, Options, Shot};
use egui::{DragValue, Ui};

use super::path_field::PathField;
use crate::platform::file_dialog::FileDialogMode;
use crate::platform::threads::BackgroundTask;
use crate::render::ExportKind;
use crate::view::theme;

/// The tabs of the form.
#[derive(Clone, Copy, Debug, PartialEq)]
enum OutputKind {
    Image,
    Video,
    Code(Format),
}

impl OutputKind {
    fn get_title(self) -> &'static str {
        match self {
            Self::Image => "Image",
            Self::Video => "Video",
            Self::Code(format) => format.get_title(),
        }
    }

    fn get_default_extension(self) -> &'static str {
        match self {
            Self::Image => "png",
            Self::Video => "mp4",
            Self::Code(format) => format.get_extension(),
        }
    }
}

/// What to export, and to which file.
#[derive(Debug)]
pub struct ExportForm {
    path_field: PathField,
    output_kind: OutputKind,
    /// The settings of the first frame.
    shot: Shot,
    video_seconds: f64,
    /// The files outside the graph's directory that the form has warned about.
    external_files: Vec<PathBuf>,
    input_check: Option<InputCheck>,
}

/// A call of [`check_input_files`] on another thread, and its arguments.
#[derive(Debug)]
struct InputCheck {
    graph: Arc<Graph>,
    kind: ExportKind,
    path: PathBuf,
    task: BackgroundTask<effuse::Result<Vec<PathBuf>>>,
}

impl ExportForm {
    /// Creates a form for an image of `size` at `time`, with a default path derived from `graph_path`.
    pub fn new(graph_path: &Path, size: [u32; 2], time: f64) -> Self {
        let output_kind = OutputKind::Image;
        Self {
            path_field: create_path_field(graph_path, output_kind),
            output_kind,
            shot: Shot { size, time: (time * 100.0).round() / 100.0, fps: 60.0, frames: 1, depth: Depth::Byte },
            video_seconds: 5.0,
            external_files: Vec::new(),
            input_check: None,
        }
    }

    pub fn get_path(&self) -> PathBuf {
        self.path_field.get_path()
    }

    pub fn get_export_kind(&self) -> ExportKind {
        match self.output_kind {
            OutputKind::Image => ExportKind::Frames(self.shot),
            OutputKind::Video => {
                let frame_count = (self.video_seconds * self.shot.fps).ceil() as u64;
                ExportKind::Frames(Shot { frames: frame_count, ..self.shot })
            }
            OutputKind::Code(format) => ExportKind::Code(format),
        }
    }

    /// Returns the files outside the graph's directory that the user has agreed to embed.
    pub fn get_external_files(&self) -> &[PathBuf] {
        &self.external_files
    }

    /// Starts checking the export of `graph` on another thread. [`ExportForm::poll_confirmation`] takes the result.
    pub fn start_input_check(&mut self, ctx: &egui::Context, graph: &Arc<Graph>, options: Options) {
        let kind = self.get_export_kind();
        let path = self.get_path();
        let task = BackgroundTask::spawn(ctx, "export input check", {
            let graph = graph.clone();
            let path = path.clone();
            move || check_input_files(&graph, &options, kind, &path)
        });
        self.input_check = Some(InputCheck { graph: graph.clone(), kind, path, task });
    }

    /// Returns true once a check has found that the export of `graph` may start. Otherwise the form shows the reason.
    ///
    /// Replacing a file and embedding external files require a second check. An input of `graph` is never replaced.
    pub fn poll_confirmation(&mut self, ctx: &egui::Context, graph: &Arc<Graph>) -> bool {
        let Some(check) = self.input_check.take() else { return false };
        let Some(result) = check.task.get_result() else {
            self.input_check = Some(check);
            return false;
        };
        ctx.request_repaint();
        // The form may have been edited, or the graph reloaded, during the check.
        if !Arc::ptr_eq(&check.graph, graph) || check.kind != self.get_export_kind() || check.path != self.get_path() {
            return false;
        }
        match result {
            Ok(external_files) => {
                let is_embedding_confirmed = external_files.iter().all(|file| self.external_files.contains(file));
                self.external_files.clone_from(external_files);
                self.path_field.confirm_overwrite() && is_embedding_confirmed
            }
            Err(error) => {
                self.path_field.set_error(error);
                false
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| self.show_tabs(ui));
        ui.horizontal(|ui| self.show_settings(ui));
        self.path_field.show(ui);
        if self.input_check.is_some() {
            ui.weak("Checking the graph's input files…");
        }
        if !self.external_files.is_empty() {
            ui.colored_label(
                theme::ERROR,
                "These files are outside the graph's directory. Confirm again to embed them.",
            );
            egui::ScrollArea::vertical().max_height(160.0).show(ui, |ui| {
                for file in &self.external_files {
                    ui.monospace(file.display().to_string());
                }
            });
        }
    }

    fn show_tabs(&mut self, ui: &mut Ui) {
        for kind in [OutputKind::Image, OutputKind::Video].into_iter().chain(Format::ALL.map(OutputKind::Code)) {
            if ui.selectable_value(&mut self.output_kind, kind, kind.get_title()).changed() {
                self.path_field = create_path_field(&self.get_path(), kind);
                self.external_files.clear();
            }
        }
    }

    fn show_settings(&mut self, ui: &mut Ui) {
        match self.output_kind {
            OutputKind::Image => {
                self.show_frame_settings(ui);
                ui.weak("PNG, JPEG, WebP or EXR");
            }
            OutputKind::Video => {
                self.show_frame_settings(ui);
                ui.add(
                    DragValue::new(&mut self.video_seconds).range(0.1..=3600.0).speed(0.1).prefix("for ").suffix(" s"),
                );
                ui.add(DragValue::new(&mut self.shot.fps).range(1.0..=240.0).suffix(" fps"));
                ui.weak("MP4, WebM or GIF");
            }
            OutputKind::Code(_) => {
                ui.weak("A comment at the top of the file explains how to use it.");
            }
        }
    }

    fn show_frame_settings(&mut self, ui: &mut Ui) {
        for dimension in &mut self.shot.size {
            ui.add(DragValue::new(dimension).range(1..=16384).suffix(" px"));
        }
        ui.add(DragValue::new(&mut self.shot.time).speed(0.05).prefix("at ").suffix(" s"));
    }
}

/// Returns the files outside the directory of `graph` that the export would embed. It compiles `graph`.
///
/// Fails if writing to `path` would replace an input of `graph`.
fn check_input_files(graph: &Graph, options: &Options, kind: ExportKind, path: &Path) -> effuse::Result<Vec<PathBuf>> {
    let input_files = InputFiles::collect(graph, options);
    match kind {
        ExportKind::Frames(shot) => {
            Sink::check_outputs(path, &shot, 0, &input_files)?;
            Ok(Vec::new())
        }
        ExportKind::Code(format) => {
            input_files.check_output(path)?;
            // If the graph does not compile, the export itself reports that.
            Ok(find_external_files(graph, format, options).unwrap_or_default())
        }
    }
}

fn create_path_field(path: &Path, kind: OutputKind) -> PathField {
    PathField::new(&path.with_extension(kind.get_default_extension()), FileDialogMode::Save)
}

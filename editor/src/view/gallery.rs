//! The start page: a new graph, the recent files and the shipped graphs.

use std::path::PathBuf;

use effuse::{Catalog, Graph};
use egui::text::LayoutJob;
use egui::{
    Align2, CornerRadius, FontId, Rect, Response, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    WidgetType, vec2,
};

use crate::render::{GalleryThumbnails, RenderContext};
use crate::view::theme;

const THUMBNAIL_SIZE: Vec2 = vec2(272.0, 153.0);
const CAPTION_HEIGHT: f32 = 66.0;
const CAPTION_INSET: f32 = 12.0;
const TILE_SPACING: f32 = 18.0;
const MAX_COLUMN_COUNT: f32 = 6.0;
const MIN_HORIZONTAL_MARGIN: f32 = 32.0;
const VERTICAL_MARGIN: f32 = 28.0;

/// What the user has chosen in the gallery.
#[derive(Debug)]
pub enum GalleryChoice {
    NewGraph,
    Browse,
    /// Holds the path of a file, or the name of a shipped graph.
    Open(PathBuf),
}

/// The state of the start page.
#[derive(Debug)]
pub struct Gallery {
    shipped_tiles: Vec<Tile>,
    thumbnails: GalleryThumbnails,
}

#[derive(Debug)]
struct Tile {
    /// The path of a file, or the name of a shipped graph.
    path: PathBuf,
    description: String,
}

impl Gallery {
    pub fn new(render_context: &RenderContext, catalog: &Catalog) -> Self {
        let mut names: Vec<&str> = effuse::graph::list_shipped_graphs().collect();
        // The rain graphs are first.
        names.sort_by_key(|name| !name.contains("rain"));
        let mut shipped_tiles = Vec::new();
        for name in names {
            let help = Graph::shipped(name).ok().and_then(|graph| graph.help);
            shipped_tiles.push(Tile { path: name.into(), description: help.unwrap_or_default() });
        }
        Self { shipped_tiles, thumbnails: GalleryThumbnails::start(render_context, catalog) }
    }

    pub fn show(&mut self, ui: &mut Ui, recent_files: &[PathBuf]) -> Option<GalleryChoice> {
        let recent_tiles: Vec<Tile> = recent_files
            .iter()
            .map(|path| Tile { path: path.clone(), description: path.display().to_string() })
            .collect();
        let paths = recent_tiles.iter().chain(&self.shipped_tiles).map(|tile| tile.path.clone()).collect();
        self.thumbnails.request_thumbnails(paths);

        let horizontal_margin = compute_horizontal_margin(ui.available_width());
        let scroll_area = egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            // The extra point on each side keeps rounding from wrapping the last column.
            let page_rect =
                ui.max_rect().shrink2(vec2(horizontal_margin - 1.0, 0.0)).translate(vec2(0.0, VERTICAL_MARGIN));
            let page = ui.scope_builder(egui::UiBuilder::new().max_rect(page_rect), |ui| {
                ui.spacing_mut().item_spacing = vec2(TILE_SPACING, 14.0);
                let header_choice = ui.horizontal(show_header).inner;
                let recent_choice = self.show_section(ui, "Recent", &recent_tiles);
                let shipped_choice = self.show_section(ui, "Start from an effect", &self.shipped_tiles);
                ui.add_space(VERTICAL_MARGIN);
                header_choice.or(recent_choice).or(shipped_choice)
            });
            page.inner
        });
        scroll_area.inner
    }

    fn show_section(&self, ui: &mut Ui, title: &str, tiles: &[Tile]) -> Option<GalleryChoice> {
        if tiles.is_empty() {
            return None;
        }
        ui.label(RichText::new(title).size(15.0).weak());
        let mut choice = None;
        ui.horizontal_wrapped(|ui| {
            for tile in tiles {
                if self.show_tile(ui, tile).clicked() {
                    choice = Some(GalleryChoice::Open(tile.path.clone()));
                }
            }
        });
        choice
    }

    fn show_tile(&self, ui: &mut Ui, tile: &Tile) -> Response {
        let name = tile.path.file_stem().unwrap_or_default().to_string_lossy().replace('_', " ");
        let (rect, response) = ui.allocate_exact_size(THUMBNAIL_SIZE + vec2(0.0, CAPTION_HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Open {name}")));
        let outline = Stroke::new(1.5, if response.hovered() { theme::ACCENT } else { theme::PANEL });
        ui.painter().rect(rect, 8, theme::PANEL, outline, StrokeKind::Outside);
        if let Some(texture) = self.thumbnails.get_thumbnail(&tile.path) {
            let corner_radius = CornerRadius { sw: 0, se: 0, ..CornerRadius::same(8) };
            egui::Image::new(texture)
                .corner_radius(corner_radius)
                .paint_at(ui, Rect::from_min_size(rect.min, THUMBNAIL_SIZE));
        }

        let caption_position = rect.min + vec2(CAPTION_INSET, THUMBNAIL_SIZE.y + 8.0);
        ui.painter().text(caption_position, Align2::LEFT_TOP, name, FontId::proportional(15.0), theme::TEXT);
        let wrap_width = THUMBNAIL_SIZE.x - 2.0 * CAPTION_INSET;
        let mut job =
            LayoutJob::simple(tile.description.clone(), FontId::proportional(11.5), theme::WEAK_TEXT, wrap_width);
        job.wrap.max_rows = 2;
        ui.painter().galley(caption_position + vec2(0.0, 21.0), ui.painter().layout_job(job), theme::WEAK_TEXT);
        response.on_hover_cursor(egui::CursorIcon::PointingHand)
    }
}

/// Returns the margin that centers as many columns of tiles as fit in `available_width`.
fn compute_horizontal_margin(available_width: f32) -> f32 {
    let column_pitch = THUMBNAIL_SIZE.x + TILE_SPACING;
    let fitting_count = (available_width - 2.0 * MIN_HORIZONTAL_MARGIN + TILE_SPACING) / column_pitch;
    let column_count = fitting_count.floor().clamp(1.0, MAX_COLUMN_COUNT);
    (available_width - column_count * column_pitch + TILE_SPACING) / 2.0
}

fn show_header(ui: &mut Ui) -> Option<GalleryChoice> {
    let button_size = vec2(120.0, 30.0);
    ui.label(RichText::new("Effuse").size(28.0));
    let new_button = ui.add(egui::Button::new("New graph").selected(true).min_size(button_size));
    let open_button = ui.add(egui::Button::new("Open a file…").min_size(button_size));
    if new_button.clicked() {
        Some(GalleryChoice::NewGraph)
    } else if open_button.clicked() {
        Some(GalleryChoice::Browse)
    } else {
        None
    }
}

//! The docking layout of the panels.

use egui_tiles::{Container, Linear, LinearDir, Tile, TileId, Tiles, Tree};

/// The minimum height of the timeline, including its tab.
const MIN_TIMELINE_HEIGHT: f32 = 68.0;

/// The arrangement of the panels in splits and tabs.
pub type PanelTree = Tree<Panel>;

/// A dockable panel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Panel {
    Canvas,
    Preview,
    Inspector,
    Library,
    Timeline,
    Passes,
    Problems,
}

impl Panel {
    pub fn get_title(self) -> &'static str {
        match self {
            Self::Canvas => "Canvas",
            Self::Preview => "Preview",
            Self::Inspector => "Inspector",
            Self::Library => "Library",
            Self::Timeline => "Timeline",
            Self::Passes => "Passes",
            Self::Problems => "Problems",
        }
    }
}

pub fn create_default_panel_tree() -> PanelTree {
    let mut tiles = Tiles::default();
    let library = insert_tabs(&mut tiles, &[Panel::Library]);
    let canvas = insert_tabs(&mut tiles, &[Panel::Canvas]);
    let timeline = insert_tabs(&mut tiles, &[Panel::Timeline]);
    let preview = insert_tabs(&mut tiles, &[Panel::Preview]);
    let details = insert_tabs(&mut tiles, &[Panel::Inspector, Panel::Passes, Panel::Problems]);
    let center = insert_split(&mut tiles, LinearDir::Vertical, &[(canvas, 12.0), (timeline, 1.0)]);
    let right = insert_split(&mut tiles, LinearDir::Vertical, &[(preview, 4.2), (details, 5.8)]);
    let root = insert_split(&mut tiles, LinearDir::Horizontal, &[(library, 1.15), (center, 5.55), (right, 3.3)]);
    Tree::new("panels", root, tiles)
}

fn insert_tabs(tiles: &mut Tiles<Panel>, panels: &[Panel]) -> TileId {
    let panes = panels.iter().map(|&panel| tiles.insert_pane(panel)).collect();
    tiles.insert_tab_tile(panes)
}

/// Each of `children` is a tile and its relative size.
fn insert_split(tiles: &mut Tiles<Panel>, direction: LinearDir, children: &[(TileId, f32)]) -> TileId {
    let mut split = Linear::new(direction, children.iter().map(|&(tile, _)| tile).collect());
    // egui_tiles gives a newly docked panel a share of 1, so the sizes are normalized to a mean of 1.
    let mean_size = children.iter().map(|&(_, size)| size).sum::<f32>() / children.len() as f32;
    for &(tile, size) in children {
        split.shares.set_share(tile, size / mean_size);
    }
    tiles.insert_new(Tile::Container(Container::Linear(split)))
}

/// Enlarges the timeline if it has shrunk with the window to less than its controls need. Returns whether it did.
pub fn enforce_timeline_height(tree: &mut PanelTree) -> bool {
    let tiles = &mut tree.tiles;
    if let Some(tabs) = tiles.find_pane(&Panel::Timeline).and_then(|pane| tiles.parent_of(pane))
        && let Some(height) = tiles.rect(tabs).map(|rect| rect.height())
        && (1.0..MIN_TIMELINE_HEIGHT - 1.0).contains(&height)
        && let Some(parent) = tiles.parent_of(tabs)
        && let Some(Tile::Container(Container::Linear(split))) = tiles.get_mut(parent)
        && split.dir == LinearDir::Vertical
        && split.shares[tabs] < 1.0
    {
        split.shares[tabs] *= MIN_TIMELINE_HEIGHT / height;
        return true;
    }
    false
}

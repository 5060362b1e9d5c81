//! Commands: everything that has a menu item or a keyboard shortcut.

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use self::Command::{Graph, Window};
use self::GraphCommand::*;
use self::WindowCommand::*;
use crate::model::session::Session;

/// An operation that a menu item or a shortcut invokes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Window(WindowCommand),
    Graph(GraphCommand),
}

/// A command that concerns files or the window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WindowCommand {
    New,
    Open,
    ShowGallery,
    Save,
    SaveAs,
    Export,
    Quit,
    ResetPanels,
}

/// A command that concerns the open graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraphCommand {
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    Dissolve,
    SelectAll,
    AddNode,
    Rename,
    ToggleBypass,
    ToggleProbe,
    CreateFrame,
    LeaveFrame,
    CollapseSelection,
    EnterSubgraph,
    LeaveSubgraph,
    RevealAll,
    RevealSelection,
    TidyLayout,
    TogglePlayback,
}

/// A menu of the menu bar. Its sections are divided by separators.
struct Menu {
    title: &'static str,
    sections: &'static [&'static [Command]],
}

const MENUS: [Menu; 4] = [
    Menu {
        title: "File",
        sections: &[
            &[Window(New), Window(Open), Window(ShowGallery)],
            &[Window(Save), Window(SaveAs), Window(Export)],
            &[Window(Quit)],
        ],
    },
    Menu {
        title: "Edit",
        sections: &[
            &[Graph(Undo), Graph(Redo)],
            &[Graph(Cut), Graph(Copy), Graph(Paste), Graph(Duplicate)],
            &[Graph(Delete), Graph(Dissolve)],
            &[Graph(SelectAll)],
        ],
    },
    Menu {
        title: "Node",
        sections: &[
            &[Graph(AddNode), Graph(Rename), Graph(ToggleBypass), Graph(ToggleProbe)],
            &[Graph(CreateFrame), Graph(LeaveFrame)],
            &[Graph(CollapseSelection), Graph(EnterSubgraph), Graph(LeaveSubgraph)],
        ],
    },
    Menu {
        title: "View",
        sections: &[
            &[Graph(RevealAll), Graph(RevealSelection), Graph(TidyLayout)],
            &[Graph(TogglePlayback), Window(ResetPanels)],
        ],
    },
];

/// The sections of the selection's context menu.
const NODE_MENU: &[&[GraphCommand]] = &[
    &[ToggleProbe, Rename, ToggleBypass],
    &[CreateFrame, LeaveFrame, CollapseSelection, EnterSubgraph],
    &[Copy, Duplicate, Delete, Dissolve],
];

/// The shortcuts that the menus do not show.
const ALTERNATIVE_SHORTCUTS: [(Command, KeyboardShortcut); 4] = [
    (Graph(Redo), KeyboardShortcut::new(Modifiers::COMMAND, Key::Y)),
    (Graph(Delete), KeyboardShortcut::new(Modifiers::NONE, Key::Backspace)),
    (Graph(Dissolve), KeyboardShortcut::new(Modifiers::COMMAND, Key::Backspace)),
    (Graph(AddNode), KeyboardShortcut::new(Modifiers::SHIFT, Key::A)),
];

impl From<GraphCommand> for Command {
    fn from(command: GraphCommand) -> Self {
        Graph(command)
    }
}

impl Command {
    fn get_label_and_shortcut(self) -> (&'static str, Option<KeyboardShortcut>) {
        let plain = |key| Some(KeyboardShortcut::new(Modifiers::NONE, key));
        let ctrl = |key| Some(KeyboardShortcut::new(Modifiers::COMMAND, key));
        let ctrl_shift = |key| Some(KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key));
        match self {
            Window(New) => ("New", ctrl(Key::N)),
            Window(Open) => ("Open…", ctrl(Key::O)),
            Window(ShowGallery) => ("Gallery", None),
            Window(Save) => ("Save", ctrl(Key::S)),
            Window(SaveAs) => ("Save as…", ctrl_shift(Key::S)),
            Window(Export) => ("Export…", ctrl(Key::E)),
            Window(Quit) => ("Quit", ctrl(Key::Q)),
            Window(ResetPanels) => ("Reset panels", None),
            Graph(Undo) => ("Undo", ctrl(Key::Z)),
            Graph(Redo) => ("Redo", ctrl_shift(Key::Z)),
            Graph(Cut) => ("Cut", ctrl(Key::X)),
            Graph(Copy) => ("Copy", ctrl(Key::C)),
            Graph(Paste) => ("Paste", ctrl(Key::V)),
            Graph(Duplicate) => ("Duplicate", ctrl(Key::D)),
            Graph(Delete) => ("Delete", plain(Key::Delete)),
            Graph(Dissolve) => ("Delete and reconnect", ctrl(Key::Delete)),
            Graph(SelectAll) => ("Select all", ctrl(Key::A)),
            Graph(AddNode) => ("Add…", plain(Key::Space)),
            Graph(Rename) => ("Rename", plain(Key::F2)),
            Graph(ToggleBypass) => ("Bypass", plain(Key::M)),
            Graph(ToggleProbe) => ("Show in preview", plain(Key::V)),
            Graph(CreateFrame) => ("Put in a frame", ctrl(Key::J)),
            Graph(LeaveFrame) => ("Take out of its frame", ctrl_shift(Key::J)),
            Graph(CollapseSelection) => ("Group into a subgraph", ctrl(Key::G)),
            Graph(EnterSubgraph) => ("Enter subgraph", ctrl(Key::ArrowDown)),
            Graph(LeaveSubgraph) => ("Leave subgraph", ctrl(Key::ArrowUp)),
            Graph(RevealAll) => ("Frame all", plain(Key::Home)),
            Graph(RevealSelection) => ("Frame selection", plain(Key::F)),
            Graph(TidyLayout) => ("Tidy the layout", ctrl(Key::L)),
            Graph(TogglePlayback) => ("Play or pause", plain(Key::P)),
        }
    }

    /// Returns whether the command's menu item is enabled. `session` is `None` in the gallery.
    fn is_enabled(self, session: Option<&Session>) -> bool {
        let Some(session) = session else { return matches!(self, Window(New | Open | Quit)) };
        let Graph(command) = self else { return true };
        match command {
            Undo => session.get_document().can_undo(),
            Redo => session.get_document().can_redo(),
            EnterSubgraph => {
                let node = session.find_first_selected_node().and_then(|name| session.get_scope().nodes.get(name));
                let definition = node.and_then(|node| session.get_definition(&node.kind));
                definition.is_some_and(|definition| definition.as_subgraph().is_some())
            }
            LeaveSubgraph => !session.get_scope_path().is_empty(),
            LeaveFrame => session.get_selection().iter().any(|name| session.find_frame(name).is_some()),
            Cut | Copy | Duplicate | Delete | Dissolve | Rename | ToggleBypass | ToggleProbe | CreateFrame
            | CollapseSelection => session.find_first_selected_node().is_some(),
            Paste | SelectAll | AddNode | RevealAll | RevealSelection | TidyLayout | TogglePlayback => true,
        }
    }
}

/// Returns the command whose shortcut has been pressed in this frame, and removes the key and its text from the input.
pub fn consume_shortcut(ctx: &egui::Context) -> Option<Command> {
    let mut bindings = ALTERNATIVE_SHORTCUTS.to_vec();
    for command in MENUS.iter().flat_map(|menu| menu.sections.concat()) {
        if let (_, Some(shortcut)) = command.get_label_and_shortcut() {
            bindings.push((command, shortcut));
        }
    }
    // egui matches a shortcut even if Shift is also held, so those that require Shift are tested first.
    bindings.sort_by_key(|(_, shortcut)| !shortcut.modifiers.shift);
    // A focused text field receives every key except those that save.
    if ctx.text_edit_focused() {
        bindings.retain(|(command, _)| matches!(command, Window(Save | SaveAs | Quit)));
    }
    ctx.input_mut(|input| {
        let (command, _) = bindings.into_iter().find(|(_, shortcut)| input.consume_shortcut(shortcut))?;
        input.events.retain(|event| !matches!(event, egui::Event::Text(_)));
        Some(command)
    })
}

/// Shows the menus of the menu bar, and returns the clicked command. `session` is `None` in the gallery.
pub fn show_menus(ui: &mut Ui, session: Option<&Session>) -> Option<Command> {
    let mut clicked_command = None;
    for menu in MENUS {
        ui.menu_button(menu.title, |ui| {
            clicked_command = show_sections(ui, menu.sections, session).or(clicked_command);
        });
    }
    clicked_command
}

/// Shows the items of the selection's context menu, and returns the clicked command.
pub fn show_node_menu(ui: &mut Ui, session: &Session) -> Option<GraphCommand> {
    show_sections(ui, NODE_MENU, Some(session))
}

fn show_sections<C: Clone + Into<Command>>(ui: &mut Ui, sections: &[&[C]], session: Option<&Session>) -> Option<C> {
    let mut clicked_item = None;
    for (index, section) in sections.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for item in *section {
            let command: Command = item.clone().into();
            let (label, shortcut) = command.get_label_and_shortcut();
            let shortcut_text = shortcut.map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
            let button = egui::Button::new(label).shortcut_text(shortcut_text);
            if ui.add_enabled(command.is_enabled(session), button).clicked() {
                clicked_item = Some(item.clone());
            }
        }
    }
    clicked_item
}

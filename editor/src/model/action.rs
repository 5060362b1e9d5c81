//! The changes that panels, the canvas and commands can request.

use std::collections::BTreeSet;
use std::path::PathBuf;

use effuse::graph::{ColorSpace, Input, NodeGroup, Wire};
use effuse::library::Port;
use egui::Pos2;

use super::error::EditError;
use super::socket::{InputPath, OutputPath, SocketPath};

/// A request to change the session.
///
/// Actions are collected while a frame is drawn, and applied afterward. They identify nodes, sockets and parameters of
/// the open scope by name, so an action whose subject an earlier action has removed has no effect.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    // History and files.
    Undo,
    Redo,
    /// Resolves a conflict with the file on disk by loading the file.
    LoadConflictingFile,
    /// Resolves a conflict with the file on disk by keeping the unsaved changes.
    KeepUnsavedChanges,

    // Navigation, selection and display. These do not change the document.
    /// Opens the scope at a path of subgraph nodes from the root graph.
    OpenScope(Vec<String>),
    /// Opens the scope that contains the node at a path from the root graph, and selects the node.
    JumpToNode(Vec<String>),
    SetSelection(BTreeSet<String>),
    ToggleSelected {
        node: String,
    },
    /// Shows or hides the node's collapsed inputs.
    ToggleExpanded {
        node: String,
    },
    /// Shows an output in the preview, or the graph's own output if that one is already shown.
    ToggleProbe(Wire),
    ClearProbe,
    /// Reports a gesture that the canvas has rejected.
    ReportError(EditError),

    // Nodes.
    /// Adds a node of the type `kind`, selects it, and connects its most suitable socket to `connection`.
    AddNode {
        kind: String,
        placement: Placement,
        connection: Option<SocketPath>,
    },
    /// Adds a node that reads the file at `path`, and selects it.
    AddFileNode {
        path: PathBuf,
        placement: Placement,
    },
    RenameNode {
        old_name: String,
        new_name: String,
    },
    SetNote {
        node: String,
        note: Option<String>,
    },
    /// Inserts the nodes of the graph JSON `text` with their top-left corner at `position`, and selects them.
    /// Without a position, they are offset from where they were copied.
    Paste {
        text: String,
        position: Option<Pos2>,
    },
    DeleteSelection,
    /// Deletes the selected nodes, and connects their consumers to their sources.
    DissolveSelection,
    ToggleBypass,
    /// Moves the selected nodes into a new subgraph.
    CollapseSelection,
    /// Copies the outermost external subgraph on the scope's path into the document, which makes it editable.
    MakeLocalCopy,

    // Inputs and wires.
    /// Assigns `input`, or resets `target` to its default if it is `None`.
    SetInput {
        target: InputPath,
        input: Option<Input>,
    },
    /// Sets the code of an expression node, and updates its inputs to the variables in the code.
    SetCode {
        target: InputPath,
        code: Input,
    },
    Connect {
        source: OutputPath,
        target: InputPath,
    },
    /// Connects the most suitable socket of `node` to `socket`, if any is compatible.
    ConnectNode {
        node: String,
        socket: SocketPath,
    },
    /// Moves a wire, with its swizzle, from one input to another.
    MoveWire {
        old_target: InputPath,
        new_target: InputPath,
    },

    // Parameters and graph properties.
    /// Replaces the input `port` of `node` with a new parameter that has the same value.
    PromoteInput {
        node: String,
        port: Box<Port>,
    },
    EditParameter {
        name: String,
        change: ParameterChange,
    },
    RenameParameter {
        old_name: String,
        new_name: String,
    },
    RemoveParameter {
        name: String,
    },
    SetHelp(Option<String>),
    SetColorSpace(ColorSpace),
    SetPreviewSize([u32; 2]),
    SetPreviewTime(f64),

    // Layout. A frame is the titled rectangle around a `NodeGroup`. It has no unique name, so it is identified by value.
    MoveNodes(Vec<NodePosition>),
    /// Ends a drag: inserts the selected node into the wire under it, then applies `JoinFrames`.
    DropSelection,
    /// Adds each selected node that is in no frame to the frame under it.
    JoinFrames,
    LeaveFrames,
    /// Creates a frame around the selected nodes.
    CreateFrame,
    RenameFrame {
        frame: NodeGroup,
        title: String,
    },
    RemoveFrame(NodeGroup),
    /// Recomputes the position of every node.
    TidyLayout,
}

/// The position of a new node's top-left corner, in canvas coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    Exact(Pos2),
    /// The nearest position at which the node overlaps no other.
    Near(Pos2),
}

/// The position of a node's top-left corner, in canvas coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct NodePosition {
    pub node: String,
    pub position: Pos2,
}

/// A new value for one property of a parameter.
#[derive(Clone, Debug, PartialEq)]
pub enum ParameterChange {
    Default(Input),
    Help(Option<String>),
    Range { min: f64, max: f64 },
}

impl Action {
    /// Returns whether the action can open another scope, in which the names in other actions mean other nodes.
    pub fn may_change_scope(&self) -> bool {
        matches!(self, Self::OpenScope(_) | Self::JumpToNode(_) | Self::Undo | Self::Redo | Self::LoadConflictingFile)
    }
}

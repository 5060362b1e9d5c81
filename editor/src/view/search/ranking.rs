//! Filtering and ordering node types, by a query and by compatibility with a socket.

use std::cmp::Reverse;

use effuse::Type;
use effuse::library::Definition;

use crate::model::session::Session;
use crate::view::graph_view::{GraphView, Socket, rank_port};

/// How a query matches a node type, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchKind {
    Exact,
    WordPrefix,
    Substring,
    CategoryOrHelp,
    Subsequence,
}

/// Returns the node types that match `query`, best first. Among equal matches, shorter names are first.
pub fn find_matching_definitions<'s>(session: &'s Session, query: &str) -> Vec<&'s Definition> {
    let query = query.trim().to_lowercase().replace(' ', "_");
    if query.is_empty() {
        return session.list_available_definitions().collect();
    }
    let mut matches = Vec::new();
    for definition in session.list_available_definitions() {
        let name = definition.name.trim_start_matches('#').to_lowercase();
        if let Some(kind) = classify_match(&query, &name, definition) {
            matches.push(((kind, name.len()), definition));
        }
    }
    matches.sort_by_key(|(rank, _)| *rank);
    matches.into_iter().map(|(_, definition)| definition).collect()
}

/// `query` and `name` are in lowercase, with underscores between words.
fn classify_match(query: &str, name: &str, definition: &Definition) -> Option<MatchKind> {
    if name == query {
        return Some(MatchKind::Exact);
    }
    if name.starts_with(query) || name.contains(&format!("_{query}")) {
        return Some(MatchKind::WordPrefix);
    }
    if name.contains(query) {
        return Some(MatchKind::Substring);
    }
    let help = definition.help.to_lowercase();
    if definition.category == query || query.split('_').all(|word| help.contains(word)) {
        return Some(MatchKind::CategoryOrHelp);
    }
    let mut name_characters = name.chars();
    let is_subsequence = query.chars().all(|expected| name_characters.any(|character| character == expected));
    is_subsequence.then_some(MatchKind::Subsequence)
}

/// Ranks a new node of the type `definition` for a connection to `socket`. Lower is more suitable.
///
/// Returns `None` if no socket of the node is compatible by its declared type.
pub fn rank_connection(view: &GraphView, socket: Socket, definition: &Definition) -> Option<impl Ord + use<>> {
    let (type_rank, has_same_name) = match socket {
        Socket::Output(key) => {
            let output = &view[key];
            (rank_as_target(definition, output.ty)?, definition.find_input(&output.name).is_some())
        }
        Socket::Input(key) => {
            let port = &view[key].port;
            (rank_as_source(definition, port.ty)?, definition.name == port.name)
        }
    };
    // Among equally suitable types, a matching name or category makes a node the more likely choice.
    let owner_definition = view.get_owner(socket).definition.as_ref();
    let affinity = owner_definition.map(|owner| (has_same_name, owner.category == definition.category));
    Some((type_rank, Reverse(affinity)))
}

fn rank_as_target(definition: &Definition, wire_type: Type) -> Option<u8> {
    let compatible_ports = definition.inputs.iter().filter(|port| wire_type.is_compatible_with(port.ty));
    let best_rank = compatible_ports.map(|port| rank_port(wire_type, port)).min();
    // An expression declares no ports for its variables.
    best_rank.or((definition.is_expression() && wire_type.is_numeric()).then_some(0))
}

fn rank_as_source(definition: &Definition, port_type: Type) -> Option<u8> {
    let compatible_outputs = definition.outputs.iter().filter(|output| output.ty.is_compatible_with(port_type));
    compatible_outputs.map(|output| u8::from(output.ty != port_type)).min()
}

//! Which sockets can be connected, and which connection to a node is the most suitable.

use effuse::edit::{is_wire_compatible, would_create_cycle};
use effuse::library::Port;
use effuse::{Graph, Type};

use super::elements::{InputKey, Link, NodeKey, OutputKey, Socket};
use super::store::GraphView;
use crate::model::error::{EditError, EditResult};

/// The two links that replace a link when a node is inserted into it.
#[derive(Clone, Copy, Debug)]
pub struct Splice {
    pub incoming: Link,
    pub outgoing: Link,
}

impl Splice {
    pub fn get_replaced_link(&self) -> Link {
        Link { source: self.incoming.source, target: self.outgoing.target }
    }
}

/// Ranks a compatible `port` as the target of a wire of the type `ty`. Lower is more suitable.
pub fn rank_port(ty: Type, port: &Port) -> u8 {
    match port.ty {
        // These reject the position-dependent values that most wires carry.
        _ if port.is_fixed || port.is_per_frame => 3,
        port_type if port_type == ty => 0,
        // A vec2 is more likely a position than an operand.
        Type::Any => u8::from(ty == Type::Vec2),
        // The image that a filter processes.
        Type::Color if port.name == "input" => 1,
        _ => 2,
    }
}

impl GraphView {
    /// Checks that `link` connects compatible types and creates no cycle in `scope`.
    pub fn check_link(&self, scope: &Graph, link: Link) -> EditResult {
        let source = &self[link.source];
        let port = &self[link.target].port;
        let target_node = &self[self[link.target].node];
        if would_create_cycle(scope, &self[source.node].name, &target_node.name) {
            return Err(EditError::Cycle);
        }
        // The output node has no definition. Like a subgraph node, it forwards its inputs unchanged.
        let is_passthrough = target_node.definition.is_none() || target_node.is_subgraph();
        if !is_wire_compatible(source.ty, port.ty, is_passthrough) {
            return Err(EditError::TypeMismatch { port: port.name.clone(), expected: port.ty, actual: source.ty });
        }
        Ok(())
    }

    /// Returns a link between `socket` and each socket on the opposite side of `node`, whether valid or not.
    pub fn list_candidate_links(&self, socket: Socket, node: NodeKey) -> Vec<Link> {
        match socket {
            Socket::Output(source) => self[node].inputs.iter().map(|&target| Link { source, target }).collect(),
            Socket::Input(target) => self[node].outputs.iter().map(|&source| Link { source, target }).collect(),
        }
    }

    /// Returns the most suitable valid link between `socket` and `node`.
    pub fn find_best_link(&self, scope: &Graph, socket: Socket, node: NodeKey) -> Option<Link> {
        let candidates = self.list_candidate_links(socket, node);
        let valid_links = candidates.into_iter().filter(|&link| self.check_link(scope, link).is_ok());
        match socket {
            Socket::Output(source) => valid_links.min_by_key(|link| self.rank_target(source, link.target)),
            Socket::Input(target) => valid_links.min_by_key(|link| self.needs_conversion(link.source, target)),
        }
    }

    /// Unconnected inputs rank before connected ones.
    fn rank_target(&self, source: OutputKey, target: InputKey) -> impl Ord {
        let input = &self[target];
        (input.is_connected, rank_port(self[source].ty, &input.port))
    }

    fn needs_conversion(&self, source: OutputKey, target: InputKey) -> bool {
        let port_type = self[target].port.ty;
        port_type != Type::Any && self[source].ty != port_type
    }

    /// Returns the links that insert `node` into `link`, if it has a suitable output and an unconnected input.
    pub fn find_splice(&self, scope: &Graph, node: NodeKey, link: Link) -> Option<Splice> {
        if self[link.target].node == node {
            return None;
        }
        let incoming = self.find_best_link(scope, Socket::Output(link.source), node)?;
        if self[incoming.target].is_connected {
            return None;
        }
        let outgoing = self.find_best_link(scope, Socket::Input(link.target), node)?;
        Some(Splice { incoming, outgoing })
    }
}

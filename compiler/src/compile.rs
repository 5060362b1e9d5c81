//! The compiler's entry points.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use effuse_plan::Plan;

use crate::compilation::Compilation;
use crate::error::{Error, Result};
use crate::graph::{FileSystem, Graph, Origin, Type};
use crate::library::Library;
use crate::limits;
use crate::link::{LinkedGraph, NodeKind, Section};
use crate::lower::LoweredGraph;
use crate::options::Options;
use crate::pipeline::{Lowering, build_plan};

/// Compiles `graph`, or returns all of its errors. It needs no GPU.
pub fn compile(graph: &Graph, options: &Options) -> Result<Plan> {
    Ok(inspect_graph(graph, options).compilation?.plan)
}

/// Loads the graph file at `path` or, if `path` is a bare name and no such file exists, that shipped graph.
///
/// [`Graph::load`] stops at a duplicate name. This function reports the graph's other errors with it.
pub fn open(path: &Path) -> Result<Graph> {
    if let Some(name) = path.to_str()
        && !name.contains(['.', '/', '\\'])
        && !path.is_file()
    {
        return Graph::shipped(name);
    }
    let origin = Origin::new(path, FileSystem);
    let text = origin.read_text(path, limits::MAX_GRAPH_BYTES)?;
    let (graph, mut diagnostics) = Graph::parse_with_recovery(&text, origin)?;
    if diagnostics.is_empty() {
        return Ok(graph);
    }
    if let Err(error) = compile(&graph, &Options::default()) {
        diagnostics.extend(error.into_diagnostics());
    }
    Err(Error::Graph(diagnostics))
}

/// The result of a compilation, with the facts about the graph that are available even if it failed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Inspection {
    /// What [`compile`] returns, with the locations of the plan's assets and the ports of its parameters.
    pub compilation: Result<Compilation>,
    /// The type of each output of each node, by the node's path through subgraphs.
    ///
    /// It is empty unless [`Options::with_output_types`] is set.
    pub types: BTreeMap<Vec<String>, Vec<Type>>,
    /// The files that the graph refers to, sorted, whether or not they exist.
    pub files: Vec<PathBuf>,
}

/// Compiles `graph` for an editor or a file watcher, which need its types and files even if it has errors.
pub fn inspect_graph(graph: &Graph, options: &Options) -> Inspection {
    let mut library = Library::new(&options.advanced.catalog);
    let lowering = Lowering::new(graph, options, &mut library);
    let types = if options.advanced.infers_output_types {
        collect_output_types(&lowering.linked, &lowering.lowered)
    } else {
        BTreeMap::new()
    };
    let files = collect_files(&library, &lowering.lowered);
    let compilation = lowering.build_with(|linked, lowered| {
        let mut compilation = build_plan(linked, lowered, options)?;
        compilation.plan.files.clone_from(&files);
        Ok(compilation)
    });
    Inspection { compilation, types, files }
}

fn collect_files(library: &Library, lowered: &LoweredGraph) -> Vec<PathBuf> {
    let mut files: BTreeSet<&Path> = library.list_files().collect();
    files.extend(lowered.files.iter().map(PathBuf::as_path));
    files.into_iter().map(Path::to_owned).collect()
}

fn collect_output_types(linked: &LinkedGraph, lowered: &LoweredGraph) -> BTreeMap<Vec<String>, Vec<Type>> {
    let mut types = BTreeMap::<_, Vec<Type>>::new();
    for (node_id, node) in linked.nodes.iter_indexed() {
        // Linking replaces a subgraph node with a passthrough for each of its inputs and outputs.
        let has_visible_outputs = match node.location.section {
            Section::Outputs => linked.scopes[node.location.scope].parent.is_some(),
            Section::Nodes => !matches!(node.kind, NodeKind::Passthrough(_)),
            _ => false,
        };
        if has_visible_outputs {
            let output_types = lowered.node_outputs[node_id].iter().map(|output| output.ty);
            types.entry(linked.get_node_path(node_id)).or_default().extend(output_types);
        }
    }
    types
}

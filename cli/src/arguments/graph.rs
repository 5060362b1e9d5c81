//! The arguments that select a graph and its compile options.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use effuse::compiler::Transform;
use effuse::edit::{check_param_value, get_param_port};
use effuse::{Graph, Options, Result, Type};

use super::value::parse_param_value;

/// A graph, and how to compile it.
#[derive(Args)]
pub struct GraphArgs {
    #[arg(value_name = "GRAPH", help = format_graph_help())]
    pub path: PathBuf,
    /// Sets a parameter: a number, 1,2 or [1, 2], #rrggbb, a choice or a file
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_assignment)]
    assignments: Vec<Assignment>,
    /// Disables every transform, as in the build that tests compare the optimizer with
    #[arg(long)]
    no_optimize: bool,
    /// Disables one of the optimizer's transforms
    #[arg(long, value_name = "TRANSFORM", value_delimiter = ',', value_parser = create_transform_parser())]
    without: Vec<Transform>,
}

/// One `--set`. Its text is parsed once the parameter's type is known.
#[derive(Clone)]
struct Assignment {
    name: String,
    text: String,
}

impl GraphArgs {
    /// Loads the graph, and returns it with the options that the arguments describe.
    pub fn open_graph(&self) -> Result<(Graph, Options)> {
        let graph = effuse::open(&self.path)?;
        let without = self.without.iter().copied().collect();
        let mut options = Options { optimize: !self.no_optimize, without, ..Options::default() };
        for Assignment { name, text } in &self.assignments {
            let value = parse_param_value(&graph, name, text)?;
            check_param_value(&graph, name, &value)?;
            options.values.insert(name.clone(), value);
        }
        Ok((graph, options.with_required_defaults(true)))
    }

    /// Returns the files that `--set` binds to image parameters, in order.
    pub fn list_set_images(&self, graph: &Graph) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for (index, Assignment { name, text }) in self.assignments.iter().enumerate() {
            let is_overridden = self.assignments[index + 1..].iter().any(|later| later.name == *name);
            let is_image = get_param_port(graph, name).is_ok_and(|port| port.ty == Type::Image);
            if is_image && !is_overridden {
                paths.push(graph.origin.resolve_path(&graph.origin.format_path(Path::new(text))));
            }
        }
        paths
    }
}

fn format_graph_help() -> String {
    let names: Vec<&str> = effuse::graph::list_shipped_graphs().collect();
    format!("A graph file, or a shipped graph: {}", names.join(", "))
}

fn parse_assignment(argument: &str) -> Result<Assignment, &'static str> {
    let (name, text) = argument.split_once('=').ok_or("write NAME=VALUE, such as rain=0.5")?;
    Ok(Assignment { name: name.to_owned(), text: text.to_owned() })
}

fn create_transform_parser() -> impl TypedValueParser<Value = Transform> {
    PossibleValuesParser::new(Transform::ALL.map(Transform::as_str)).try_map(|name| {
        Transform::ALL.into_iter().find(|transform| transform.as_str() == name).ok_or("there is no such transform")
    })
}

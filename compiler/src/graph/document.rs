//! [`Graph`] and the types of its fields.

use std::collections::BTreeMap;

pub use effuse_plan::ColorSpace;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::input::Input;
use super::origin::Origin;
use super::types::Type;

/// The version of the file format that this release reads and writes.
pub const FORMAT_VERSION: u64 = 1;

/// An effect: nodes, the wires between them, and the parameters that a host may set.
///
/// Two graphs are equal if their contents are. The comparison ignores [`Graph::origin`].
///
/// ```
/// use effuse_compiler::graph::{Graph, Node, Param, Type};
///
/// let mut graph = Graph::default();
/// graph.params.insert("scale".into(), Param::new(Type::Float, 8));
/// graph.add("cells", Node::new("voronoi").with("scale", "$scale"));
/// graph.output = Some("@cells".into());
/// assert_eq!(Graph::parse(&graph.to_json()).unwrap(), graph);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// A description, shown in the gallery and wherever the graph is used as a subgraph.
    pub help: Option<String>,
    /// The color space of the values on wires. It is ignored in a subgraph.
    pub color_space: ColorSpace,
    /// The default time and size for rendering, tests and the editor.
    pub preview: Preview,
    /// The parameters by name. In a subgraph they are the inputs.
    pub params: BTreeMap<String, Param>,
    /// The nodes by name.
    pub nodes: BTreeMap<String, Node>,
    /// The output image. In a subgraph it is the first output.
    pub output: Option<Input>,
    /// A subgraph's additional outputs by name.
    pub outputs: BTreeMap<String, Input>,
    /// The subgraphs embedded in this file. A node of type `#name` instantiates one.
    pub subgraphs: BTreeMap<String, Graph>,
    /// The cases that `effuse test` renders, by name.
    pub tests: BTreeMap<String, TestCase>,
    /// The editor's node positions and groups.
    pub layout: Layout,
    /// Unknown or malformed keys, preserved verbatim.
    pub extra: Map<String, Value>,
    /// The graph's path and file reader, against which its relative paths are resolved.
    pub origin: Origin,
}

impl Graph {
    /// Adds `node`, replacing any node that is already named `name`.
    pub fn add(&mut self, name: impl Into<String>, node: Node) -> &mut Self {
        self.nodes.insert(name.into(), node);
        self
    }

    /// Returns the embedded subgraph named `subgraph`, or this graph for `None`.
    pub fn get_scope(&self, subgraph: Option<&str>) -> Option<&Self> {
        match subgraph {
            Some(name) => self.subgraphs.get(name),
            None => Some(self),
        }
    }

    /// The mutable version of [`Graph::get_scope`].
    pub fn get_scope_mut(&mut self, subgraph: Option<&str>) -> Option<&mut Self> {
        match subgraph {
            Some(name) => self.subgraphs.get_mut(name),
            None => Some(self),
        }
    }
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        // The exhaustive pattern makes a new field a compile error here.
        let Self {
            help,
            color_space,
            preview,
            params,
            nodes,
            output,
            outputs,
            subgraphs,
            tests,
            layout,
            extra,
            origin: _,
        } = self;
        *help == other.help
            && *color_space == other.color_space
            && *preview == other.preview
            && *params == other.params
            && *nodes == other.nodes
            && *output == other.output
            && *outputs == other.outputs
            && *subgraphs == other.subgraphs
            && *tests == other.tests
            && *layout == other.layout
            && *extra == other.extra
    }
}

/// An instance of a node type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// The key `type`: a catalog node's name, the path of a `.json` graph or a `.wgsl` node, or `#name` for an
    /// embedded subgraph.
    pub kind: String,
    /// The inputs by port name. A port that is absent takes its default.
    pub inputs: BTreeMap<String, Input>,
    /// Whether the node is disabled and forwards its first input unchanged.
    pub bypass: bool,
    /// A comment for readers of the graph.
    pub note: Option<String>,
}

impl Node {
    /// The type of the node that evaluates a WGSL expression.
    pub const EXPRESSION_KIND: &str = "expression";
    /// The type of the node that delays its input by one frame.
    pub const PREVIOUS_FRAME_KIND: &str = "previous_frame";
    /// The input of an `expression` node that holds its source text. It is never a wire or a parameter.
    pub const CODE_INPUT: &str = "code";

    /// Creates a node of type `kind` with every input at its default.
    pub fn new(kind: impl Into<String>) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }

    /// Sets the input `name`.
    pub fn with(mut self, name: impl Into<String>, input: impl Into<Input>) -> Self {
        self.inputs.insert(name.into(), input.into());
        self
    }

    /// Returns the name of the embedded subgraph that this node instantiates, if its type is `#name`.
    pub fn get_subgraph_name(&self) -> Option<&str> {
        self.kind.strip_prefix('#')
    }
}

/// A value that is set from outside the graph.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Param {
    /// The type, or `None` if the file omits it or names an unknown one.
    pub ty: Option<Type>,
    /// The default value. In a subgraph it may be a wire from one of the subgraph's nodes.
    pub default: Option<Input>,
    /// The lower end of the slider. Values are not clamped to it.
    pub min: Option<f64>,
    /// The upper end of the slider. Values are not clamped to it.
    pub max: Option<f64>,
    /// The allowed values of a [`Type::Choice`].
    pub choices: Vec<String>,
    /// A description of the parameter.
    pub help: Option<String>,
    /// Unknown or malformed keys, preserved verbatim.
    pub extra: Map<String, Value>,
}

impl Param {
    /// Creates a parameter with no slider range.
    pub fn new(ty: Type, default: impl Into<Input>) -> Self {
        Self { ty: Some(ty), default: Some(default.into()), ..Self::default() }
    }
}

/// The default time and size at which a graph is rendered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preview {
    /// The time in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    /// The width and height in pixels.
    #[serde(default, deserialize_with = "deserialize_size", skip_serializing_if = "Option::is_none")]
    pub size: Option<[u32; 2]>,
}

impl Preview {
    /// Returns `time`, which defaults to 0.
    pub fn get_time(&self) -> f64 {
        self.time.unwrap_or(0.0)
    }

    /// Returns `size`, which defaults to 1280 by 720.
    pub fn get_size(&self) -> [u32; 2] {
        self.size.unwrap_or([1280, 720])
    }
}

/// Accepts `96.0` for `96`, which JSON does not distinguish and many programs write.
fn deserialize_size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<[u32; 2]>, D::Error> {
    let Some(numbers) = Option::<[f64; 2]>::deserialize(deserializer)? else { return Ok(None) };
    let size = numbers.map(|number| number as u32);
    if size.map(f64::from) != numbers {
        return Err(serde::de::Error::custom("`size` must be two non-negative integers"));
    }
    Ok(Some(size))
}

/// An image that `effuse test` renders and compares with its reference.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestCase {
    /// The time in seconds. It defaults to the preview time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    /// The width and height in pixels. The default is a small size with the preview's aspect ratio.
    #[serde(default, deserialize_with = "deserialize_size", skip_serializing_if = "Option::is_none")]
    pub size: Option<[u32; 2]>,
    /// Parameter values by name.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub set: Map<String, Value>,
}

/// The editor's arrangement of a graph. It never affects the output image.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// The top left corner of each node. The names of the editor's own boxes start with a dot.
    pub positions: BTreeMap<String, [f64; 2]>,
    /// The titled groups of nodes, which a file stores under `.frames`.
    pub groups: Vec<NodeGroup>,
    /// Malformed keys, preserved verbatim.
    pub extra: Map<String, Value>,
}

/// A set of nodes around which the editor draws a titled frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NodeGroup {
    /// The title of the frame.
    pub title: String,
    /// The names of the nodes.
    pub nodes: Vec<String>,
}

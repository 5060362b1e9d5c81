//! Identifiers for the values in a shader, derived from the names of their nodes.

use std::fmt::Write;
use std::hash::BuildHasher;
use std::ops::Index;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::NodeId;
use crate::link::LinkedGraph;

const MAX_STEM_LENGTH: usize = 32;

/// GLSL reserves the identifiers that start with these.
const RESERVED_PREFIXES: [&str; 3] = ["gl_", "GL_", "webgl_"];

/// The stems of the numbered functions and bindings that are declared beside the values.
const RESERVED_STEMS: [&str; 10] =
    ["vertex_", "surface_", "color_", "clip_", "texture_", "sampler_", "load_", "size_", "read_", "read_level_"];

/// Creates the identifiers of one shader. Each is a stem, which is a sanitized node name, and a count.
pub(crate) struct Namer<'a> {
    graph: &'a LinkedGraph<'a>,
    /// The number of identifiers so far, by the hash of their stem. Stems whose hashes collide merely share a count.
    stem_counts: FxHashMap<u32, u32>,
    /// All identifiers so far, concatenated.
    text: String,
}

/// An identifier. Indexing its [`Namer`] with it gives the text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    start: u32,
    end: u32,
}

impl<'a> Namer<'a> {
    pub fn new(graph: &'a LinkedGraph) -> Self {
        Self { graph, stem_counts: FxHashMap::default(), text: String::new() }
    }

    /// Returns a new identifier for a value of `node`. It starts with a letter, and ends in `_` and digits, so it is
    /// not a keyword in any dialect.
    pub fn create_name(&mut self, node: NodeId) -> Name {
        let start = self.text.len();
        self.append_stem(node);

        let stem_hash = FxBuildHasher.hash_one(&self.text[start..]) as u32;
        let count = self.stem_counts.entry(stem_hash).or_insert(0);
        *count += 1;
        // Most counts have one digit, which is faster to push than to format.
        if let Some(digit) = char::from_digit(*count, 10) {
            self.text.push(digit);
        } else {
            let _ = write!(self.text, "{count}");
        }
        Name { start: start as u32, end: self.text.len() as u32 }
    }

    /// Appends the words in the names of `node`'s innermost subgraph node and of `node`, each followed by `_`.
    fn append_stem(&mut self, node: NodeId) {
        let start = self.text.len();
        let location = &self.graph.nodes[node].location;
        let subgraph_name = self.graph.scopes[location.scope].subgraph_path.last();
        for name in subgraph_name.into_iter().chain([&location.name]) {
            let words = name.split(|character: char| !character.is_ascii_alphanumeric());
            for word in words.filter(|word| !word.is_empty()) {
                self.text.push_str(word);
                self.text.push('_');
            }
        }
        self.text.truncate(start + MAX_STEM_LENGTH);
        if !is_legal_stem(&self.text[start..]) {
            self.text.insert_str(start, "node_");
        }
        if !self.text.ends_with('_') {
            self.text.push('_');
        }
    }
}

fn is_legal_stem(stem: &str) -> bool {
    stem.starts_with(|character: char| character.is_ascii_alphabetic())
        && !RESERVED_STEMS.contains(&stem)
        && !RESERVED_PREFIXES.iter().any(|prefix| stem.starts_with(prefix))
}

impl Index<Name> for Namer<'_> {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        &self.text[name.start as usize..name.end as usize]
    }
}

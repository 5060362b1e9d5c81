//! A plan as text for people. Passes are numbered from 1.

mod details;

use std::fmt;

use crate::pass::Pass;
use crate::plan::Plan;
use crate::resource::Lifetime;

const MAX_LINE_WIDTH: usize = 100;

impl Plan {
    /// Returns a phrase for what `pass` writes, such as "texture 0 (rgba16float)".
    pub fn describe_target(&self, pass: &Pass) -> String {
        let Some(id) = pass.target else { return "the output".into() };
        let texture = &self.textures[id];
        let lifetime = match texture.lifetime {
            Lifetime::Transient => "",
            Lifetime::Cached => ", kept while its inputs stay the same",
            Lifetime::Feedback => ", kept for the next frame",
        };
        format!("texture {id} ({}{lifetime})", texture.format)
    }

    /// Returns the WGSL of every pass, each under a comment with its number.
    pub fn format_wgsl_listing(&self) -> String {
        (1..).zip(&self.passes).map(|(number, pass)| format!("// Pass {number}\n\n{}\n", pass.to_wgsl())).collect()
    }
}

/// The passes with their reasons and nodes, and the nodes that run on the CPU.
impl fmt::Display for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (number, pass) in (1..).zip(&self.passes) {
            let target = self.describe_target(pass);
            writeln!(formatter, "Pass {number} writes {target}")?;
            if pass.reason != target {
                writeln!(formatter, "  why:   {}", pass.reason)?;
            }
            write_node_list(formatter, &pass.nodes)?;
        }
        if !self.per_frame_nodes.is_empty() {
            writeln!(formatter, "Once per frame, on the CPU")?;
        }
        write_node_list(formatter, &self.per_frame_nodes)
    }
}

/// Writes `nodes` separated by commas, wrapped under a label. It writes nothing for an empty list.
fn write_node_list(formatter: &mut fmt::Formatter, nodes: &[String]) -> fmt::Result {
    const LABEL: &str = "  nodes:";
    let Some((first_node, other_nodes)) = nodes.split_first() else { return Ok(()) };
    let mut line = format!("{LABEL} {first_node}");
    for node in other_nodes {
        line.push(',');
        if line.len() + node.len() > MAX_LINE_WIDTH {
            writeln!(formatter, "{line}")?;
            line = " ".repeat(LABEL.len());
        }
        line.extend([" ", node]);
    }
    writeln!(formatter, "{line}")
}

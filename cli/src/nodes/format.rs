//! Node definitions as text and as JSON.

use std::io::{self, Write};
use std::sync::Arc;

use effuse::graph::Input;
use effuse::library::{Definition, Output, Port};
use serde_json::{Value, json};

/// Splits `definitions`, which are sorted by category, into each category's name and nodes.
pub fn group_by_category(definitions: &[Arc<Definition>]) -> impl Iterator<Item = (&str, &[Arc<Definition>])> {
    let groups = definitions.chunk_by(|left, right| left.category == right.category);
    groups.map(|group| (group[0].category.as_str(), group))
}

/// Writes one line for each node, under its category.
pub fn write_list(definitions: &[Arc<Definition>], stdout: &mut impl Write) -> io::Result<()> {
    let name_width = definitions.iter().map(|definition| definition.name.len()).max().unwrap_or(0);
    for (category, group) in group_by_category(definitions) {
        writeln!(stdout, "{category}")?;
        for definition in group {
            writeln!(stdout, "  {:name_width$}  {}", definition.name, definition.get_summary())?;
        }
    }
    Ok(())
}

/// Writes the help of a node and of each of its ports.
pub fn write_description(definition: &Definition, stdout: &mut impl Write) -> io::Result<()> {
    writeln!(stdout, "{}\n\n{}\n", definition.name, definition.help)?;
    for port in &definition.inputs {
        let default = format_default(port).map(|default| format!(" = {default}")).unwrap_or_default();
        writeln!(stdout, "  in  {}: {}{default}  {}", port.name, port.ty, format_constraints(port))?;
        writeln!(stdout, "        {}", port.help)?;
    }
    for output in &definition.outputs {
        writeln!(stdout, "  out {}: {}  {}", output.name, output.ty, output.help)?;
    }
    writeln!(stdout)
}

pub fn format_default(port: &Port) -> Option<String> {
    let json = port.default.as_ref()?.to_json().to_string();
    Some(json.replace('"', "").replace(',', ", "))
}

/// Formats the range or the choices of `port`, and whether it must be constant.
pub fn format_constraints(port: &Port) -> String {
    let mut constraints = Vec::new();
    if let Some([min, max]) = port.range {
        constraints.push(format!("{min} to {max}"));
    }
    if !port.choices.is_empty() {
        constraints.push(port.choices.join(", "));
    } else if port.is_fixed {
        constraints.push("fixed".into());
    }
    if port.is_per_frame {
        constraints.push("per frame".into());
    }
    constraints.join("; ")
}

pub fn to_json(definition: &Definition) -> Value {
    json!({
        "name": definition.name,
        "category": definition.category,
        "help": definition.help,
        "inputs": definition.inputs.iter().map(input_to_json).collect::<Value>(),
        "outputs": definition.outputs.iter().map(output_to_json).collect::<Value>(),
    })
}

fn input_to_json(port: &Port) -> Value {
    json!({
        "name": port.name,
        "type": port.ty,
        "default": port.default.as_ref().map(Input::to_json),
        "help": port.help,
        "range": port.range,
        "choices": port.choices,
        "fixed": port.is_fixed,
        "per_frame": port.is_per_frame,
    })
}

fn output_to_json(output: &Output) -> Value {
    json!({ "name": output.name, "type": output.ty, "help": output.help })
}

//! The JSON Schema of a graph file, which gives text editors completion for node types and inputs.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::catalog::Catalog;
use super::definition::Definition;
use crate::error::Result;
use crate::graph::{ColorSpace, FORMAT_VERSION, Input, Type};
use crate::port::Port;

impl Catalog {
    /// Returns the JSON Schema of a graph file that uses this catalog. Fails if the file of any node is invalid.
    pub fn build_schema(&self) -> Result<Value> {
        let definitions = self.list_definitions().collect::<Result<Vec<_>>>()?;
        Ok(json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "Effuse graph",
            "allOf": [{ "$ref": "#/definitions/graph" }],
            "required": ["effuse"],
            "definitions": {
                "graph": build_graph_schema(),
                "wire": { "type": "string", "pattern": "^[@$]" },
                "node": build_node_schema(&definitions),
            },
        }))
    }
}

fn build_graph_schema() -> Value {
    let string = json!({ "type": "string" });
    let number = json!({ "type": "number" });
    let size = json!({ "type": "array", "items": { "type": "integer", "minimum": 1 }, "minItems": 2, "maxItems": 2 });
    let param = build_record_schema(json!({
        "type": { "enum": Type::PARAM_TYPES },
        "default": {},
        "min": number,
        "max": number,
        "choices": { "type": "array", "items": string },
        "help": string,
    }));
    let test_case = build_record_schema(json!({ "time": number, "size": size, "set": { "type": "object" } }));
    build_record_schema(json!({
        "$schema": string,
        "effuse": { "const": FORMAT_VERSION, "description": "The version of the format." },
        "help": string,
        "color_space": { "enum": [ColorSpace::Stored, ColorSpace::Linear] },
        "preview": build_record_schema(json!({ "time": number, "size": size })),
        "params": build_map_schema(param),
        "nodes": build_map_schema(json!({ "$ref": "#/definitions/node" })),
        "output": { "description": "The output image: a wire such as \"@node\"." },
        "outputs": build_map_schema(json!({})),
        "subgraphs": build_map_schema(json!({ "$ref": "#/definitions/graph" })),
        "tests": build_map_schema(test_case),
        "layout": { "type": "object", "description": "The editor's node positions and groups." },
    }))
}

/// Returns the schema of an object that has only the given `properties`.
fn build_record_schema(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

/// Returns the schema of an object with any keys, whose values match `value_schema`.
fn build_map_schema(value_schema: Value) -> Value {
    json!({ "type": "object", "additionalProperties": value_schema })
}

fn build_node_schema(definitions: &[Arc<Definition>]) -> Value {
    let mut kinds = Vec::new();
    let mut input_rules = Vec::new();
    for definition in definitions {
        kinds.push(json!({ "const": definition.name, "description": definition.help }));
        input_rules.push(build_input_rule(definition));
    }
    kinds.push(
        json!({ "type": "string", "pattern": "^#|\\.(json|wgsl)$", "description": "A subgraph or a node file." }),
    );
    json!({
        "type": "object",
        "required": ["type"],
        "properties": { "type": { "anyOf": kinds } },
        "allOf": input_rules,
    })
}

/// Returns the rule that restricts the keys of a node of type `definition`.
fn build_input_rule(definition: &Definition) -> Value {
    let mut properties = Map::new();
    for port in &definition.inputs {
        properties.insert(port.name.clone(), build_port_schema(port));
    }
    properties.insert("type".into(), json!({}));
    properties.insert("#bypass".into(), json!({ "type": "boolean" }));
    properties.insert("#note".into(), json!({ "type": "string" }));
    json!({
        "if": { "properties": { "type": { "const": definition.name } }, "required": ["type"] },
        "then": { "properties": properties, "additionalProperties": definition.is_expression() },
    })
}

fn build_port_schema(port: &Port) -> Value {
    let literal_schema = match port.ty {
        Type::Choice => json!({ "enum": port.choices }),
        Type::Image | Type::Model | Type::Code => json!({ "type": "string" }),
        Type::Gradient | Type::Curve => json!({ "type": "array", "items": { "type": "array" } }),
        // A mesh has no literal, and the schema `false` matches nothing.
        Type::Mesh => json!(false),
        Type::Float | Type::Int | Type::Bool => json!({ "type": ["number", "boolean"] }),
        Type::Vec2 | Type::Vec3 | Type::Vec4 | Type::Color | Type::Any => {
            json!({ "type": ["number", "boolean", "array", "string"], "maxItems": 4, "pattern": "^#" })
        }
    };
    let mut schema = json!({
        "description": format!("{} ({})", port.help, port.ty),
        "anyOf": [literal_schema, { "$ref": "#/definitions/wire" }],
    });
    if let Some(default) = port.default.as_ref().and_then(Input::as_literal) {
        schema["default"] = default.clone();
    }
    schema
}

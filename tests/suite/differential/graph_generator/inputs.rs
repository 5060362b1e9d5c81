//! Chooses the inputs of a library node: wires, literals and parameters.

use effuse::graph::Input;
use effuse::library::{Definition, Port};
use effuse::{Catalog, Node, Param, Type};
use serde_json::{Value, json};

use super::builder::Builder;
use super::files::IMAGE_SIZES;
use super::wire::{Wire, count_components};

impl Builder {
    /// Returns an input for `port` of the node `node_name`, or `None` to leave the port at its default.
    ///
    /// `generic_type` is the type of the node's `Any` ports, once one of them is wired.
    pub fn pick_input(
        &mut self,
        node_name: &str,
        definition: &Definition,
        port: &Port,
        generic_type: &mut Option<Type>,
    ) -> Option<Input> {
        let accepts_wire = port.ty.is_numeric() && !port.is_fixed && !port.is_per_frame && port.name != "offset";
        let is_primary =
            port.name == definition.inputs[0].name || ["p", "uv", "b", "other", "top"].contains(&port.name.as_str());
        let wire_chance_in_ten = if is_primary { 8 } else { 1 };
        let input = match port.ty {
            Type::Image if port.name == "source" => format!("{}.png", self.rng.usize(..IMAGE_SIZES.len())).into(),
            Type::Image | Type::Model => get_example_input(definition, port),
            Type::Choice => port.choices[self.rng.usize(..port.choices.len())].as_str().into(),
            Type::Bool => self.rng.bool().into(),
            _ if accepts_wire && self.rng.u32(..10) < wire_chance_in_ten => {
                let ty = match port.ty {
                    Type::Any => *generic_type.get_or_insert_with(|| self.choose_generic_type(definition)),
                    ty => ty,
                };
                self.pick_wire(ty).into()
            }
            _ if port.default == Some("@view_ray".into()) => self.add_view_ray(&format!("{node_name}_ray")),
            ty if ty.is_numeric() && self.rng.u32(..3) == 0 => self.pick_literal_or_param(node_name, port),
            _ => return None,
        };
        Some(input)
    }

    /// Returns the type for the `Any` ports of `definition`: if possible, that of the newest output.
    fn choose_generic_type(&self, definition: &Definition) -> Type {
        if definition.name == "sine_displacement" {
            return Type::Vec2;
        }
        match self.outputs.last() {
            Some(output) if output.wire.ty != Type::Any => output.wire.ty,
            _ => Type::Float,
        }
    }

    /// No warp moves the implicit view ray, so it needs an explicit node and wire to be perturbed.
    fn add_view_ray(&mut self, name: &str) -> Input {
        self.graph.add(name, Node::new("view_ray"));
        self.perturb_wire(name, Wire::from_node(name, Type::Vec3)).text.into()
    }

    /// Returns a random literal, or a new parameter whose value changes after compiling.
    fn pick_literal_or_param(&mut self, node_name: &str, port: &Port) -> Input {
        let value = self.pick_value(port);
        if port.is_fixed || self.rng.bool() {
            return value.into();
        }
        let param_name = format!("{node_name}_{}", port.name);
        let param_type = if port.ty == Type::Any { Type::Float } else { port.ty };
        self.graph.params.insert(param_name.clone(), Param::new(param_type, value));
        let changed_value = self.pick_value(port);
        self.changed_params.push((param_name.clone(), changed_value));
        Input::Param(param_name)
    }

    /// Returns a number or a vector in the range of `port`.
    fn pick_value(&mut self, port: &Port) -> Value {
        let [min, max] = port.range.unwrap_or([0.0, 1.0]);
        // Large counts only make the test slow.
        let max = if port.is_fixed { max.min(min + 5.0) } else { max };
        let mut pick_scalar = || min + (max - min) * f64::from(self.rng.u32(..=1000)) / 1000.0;
        match port.ty {
            Type::Int => json!(pick_scalar().round()),
            Type::Float | Type::Any => json!(pick_scalar()),
            ty => (0..count_components(ty)).map(|_| pick_scalar()).collect(),
        }
    }
}

/// Returns the input that `port` has in the documented example of `definition`.
fn get_example_input(definition: &Definition, port: &Port) -> Input {
    let example = Catalog::builtin().create_example_graph(definition);
    example.nodes[&definition.name].inputs[&port.name].clone()
}

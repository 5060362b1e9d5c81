//! The page's control for each parameter of the graph. `controls.js` creates the elements.
//!
//! A parameter that specializes the code cannot change in a plan. If it has few possible values, the page holds one
//! plan, a *variant*, for each combination of those. Otherwise its control is disabled.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::compilation::Compilation;
use crate::graph::{Graph, Input, Type};
use crate::options::Options;
use crate::port::Port;

const MAX_VARIANT_COUNT: usize = 16;

/// The value of each parameter that selects a variant.
pub(super) type Settings = BTreeMap<String, Value>;

#[derive(Debug, Serialize)]
pub(super) struct Control {
    name: String,
    help: String,
    #[serde(rename = "type")]
    ty: Type,
    range: Option<[f64; 2]>,
    /// The initial value.
    value: Value,
    /// The initial components, if the parameter can change in a plan.
    #[serde(rename = "numbers")]
    components: Option<Vec<f64>>,
    /// Every possible value, if the parameter selects a variant.
    #[serde(rename = "settings")]
    variant_values: Option<Vec<Value>>,
}

/// Parameters select variants in the order of the graph, until there would be more than [`MAX_VARIANT_COUNT`].
pub(super) fn create_controls(graph: &Graph, options: &Options, compilation: &Compilation) -> Vec<Control> {
    let mut controls = Vec::new();
    let mut variant_count = 1;
    for (name, parameter) in &graph.params {
        let port = Port::from_param(name, parameter);
        let mut control = Control {
            name: name.clone(),
            help: port.help.clone(),
            ty: port.ty,
            range: port.range,
            value: get_initial_value(&port, options),
            components: None,
            variant_values: None,
        };
        if let Some((_, literal)) = compilation.slots.find_live_param(name) {
            control.ty = literal.ty;
            control.components = Some(literal.numbers.clone());
        } else {
            let values = list_possible_values(&port);
            if values.contains(&control.value) && variant_count * values.len() <= MAX_VARIANT_COUNT {
                variant_count *= values.len();
                control.variant_values = Some(values);
            }
        }
        controls.push(control);
    }
    controls
}

/// Returns every combination of values of the `controls` that select a variant.
pub(super) fn list_variants(controls: &[Control]) -> Vec<Settings> {
    let mut variants = vec![Settings::new()];
    for control in controls {
        let Some(values) = &control.variant_values else { continue };
        for settings in std::mem::take(&mut variants) {
            for value in values {
                let mut extended_settings = settings.clone();
                extended_settings.insert(control.name.clone(), value.clone());
                variants.push(extended_settings);
            }
        }
    }
    variants
}

/// Returns the value of `port` in the form that [`list_possible_values`] uses, or null if it has none.
fn get_initial_value(port: &Port, options: &Options) -> Value {
    let default_value = port.default.as_ref().and_then(Input::as_literal);
    let Some(value) = options.values.get(&port.name).or(default_value) else { return Value::Null };
    if port.ty.is_file() {
        // The directory would reveal where the author keeps files.
        return value.as_str().and_then(|path| path.rsplit(['/', '\\']).next()).into();
    }
    let number = Type::parse_numbers(value).and_then(|(_, components)| components.first().copied());
    match (port.ty, number) {
        (Type::Bool, Some(number)) => Value::from(number != 0.0),
        (Type::Int, Some(number)) => Value::from(number as i64),
        _ => value.clone(),
    }
}

/// Returns the values of `port`, or none if they cannot be listed. A long range is cut off once it is too long to use.
fn list_possible_values(port: &Port) -> Vec<Value> {
    match (port.ty, port.range) {
        (Type::Choice, _) => port.choices.iter().map(|choice| choice.as_str().into()).collect(),
        (Type::Bool, _) => vec![false.into(), true.into()],
        (Type::Int, Some([min, max])) => {
            (min as i64..=max as i64).take(MAX_VARIANT_COUNT + 1).map(Value::from).collect()
        }
        _ => Vec::new(),
    }
}

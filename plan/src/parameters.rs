//! The numbers that a host can change without compiling again.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The values that [`Instruction::Parameter`](crate::Instruction::Parameter) reads, and their names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parameters {
    /// The components of all parameters, consecutively.
    #[serde(with = "crate::floats")]
    pub values: Vec<f64>,
    /// The graph's parameters that are free to change, sorted by name. Those that specialize the code are absent.
    pub named: Vec<Parameter>,
}

/// The position of one graph parameter in [`Parameters::values`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// The parameter's name in the graph.
    pub name: String,
    /// The index of its first component.
    pub offset: usize,
    /// Its component count: 1 to 4, or 5 for each stop of a gradient, or 2 for each point of a curve.
    pub length: usize,
}

impl Parameter {
    /// Returns the indices of its components.
    pub fn get_range(&self) -> Range<usize> {
        self.offset..self.offset.saturating_add(self.length)
    }
}

impl Parameters {
    /// Replaces the components of the parameter `name`. On an error nothing changes.
    pub fn set_components(&mut self, name: &str, components: &[f64]) -> Result<()> {
        let parameter = self.named.iter().find(|parameter| parameter.name == name);
        let Some(values) = parameter.and_then(|parameter| self.values.get_mut(parameter.get_range())) else {
            return Err(Error::InvalidInput(format!("the plan has no parameter `{name}` that can change")));
        };
        if values.len() != components.len() {
            return Err(Error::InvalidInput(format!(
                "the parameter `{name}` has {} components, got {}",
                values.len(),
                components.len()
            )));
        }
        values.copy_from_slice(components);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_components_change() {
        let named = vec![Parameter { name: "center".into(), offset: 1, length: 2 }];
        let mut parameters = Parameters { values: vec![0.0; 4], named };
        parameters.set_components("center", &[3.0, 4.0]).unwrap();
        let wrong_length = parameters.set_components("center", &[5.0]).unwrap_err();
        let wrong_name = parameters.set_components("radius", &[5.0]).unwrap_err();
        assert!(wrong_length.to_string().contains("`center` has 2 components, got 1"));
        assert!(wrong_name.to_string().contains("no parameter `radius`"));
        assert_eq!(parameters.values, [0.0, 3.0, 4.0, 0.0]);
    }
}

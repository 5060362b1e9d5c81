//! Serde functions for lists of `f64` that may hold NaN or an infinity, for which JSON has no number.
//!
//! Those values are written as the strings that JavaScript's `Number` and Rust's `parse` both read.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum JsonFloat {
    Finite(f64),
    NonFinite(String),
}

impl From<f64> for JsonFloat {
    fn from(value: f64) -> Self {
        match value {
            f64::INFINITY => Self::NonFinite("Infinity".into()),
            f64::NEG_INFINITY => Self::NonFinite("-Infinity".into()),
            _ if value.is_nan() => Self::NonFinite("NaN".into()),
            _ => Self::Finite(value),
        }
    }
}

pub(crate) fn serialize<S: Serializer>(values: &impl AsRef<[f64]>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.as_ref().iter().copied().map(JsonFloat::from))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: TryFrom<Vec<f64>>>(deserializer: D) -> Result<T, D::Error> {
    let mut values = Vec::new();
    for element in Vec::<JsonFloat>::deserialize(deserializer)? {
        values.push(match element {
            JsonFloat::Finite(value) => value,
            JsonFloat::NonFinite(text) => text.parse().map_err(D::Error::custom)?,
        });
    }
    let length = values.len();
    T::try_from(values).map_err(|_| D::Error::invalid_length(length, &"one number for each component"))
}

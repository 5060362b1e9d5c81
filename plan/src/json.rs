//! Plans as JSON text.

use serde::Deserialize;

use crate::error::Result;
use crate::plan::Plan;
use crate::validate::check_version;

/// The one field that every version of the format has.
#[derive(Deserialize)]
struct VersionHeader {
    format_version: u32,
}

impl Plan {
    /// Parses and [validates](Plan::validate) a plan.
    pub fn from_json(json: &str) -> Result<Self> {
        // Another version may have any shape, so its number is checked before the other fields are parsed.
        let header: VersionHeader = serde_json::from_str(json)?;
        check_version(header.format_version)?;
        let plan: Self = serde_json::from_str(json)?;
        plan.validate()?;
        Ok(plan)
    }

    /// Returns the plan as compact JSON.
    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;
    use crate::fixtures::{FIXTURE_JSON, load_fixture};

    /// If this fails, the format has changed: increase `FORMAT_VERSION`.
    #[test]
    fn stored_plan_is_written_back_unchanged() {
        let parse = |json: &str| serde_json::from_str::<serde_json::Value>(json).unwrap();
        assert_eq!(parse(&load_fixture().to_json().unwrap()), parse(FIXTURE_JSON));
    }

    #[test]
    fn source_paths_are_not_serialized() {
        let plan = Plan { files: vec!["/home/author/photo.png".into()], ..load_fixture() };
        assert!(!plan.to_json().unwrap().contains("author"));
    }

    #[test]
    fn other_version_is_reported_whatever_its_fields() {
        let error = Plan::from_json(r#"{ "passes": "unknown", "format_version": 7 }"#).unwrap_err();
        assert!(matches!(error, Error::UnsupportedVersion { actual: 7, supported: 1 }), "{error}");
    }

    #[test]
    fn truncated_text_is_an_error() {
        assert!(matches!(Plan::from_json(&FIXTURE_JSON[..FIXTURE_JSON.len() / 2]), Err(Error::Json(_))));
    }
}

//! Checks the invariants on which the interpreter, the planner and executors rely.

mod checker;
mod pass;
mod program;
#[cfg(test)]
mod tests;

use self::checker::{Checker, ensure};
use crate::error::{Error, Result};
use crate::plan::{FORMAT_VERSION, Plan};
use crate::resource::{Lifetime, TexelFormat};

impl Plan {
    /// Checks that the plan has this crate's format version, that every index and offset is in range, and that each
    /// pass has the stages and shader variants that a frame may select.
    ///
    /// It does not parse the WGSL, whose errors appear when an executor creates the pipelines. The shaders of a plan
    /// from an unknown source need the bounds checks that any unknown shader needs.
    pub fn validate(&self) -> Result<()> {
        check_version(self.format_version)?;
        let checker = Checker { plan: self };
        checker.check_program().map_err(|message| Error::InvalidPlan(format!("the program: {message}")))?;
        checker.check_resources().map_err(Error::InvalidPlan)?;
        for (id, pass) in self.passes.iter_indexed() {
            checker.check_pass(id, pass).map_err(|message| Error::InvalidPlan(format!("`passes[{id}]`: {message}")))?;
        }
        Ok(())
    }
}

pub(crate) fn check_version(actual: u32) -> Result<()> {
    if actual != FORMAT_VERSION {
        return Err(Error::UnsupportedVersion { actual, supported: FORMAT_VERSION });
    }
    Ok(())
}

impl Checker<'_> {
    fn check_resources(&self) -> Result<(), String> {
        for texture in &self.plan.textures {
            self.check_registers(texture.size)?;
            let is_feedback_buffer = texture.lifetime == Lifetime::Feedback && texture.format == TexelFormat::Buffer;
            ensure!(!is_feedback_buffer, "a feedback texture has the format `buffer`");
        }
        for asset in self.plan.images.iter().filter_map(|image| image.asset) {
            checker::get_item(&self.plan.assets, asset, "asset")?;
        }
        // The planner chooses the intermediate target by the last pass, and uses it for all that write the output.
        let Some(last_pass) = self.plan.passes.last().filter(|pass| pass.target.is_none()) else {
            return Err("the last pass must write the output".into());
        };
        for pass in self.plan.passes.iter().filter(|pass| pass.target.is_none()) {
            let is_same_kind = pass.get_scene().is_some() == last_pass.get_scene().is_some();
            ensure!(is_same_kind, "the passes that write the output must all draw scenes, or none of them");
        }
        Ok(())
    }
}

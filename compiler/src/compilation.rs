//! The compiler's result: a plan, and what only the compiler knows about it.

use effuse_plan::{AssetId, ImageId, Plan};
use serde_json::Value;

use crate::assets::{Asset, AssetTable, Shape, TriangleMesh, build_mesh};
use crate::error::{Error, Result};
use crate::slots::{SlotName, SlotTable};

/// A [`Plan`], with the location of each asset and the port of each parameter.
#[derive(Clone, Debug)]
pub struct Compilation {
    /// It is not public, because a runtime may execute a trusted plan's shaders without bounds checks.
    pub(crate) plan: Plan,
    pub(crate) is_plan_trusted: bool,
    pub(crate) assets: AssetTable,
    pub(crate) slots: SlotTable,
}

impl Compilation {
    /// Returns what a runtime executes.
    pub fn get_plan(&self) -> &Plan {
        &self.plan
    }

    /// Returns whether the plan is the compiler's own, whose shaders need no bounds checks and no loop bounds.
    pub fn is_plan_trusted(&self) -> bool {
        self.is_plan_trusted
    }

    /// Replaces the plan with an edited or deserialized copy, which is not [trusted](Self::is_plan_trusted).
    /// [`Plan::files`] is kept.
    ///
    /// Fails, and changes nothing, if `plan` is invalid or has another number of assets or of parameter values.
    pub fn replace_plan(&mut self, plan: Plan) -> Result<()> {
        plan.validate()?;
        let asset_count = self.plan.assets.len();
        let value_count = self.plan.parameters.values.len();
        if plan.assets.len() != asset_count || plan.parameters.values.len() != value_count {
            return Err(Error::Argument(format!(
                "`plan` must have {asset_count} assets and {value_count} parameter values, got {} and {}",
                plan.assets.len(),
                plan.parameters.values.len()
            )));
        }
        self.plan = Plan { files: std::mem::take(&mut self.plan.files), ..plan };
        self.is_plan_trusted = false;
        Ok(())
    }

    /// Returns the file behind `id`.
    pub fn get_asset(&self, id: AssetId) -> &Asset {
        &self.assets[id]
    }

    /// Returns the file that `image` shows unless the host binds another image.
    pub fn get_image_file(&self, image: ImageId) -> Option<&Asset> {
        self.plan.images[image].asset.map(|id| self.get_asset(id))
    }

    /// Makes `file` the asset of every image of `parameter`, and updates [`Plan::files`].
    pub fn set_image_file(&mut self, parameter: &str, file: &Asset) {
        let Plan { images, files, assets, .. } = &mut self.plan;
        let (own_images, other_images): (Vec<_>, Vec<_>) =
            images.iter_mut().partition(|image| image.parameter.as_deref() == Some(parameter));
        let old_id = own_images.first().and_then(|image| image.asset);
        let free_id = old_id.filter(|_| other_images.iter().all(|image| image.asset != old_id));
        if let Some(id) = free_id {
            files.retain(|path| *path != self.assets[id].path);
        }
        if !files.contains(&file.path) {
            files.push(file.path.clone());
        }
        let new_id = self.assets.intern_asset(file, free_id);
        *assets = self.assets.describe_assets();
        for image in own_images {
            image.asset = Some(new_id);
        }
    }

    /// Gives each named slot a new value, or its port's default for `None`, in [`Plan::parameters`].
    ///
    /// Returns false, and changes nothing, if any of the values needs different code.
    pub fn set_slots<'a>(&mut self, changes: impl IntoIterator<Item = (&'a SlotName, Option<&'a Value>)>) -> bool {
        let updates: Option<Vec<_>> =
            changes.into_iter().map(|(name, value)| self.slots.parse_update(name, value)).collect();
        let Some(updates) = updates else { return false };
        for update in updates {
            self.plan.parameters.values[update.range].copy_from_slice(&update.numbers);
        }
        true
    }

    /// Returns `shape` with a model's file in place of its id.
    pub fn resolve_shape(&self, shape: &effuse_plan::Shape) -> Shape {
        shape.map_file(|&id| self.get_asset(id).clone())
    }

    /// Generates the triangles of a built-in `shape`, or reads those of a model.
    pub fn load_triangles(&self, shape: &effuse_plan::Shape) -> Result<TriangleMesh> {
        build_mesh(&self.resolve_shape(shape))
    }
}

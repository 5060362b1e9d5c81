//! The options of a compilation.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::graph::Wire;
use crate::library::Catalog;

/// How to compile a graph.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// Values for parameters, in place of their defaults. Paths are relative to the graph.
    pub values: BTreeMap<String, Value>,
    /// Parameters that the host will not change, which become compile-time constants.
    pub fixed: BTreeSet<String>,
    /// False gives the unoptimized build, which tests compare the optimizer with.
    pub optimize: bool,
    /// Transforms to disable.
    pub without: BTreeSet<Transform>,
    /// The options that editors and other tools need. The `with_*` methods set them.
    pub advanced: AdvancedOptions,
}

/// The part of [`Options`] that can gain fields in any release.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AdvancedOptions {
    /// The node types that a graph can use by name. Pass clones of one catalog to reuse the files that it has parsed.
    pub catalog: Catalog,
    /// The device that will run the plan. An effect overwrites it with its engine's.
    pub device: DeviceProfile,
    /// An output to render in place of the graph's own.
    pub probe: Option<Probe>,
    /// Whether literals are compiled as parameters, so that an editor can change them without compiling.
    pub has_live_literals: bool,
    /// Whether a missing default file of an image parameter is an error, although a host could still bind another.
    pub requires_defaults: bool,
    /// Whether an inspection includes the type of each output of each node.
    pub infers_output_types: bool,
    /// Whether transforms apply even where they are not profitable, so that small test graphs reach them.
    pub(crate) forces_transforms: bool,
    /// What the compiler produces.
    pub(crate) output_mode: OutputMode,
}

/// What the compiler produces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum OutputMode {
    /// A plan: a per-frame program for the CPU, and any number of passes.
    #[default]
    Plan,
    /// The shader functions of a material in another engine, which has one pass, no CPU program and its own camera.
    Material,
}

impl Default for Options {
    fn default() -> Self {
        Self::from_catalog(Catalog::default())
    }
}

impl Options {
    /// Returns the default options with `catalog`. Unlike [`Options::default`], it does not read `EFFUSE_NODES`.
    pub fn from_catalog(catalog: Catalog) -> Self {
        let advanced = AdvancedOptions {
            catalog,
            device: DeviceProfile::default(),
            probe: None,
            has_live_literals: false,
            requires_defaults: false,
            infers_output_types: false,
            forces_transforms: false,
            output_mode: OutputMode::default(),
        };
        Self { values: BTreeMap::new(), fixed: BTreeSet::new(), optimize: true, without: BTreeSet::new(), advanced }
    }

    /// Sets [`AdvancedOptions::device`].
    #[must_use]
    pub fn with_device(mut self, device: DeviceProfile) -> Self {
        self.advanced.device = device;
        self
    }

    /// Sets [`AdvancedOptions::probe`].
    #[must_use]
    pub fn with_probe(mut self, probe: Option<Probe>) -> Self {
        self.advanced.probe = probe;
        self
    }

    /// Sets [`AdvancedOptions::has_live_literals`].
    #[must_use]
    pub fn with_live_literals(mut self, has_live_literals: bool) -> Self {
        self.advanced.has_live_literals = has_live_literals;
        self
    }

    /// Sets [`AdvancedOptions::requires_defaults`].
    #[must_use]
    pub fn with_required_defaults(mut self, requires_defaults: bool) -> Self {
        self.advanced.requires_defaults = requires_defaults;
        self
    }

    /// Sets [`AdvancedOptions::infers_output_types`].
    #[must_use]
    pub fn with_output_types(mut self, infers_output_types: bool) -> Self {
        self.advanced.infers_output_types = infers_output_types;
        self
    }

    /// For Effuse's own tests: applies transforms even where they are not profitable.
    #[doc(hidden)]
    #[must_use]
    pub fn with_forced_transforms(mut self, forces_transforms: bool) -> Self {
        self.advanced.forces_transforms = forces_transforms;
        self
    }

    pub(crate) fn with_output_mode(mut self, output_mode: OutputMode) -> Self {
        self.advanced.output_mode = output_mode;
        self
    }

    pub(crate) fn is_material(&self) -> bool {
        self.advanced.output_mode == OutputMode::Material
    }

    pub(crate) fn is_enabled(&self, transform: Transform) -> bool {
        self.optimize && !self.without.contains(&transform)
    }
}

/// One optional step of the optimizer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Transform {
    /// Subtracts full periods from the per-frame part of a phase.
    RangeReduction,
    /// Computes mip levels and screen derivatives on the CPU.
    AnalyticDerivatives,
    /// Recomputes a filter's input at each tap, in place of storing it.
    Recompute,
    /// Reads a value from a texture that holds it anyway.
    Reuse,
    /// Turns divisions into multiplications, merges constants, and selects faster sines.
    Arithmetic,
    /// Stores intermediates as half floats.
    HalfStorage,
    /// Gives a fast path to the tiles in which most of a pass's values are constant.
    Tiles,
    /// Caches values that do not change from frame to frame.
    TimeInvariantCaching,
    /// Computes values once for each cell of a grid.
    CellTables,
    /// Computes values once for each row or column.
    AxisTables,
}

impl Transform {
    /// Every transform, in the order in which they run.
    pub const ALL: [Self; 10] = [
        Self::RangeReduction,
        Self::AnalyticDerivatives,
        Self::Recompute,
        Self::Reuse,
        Self::Arithmetic,
        Self::HalfStorage,
        Self::Tiles,
        Self::TimeInvariantCaching,
        Self::CellTables,
        Self::AxisTables,
    ];

    /// Returns the name that `--without` takes.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::RangeReduction => "phases",
            Self::AnalyticDerivatives => "slopes",
            Self::Recompute => "recompute",
            Self::Reuse => "reuse",
            Self::Arithmetic => "arithmetic",
            Self::HalfStorage => "halves",
            Self::Tiles => "tiles",
            Self::TimeInvariantCaching => "stills",
            Self::CellTables => "cells",
            Self::AxisTables => "lines",
        }
    }
}

/// An output of a node, at any depth of subgraphs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    /// The names of the subgraph nodes that lead to the node.
    pub subgraph_path: Vec<String>,
    /// The node and its output.
    pub wire: Wire,
}

/// The properties of a device that affect compilation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeviceProfile {
    /// Whether shaders run on the CPU, where a texture read costs as much as dozens of additions.
    pub is_software: bool,
    /// Whether samplers can interpolate 32-bit floats.
    pub filters_floats: bool,
    /// The maximum number of textures that one pass reads.
    pub max_texture_count: usize,
    /// Whether tables are stored in storage buffers, which a GPU reads several times faster than wide texels.
    pub has_storage_buffers: bool,
}

/// A GPU with WebGPU's default limits.
impl Default for DeviceProfile {
    fn default() -> Self {
        Self { is_software: false, filters_floats: false, max_texture_count: 16, has_storage_buffers: true }
    }
}

//! The pass that is being optimized, and the operations that all hoisting transforms need.

use effuse_plan::{MathOp, ScalarType};
use rustc_hash::FxHashMap;

use crate::analysis::cost::CostModel;
use crate::ir::{Dependencies, ImageOperands, Ir, NodeError, Op, ValueId};
use crate::options::{Options, Transform};
use crate::schedule::{PassDescriptor, PassKind};

/// The number of values that one texel of a hoisted texture holds.
pub(super) const VALUES_PER_TEXEL: usize = 4;
/// The maximum texture dimension that every device supports.
const GUARANTEED_TEXTURE_DIMENSION: f64 = 8192.0;

/// For each hoisted value, the read that replaces it.
pub(super) type Replacements = FxHashMap<ValueId, ValueId>;

/// Moves work out of one pass.
pub(super) struct Hoister<'a> {
    pub ir: &'a mut Ir,
    pub pass: PassDescriptor,
    /// The values that `pass` outputs for each pixel. A scene's vertices are few, and are not optimized.
    pub results: Vec<ValueId>,
    /// The values that `results` need, in post-order, up to textures and per-frame values.
    pub values: Vec<ValueId>,
    /// The passes before `pass`. A hoisted pass is appended to them.
    pub earlier_passes: &'a mut Vec<PassDescriptor>,
    pub costs: CostModel,
    /// The current value of each slot.
    pub params: &'a [f64],
    /// Whether to apply a transform even if it is not profitable.
    pub forces_transforms: bool,
    has_storage_buffers: bool,
}

impl<'a> Hoister<'a> {
    pub fn new(
        ir: &'a mut Ir,
        pass: PassDescriptor,
        earlier_passes: &'a mut Vec<PassDescriptor>,
        options: &Options,
        params: &'a [f64],
    ) -> Self {
        let forces_transforms = options.advanced.forces_transforms;
        let device_costs = CostModel::for_device(&options.advanced.device);
        let mut hoister = Self {
            ir,
            pass,
            results: Vec::new(),
            values: Vec::new(),
            earlier_passes,
            costs: if forces_transforms { device_costs.with_forced_transforms() } else { device_costs },
            params,
            forces_transforms,
            has_storage_buffers: options.advanced.device.has_storage_buffers,
        };
        hoister.collect_values();
        hoister
    }

    /// Updates `results` and `values` from `pass`.
    pub fn collect_values(&mut self) {
        self.results = self.pass.iter_pixel_results_mut().map(|result| *result).collect();
        self.values = self.ir.collect_pass_values(&self.results);
    }

    /// Applies `replacements` to `results`, and makes those the results of `pass`.
    pub fn replace_values(&mut self, replacements: &Replacements) {
        self.ir.replace_values(&mut self.results, replacements);
        for (result, &new_result) in self.pass.iter_pixel_results_mut().zip(&self.results) {
            *result = new_result;
        }
        self.collect_values();
    }

    /// In a debug build, checks the invariants of `pass` after `transform`.
    pub fn verify_pass(&self, transform: Transform) -> Result<(), NodeError> {
        self.pass.verify_invariants(self.ir, transform.as_str())
    }

    /// Appends `pass` to the passes. If it has a condition, `fallback` follows it, and runs in the other frames.
    pub fn finish_pass(self, fallback: PassDescriptor) {
        let condition = self.pass.condition;
        self.earlier_passes.push(self.pass);
        if let Some(condition) = condition {
            let condition = Some(self.ir.build_math(MathOp::Not, &[condition]));
            self.earlier_passes.push(PassDescriptor { condition, is_fallback: true, ..fallback });
        }
    }

    /// Returns whether any of `results` has one of `dependencies`.
    pub fn has_dependency(&self, dependencies: Dependencies) -> bool {
        self.results.iter().any(|&result| self.ir[result].dependencies.intersects(dependencies))
    }

    /// Builds the number of texels that a hoisted texture needs beyond each edge of the frame, for each axis.
    ///
    /// It is 1 if the pass has quads, which may cross the edge, unless the texture could then be too large.
    pub fn build_quad_padding(&mut self) -> [ValueId; 2] {
        let has_quads = self.has_dependency(Dependencies::QUAD);
        let ir = &mut *self.ir;
        ir.build_frame_size().map(|dimension| {
            let is_padded = if has_quads {
                ir.build_math_with_constant(MathOp::LessEqual, dimension, GUARANTEED_TEXTURE_DIMENSION - 2.0)
            } else {
                ir.build_bool(false)
            };
            ir.build_convert(is_padded, ScalarType::Float)
        })
    }

    /// Adds a pass that writes up to four `values` as floats, and returns its texture.
    ///
    /// The pass covers `size` texels. `capacity` is the size to allocate, if that is larger.
    pub fn add_hoisted_pass(
        &mut self,
        kind: PassKind,
        size: [ValueId; 2],
        capacity: Option<[ValueId; 2]>,
        values: &[ValueId],
    ) -> HoistedTexture {
        // Some drivers return zeros from a buffer to the helper invocations that complete a quad.
        let is_buffer =
            self.has_storage_buffers && kind != PassKind::TimeInvariant && !self.has_dependency(Dependencies::QUAD);
        let channels = values.iter().map(|&value| self.ir.build_convert(value, ScalarType::Float)).collect();
        let op = Op::HoistedTexture { serial: self.earlier_passes.len() as u32, is_buffer };
        let image = ImageOperands { size, channels };
        let id = self.ir.build_image(op, &image);
        self.earlier_passes.push(PassDescriptor { capacity, ..PassDescriptor::from_target(self.ir, id, kind) });
        HoistedTexture { id, image, is_buffer }
    }
}

/// The target of a hoisted pass.
pub(super) struct HoistedTexture {
    id: ValueId,
    pub image: ImageOperands,
    /// Whether it is a storage buffer, in row-major order.
    is_buffer: bool,
}

impl HoistedTexture {
    /// Builds the channels of the texel at the integer coordinates `[x, y]`, which must be in bounds.
    pub fn build_load(&self, ir: &mut Ir, [x, y]: [ValueId; 2]) -> [ValueId; VALUES_PER_TEXEL] {
        if !self.is_buffer {
            return ir.build_texture_read(Op::LoadTexel, self.id, [x, y]);
        }
        let [width, _] = self.image.size;
        let row_length = ir.build_convert(width, ScalarType::Int);
        let row_start = ir.build_mul(y, row_length);
        let index = ir.build_add(row_start, x);
        ir.build_buffer_read(self.id, index)
    }

    /// Adds to `replacements` that each of `values` is read from its channel of `texel`, in its own type.
    pub fn load_values(&self, ir: &mut Ir, texel: [ValueId; 2], values: &[ValueId], replacements: &mut Replacements) {
        for (&value, channel) in values.iter().zip(self.build_load(ir, texel)) {
            replacements.insert(value, ir.build_convert_like(channel, value));
        }
    }
}

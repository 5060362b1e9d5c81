//! The intrinsics that create and read intermediates, which WGSL calls `Picture`, and that read images.

use std::num::NonZeroU32;

use effuse_plan::{ImageId, Sampler};

use super::arguments::ArgumentReader;
use crate::assets::ImageSlot;
use crate::ir::{Op, Precision, SampleOperands, Storage, ValueId, WRAP_MODES};
use crate::lower::inline::error::{Result, create_not_constant_error};
use crate::lower::inline::inliner::Inliner;

/// The values of the argument `bits` of `store`, in order.
const PRECISIONS: [Precision; 4] = [Precision::Auto, Precision::Full, Precision::Half, Precision::Byte];
/// The help for a texture that is selected at run time.
const SELECT_HELP: &str = "read both, and select between the values";

impl Inliner<'_> {
    pub(super) fn call_store_intermediate(&mut self, arguments: &mut ArgumentReader) -> Result<ValueId> {
        let color = arguments.read_vector()?;
        let size = arguments.read_vector()?;
        let precision = arguments.read_choice(self.ir, &PRECISIONS)?;
        let loop_read_count = NonZeroU32::new(arguments.read_constant(self.ir)?);
        self.record_render_target(size, color)?;
        Ok(self.ir.build_intermediate(Storage { loop_read_count, ..Storage::new(precision) }, size, &color))
    }

    /// Counts a render target of `size` that holds `color`. Fails if a pass cannot compute it.
    pub(super) fn record_render_target(&mut self, size: [ValueId; 2], color: [ValueId; 4]) -> Result<()> {
        if !size.into_iter().all(|dimension| self.ir.is_per_frame(dimension)) {
            return Err(create_not_constant_error(
                "the size of a `Picture` must be the same at every position",
                "compute it from per-frame inputs",
            ));
        }
        if color.into_iter().any(|channel| !self.ir.get_enclosing_loops(channel).is_empty()) {
            return Err(create_not_constant_error(
                "a loop that creates a `Picture` needs a constant iteration count",
                "take the count from a fixed input",
            ));
        }
        self.render_target_count += 1;
        Ok(())
    }

    pub(super) fn call_intermediate_size(&mut self, arguments: &mut ArgumentReader) -> Result<[ValueId; 2]> {
        let texture = self.read_intermediate(arguments)?;
        Ok(self.ir.get_texture_size(texture))
    }

    /// Reads an intermediate with `op`, which is `Op::Fetch` or `Op::FetchBilinear`.
    pub(super) fn call_fetch(&mut self, arguments: &mut ArgumentReader, op: Op) -> Result<[ValueId; 4]> {
        let texture = self.read_intermediate(arguments)?;
        let position = arguments.read_vector()?;
        Ok(self.ir.build_texture_read(op, texture, position))
    }

    /// Interpolates an intermediate with a wrap mode. If `premultiplies`, each texel is premultiplied first.
    pub(super) fn call_fetch_wrapped(
        &mut self,
        arguments: &mut ArgumentReader,
        premultiplies: bool,
    ) -> Result<[ValueId; 4]> {
        let texture = self.read_intermediate(arguments)?;
        let position = arguments.read_vector()?;
        let wrap = arguments.read_choice(self.ir, &WRAP_MODES)?;
        Ok(self.ir.build_bilinear_fetch(texture, position, wrap, premultiplies))
    }

    pub(super) fn call_wrap_coordinate(&mut self, arguments: &mut ArgumentReader) -> Result<ValueId> {
        let [coordinate, dimension] = arguments.read_vector()?;
        let wrap = arguments.read_choice(self.ir, &WRAP_MODES)?;
        Ok(self.ir.build_wrapped_coordinate(coordinate, dimension, wrap))
    }

    /// Samples an image. If `has_level`, the last argument is the mip level.
    pub(super) fn call_sample_image(
        &mut self,
        arguments: &mut ArgumentReader,
        has_level: bool,
    ) -> Result<[ValueId; 4]> {
        let texture = arguments.read_scalar()?;
        let image_id = self.get_image_id(texture)?;
        // Mip selection needs the size. Interning it here fixes its node, and its rank among commutative operands.
        self.ir.build_image_size(image_id);
        let uv = arguments.read_vector()?;
        let wrap = arguments.read_choice(self.ir, &WRAP_MODES)?;
        let is_nearest = arguments.read_flag(self.ir)?;
        let level = if has_level { Some(arguments.read_scalar()?) } else { None };
        let sampler = Sampler { wrap, is_nearest, uses_mips: true };
        let sample = self.ir.build_sample(SampleOperands { sampler, texture, uv, level, is_magnified: None });
        Ok(self.ir.extract_channels(sample))
    }

    /// Returns the image with its texels as they are stored. If `is_color_table`, its file must be a color table.
    pub(super) fn call_as_data(&mut self, arguments: &mut ArgumentReader, is_color_table: bool) -> Result<ValueId> {
        let image_id = self.get_image_id(arguments.read_scalar()?)?;
        let slot = ImageSlot { is_data: true, is_color_table, ..self.ir.images[image_id].clone() };
        Ok(self.ir.intern_image(slot))
    }

    pub(super) fn call_image_size(&mut self, arguments: &mut ArgumentReader) -> Result<[ValueId; 2]> {
        let image_id = self.get_image_id(arguments.read_scalar()?)?;
        Ok(self.ir.build_image_size(image_id))
    }

    pub(super) fn call_load_image_texel(&mut self, arguments: &mut ArgumentReader) -> Result<[ValueId; 4]> {
        let texture = arguments.read_scalar()?;
        let [x, y] = arguments.read_vector()?;
        let [width, height] = self.ir.build_image_size(self.get_image_id(texture)?);
        let column = self.ir.build_texel_index(x, width);
        let row = self.ir.build_texel_index(y, height);
        Ok(self.ir.build_texture_read(Op::LoadTexel, texture, [column, row]))
    }

    /// Reads a `Picture` argument, which must be one particular intermediate or scene.
    fn read_intermediate(&self, arguments: &mut ArgumentReader) -> Result<ValueId> {
        let texture = arguments.read_scalar()?;
        match self.ir[texture].op {
            Op::Intermediate(_) | Op::Scene(_) => Ok(texture),
            _ => Err(create_not_constant_error("the `Picture` to read must be a compile-time constant", SELECT_HELP)),
        }
    }

    /// Returns the ID of the `Image` argument `texture`. Fails if the image is selected at run time.
    fn get_image_id(&self, texture: ValueId) -> Result<ImageId> {
        match self.ir[texture].op {
            Op::Image(image_id) => Ok(image_id),
            _ => Err(create_not_constant_error("the `Image` to read must be a compile-time constant", SELECT_HELP)),
        }
    }
}

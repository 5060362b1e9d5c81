//! The functions that sample a view with one sampler. `N` is the index of the lookup.

use effuse_plan::{Sampler, WrapMode};

use super::access::TexelEncoding;
use super::reader::{Condition, ViewReader};
use super::{HAS_MIPS, LEVEL, UV};
use crate::emit::dialect::FloatType::{Scalar, Vec4};
use crate::emit::dialect::Parameter;
use crate::export::material::definitions::Definitions;

/// Trilinear filtering reads corners 0 to 3 in the finer level, and 4 to 7 in the coarser.
const CORNER_COUNT: usize = 8;

/// Defines `read_N` and `read_level_N`, which the material's code calls, and the filters that they fall back to.
pub(super) fn define_lookup(definitions: &mut Definitions, reader: &ViewReader, index: usize, sampler: Sampler) {
    let lookup = LookupWriter { reader, index, sampler };
    lookup.define_filter(definitions);
    lookup.define_reads(definitions);
}

struct LookupWriter<'a> {
    reader: &'a ViewReader<'a>,
    index: usize,
    sampler: Sampler,
}

impl LookupWriter<'_> {
    fn define_reads(&self, definitions: &mut Definitions) {
        let ViewReader { view, image, access, can_loop, .. } = self.reader;
        let read = format!("read_{}", self.index);
        let read_level = format!("read_level_{}", self.index);
        // Without loops, the shader filters only to correct what is known to be wrong at the time of the export.
        let trusts_hardware =
            access.encoding == TexelEncoding::Converted || !(*can_loop || self.reader.is_filtering_known_wrong());
        if self.has_hardware_sampler() && trusts_hardware {
            let convert_sample = |sample: &str| format!("convert_{view}_({sample})");
            definitions.define_expression(&read, &[UV], Vec4, &convert_sample(&access.sample));
            definitions.define_expression(&read_level, &[UV, LEVEL], Vec4, &convert_sample(&access.sample_level));
            return;
        }
        definitions.define_function(&read_level, &[UV, LEVEL], Vec4, &self.format_filtered_read(&access.sample_level));

        let file_size = format!("size_{}()", image.index);
        let footprint = format!("max(length(dFdx(uv_) * {file_size}), length(dFdy(uv_) * {file_size}))");
        let filtered_read = self.format_filtered_read(&access.sample);
        let statements = format!("float level_ = log2(max({footprint}, 1.0));\n{filtered_read}");
        definitions.define_function(&read, &[UV], Vec4, &statements);
    }

    /// Returns whether the engine's sampler has the state that this lookup needs.
    fn has_hardware_sampler(&self) -> bool {
        self.reader.access.has_requested_wrap && self.sampler == self.reader.image.sampler
    }

    /// Returns the statements that return the expression `hardware_sample` if it is exact, and else call `filter_N_`.
    fn format_filtered_read(&self, hardware_sample: &str) -> String {
        let ViewReader { view, image, access, can_loop, .. } = self.reader;
        let index = self.index;
        if !can_loop {
            return format!("return filter_{index}_(uv_, level_, 1.0);");
        }
        let mut has_mips = format!("has_mips_{view}_()");
        // The levels of a rescaled texture are not those that the graph counts.
        if access.file_size.is_some() {
            has_mips += &format!(" * step(distance({}, size_{}()), 0.0)", access.size, image.index);
        }
        let mut statements = format!("float has_mips_ = 1.0;\nif (level_ > 0.001) {{ has_mips_ = {has_mips}; }}\n");
        let is_exact = self.reader.build_exact_mips_test();
        if self.has_hardware_sampler() && is_exact != Condition::Constant(false) {
            statements += &format!("vec4 c_ = {hardware_sample};\nif ({is_exact}) {{ return convert_{view}_(c_); }}\n");
        }
        statements + &format!("return filter_{index}_(uv_, level_, has_mips_);")
    }

    /// Defines `filter_N_`: nearest or trilinear filtering from the centers of texels, which all samplers read alike.
    fn define_filter(&self, definitions: &mut Definitions) {
        let filtering = if self.sampler.is_nearest {
            self.format_nearest_filter()
        } else {
            self.define_corner(definitions);
            self.format_trilinear_filter()
        };
        let file_size = format!("size_{}()", self.reader.image.index);
        let last_level = format!("floor(log2(max({file_size}.x, {file_size}.y)) + 0.0001)");
        let statements = format!("float clamped_level_ = clamp(level_, 0.0, {last_level});\n{filtering}");
        definitions.define_function(&format!("filter_{}_", self.index), &[UV, LEVEL, HAS_MIPS], Vec4, &statements);
    }

    fn format_nearest_filter(&self) -> String {
        let mip_size = self.format_mip_size();
        let mip_texel = self.format_mip_texel();
        format!(
            "float mip_ = floor(clamped_level_ + 0.5);
{mip_size}
vec2 texel_ = floor(uv_ * size_);
return {mip_texel};"
        )
    }

    fn format_trilinear_filter(&self) -> String {
        let index = self.index;
        let format_addition =
            |corner: &str| format!("sum_ += corner_{index}_(uv_, clamped_level_, has_mips_, {corner});");
        let mut statements = String::from("vec4 sum_ = vec4(0.0, 0.0, 0.0, 0.0);\n");
        if self.reader.can_loop {
            let header = "float corner_ = 0.0; corner_ < 4.0 + 4.0 * sign(fract(clamped_level_)); corner_ += 1.0";
            statements += &format!("for ({header}) {{\n    {}\n}}\n", format_addition("corner_"));
        } else {
            for corner in 0..CORNER_COUNT {
                statements += &format!("{}\n", format_addition(&format!("{corner}.0")));
            }
        }
        statements + "return sum_;"
    }

    /// Defines `corner_N_`, which returns one weighted term of the trilinear filter.
    fn define_corner(&self, definitions: &mut Definitions) {
        let mip_size = self.format_mip_size();
        let mip_texel = self.format_mip_texel();
        let statements = format!(
            "float mip_ = floor(level_) + step(4.0, corner_);
{mip_size}
vec2 point_ = uv_ * size_ - 0.5;
vec2 texel_ = floor(point_) + step(vec2(0.5, 0.5), fract(corner_ * vec2(0.5, 0.25)));
vec2 weight_ = 1.0 - abs(point_ - texel_);
return {mip_texel} * (weight_.x * weight_.y * (1.0 - abs(level_ - mip_)));"
        );
        let parameters = [UV, LEVEL, HAS_MIPS, Parameter::new("corner_", Scalar)];
        definitions.define_function(&format!("corner_{}_", self.index), &parameters, Vec4, &statements);
    }

    /// Returns the statements that declare `size_`, the size of the level `mip_`.
    fn format_mip_size(&self) -> String {
        let texture_size = &self.reader.access.size;
        let image_index = self.reader.image.index;
        format!(
            "vec2 size_ = {texture_size};
if (mip_ > 0.0) {{ size_ = max(floor(size_{image_index}() / exp2(mip_) + 0.001), vec2(1.0, 1.0)); }}"
        )
    }

    /// Returns the expression that wraps `texel_` and reads it from the level `mip_`.
    fn format_mip_texel(&self) -> String {
        let wrapped_texel = match self.sampler.wrap {
            WrapMode::Clamp => "clamp(texel_, vec2(0.0, 0.0), size_ - 1.0)",
            WrapMode::Repeat => "texel_ - size_ * floor((texel_ + 0.5) / size_)",
            WrapMode::Mirror => "abs(texel_ + 0.5 - 2.0 * size_ * floor(0.5 * (texel_ + 0.5) / size_ + 0.5)) - 0.5",
        };
        format!("mip_texel_{}_({wrapped_texel}, size_, mip_, has_mips_)", self.reader.view)
    }
}

//! The functions that read single texels of one view, as Effuse's own texture would hold them. `N` is the view's index.

use std::fmt;

use super::access::{TexelEncoding, TextureAccess};
use super::{HAS_MIPS, LEVEL, UV};
use crate::emit::dialect::FloatType::{Scalar, Vec2, Vec4};
use crate::emit::dialect::Parameter;
use crate::emit::material::{Material, ViewIndex};
use crate::export::material::definitions::{COLOR, Definitions};
use crate::export::material::images::Image;
use crate::graph::ColorSpace;

/// Drivers inline every call, and take minutes to compile hundreds of loops. A material with more samples than this,
/// which is a filter, gets no loops, and so uses the engine's mips as they are.
const MAX_LOOPING_SAMPLE_COUNT: usize = 16;

const TEXEL: Parameter = Parameter::new("texel_", Vec2);

/// A boolean that is known at the time of the export, or that the shader computes.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Condition {
    Constant(bool),
    Expression(String),
}

impl Condition {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Constant(false), _) | (_, Self::Constant(false)) => Self::Constant(false),
            (Self::Constant(true), condition) | (condition, Self::Constant(true)) => condition,
            (Self::Expression(left), Self::Expression(right)) => Self::Expression(format!("{left} && {right}")),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant(value) => value.fmt(formatter),
            Self::Expression(text) => text.fmt(formatter),
        }
    }
}

/// One view of a texture, and how the engine's texels differ from Effuse's.
pub(super) struct ViewReader<'a> {
    pub view: ViewIndex,
    pub image: &'a Image<'a>,
    pub access: TextureAccess,
    /// Whether the functions may contain loops.
    pub can_loop: bool,
    /// Whether the graph reads linear light, and not sRGB-encoded values.
    expects_linear: bool,
    /// Whether the engine's texels have the encoding that the graph reads.
    has_expected_encoding: Condition,
    alpha_mode: AlphaMode,
}

/// How the color channels of the engine's texels relate to their alpha.
#[derive(Clone, Copy, PartialEq)]
enum AlphaMode {
    Straight,
    Premultiplied,
    /// The texels are data, or need no conversion.
    Independent,
}

impl<'a> ViewReader<'a> {
    pub fn new(material: &Material, view: ViewIndex, image: &'a Image, access: TextureAccess) -> Self {
        let is_data = material.views[view].is_data;
        let expects_linear = if is_data { image.is_float } else { material.color_space == ColorSpace::Linear };
        let has_expected_encoding = match &access.encoding {
            TexelEncoding::Converted => Condition::Constant(true),
            TexelEncoding::Srgb => Condition::Constant(!expects_linear),
            TexelEncoding::Linear => Condition::Constant(expects_linear),
            TexelEncoding::LinearIf(is_linear) if expects_linear => Condition::Expression(is_linear.clone()),
            TexelEncoding::LinearIf(is_linear) => Condition::Expression(format!("!{is_linear}")),
        };
        let alpha_mode = if is_data || access.encoding == TexelEncoding::Converted {
            AlphaMode::Independent
        } else if image.is_float {
            AlphaMode::Premultiplied
        } else {
            AlphaMode::Straight
        };
        let can_loop = material.sample_count <= MAX_LOOPING_SAMPLE_COUNT;
        Self { view, image, access, can_loop, expects_linear, has_expected_encoding, alpha_mode }
    }

    /// Returns whether the hardware's interpolation is known at the time of the export to differ from Effuse's.
    pub fn is_filtering_known_wrong(&self) -> bool {
        self.has_expected_encoding == Condition::Constant(false) || self.has_translucent_straight_alpha()
    }

    /// Returns whether the hardware's sample `c_` is Effuse's, in a function that has `has_mips_`.
    pub fn build_exact_mips_test(&self) -> Condition {
        Condition::Expression("has_mips_ > 0.0".into()).and(self.build_exact_filtering_test())
    }

    /// Returns whether the hardware's interpolation, which gave `c_`, is Effuse's. Premultiplying changes nothing where
    /// all the texels are opaque or all are transparent.
    fn build_exact_filtering_test(&self) -> Condition {
        let is_alpha_exact = match self.alpha_mode {
            AlphaMode::Straight => Condition::Expression("abs(c_.a - 0.5) > 0.499".into()),
            AlphaMode::Premultiplied | AlphaMode::Independent => Condition::Constant(true),
        };
        self.has_expected_encoding.clone().and(is_alpha_exact)
    }

    fn has_translucent_straight_alpha(&self) -> bool {
        self.alpha_mode == AlphaMode::Straight && self.image.is_translucent
    }

    /// Defines `fetch_N_`, which is the hardware's sample, `convert_N_`, which converts that to Effuse's texel, and
    /// `load_N`.
    pub fn define_texel_reads(&self, definitions: &mut Definitions) {
        let view = self.view;
        let transfer = if self.expects_linear { "decode_srgb_" } else { "encode_srgb_" };
        let without_transfer = if self.alpha_mode == AlphaMode::Straight { "premultiply_(c_)" } else { "c_" };
        let with_transfer = match self.alpha_mode {
            AlphaMode::Straight => format!("premultiply_({transfer}(c_))"),
            AlphaMode::Premultiplied => format!("premultiply_({transfer}(unpremultiply_(c_)))"),
            AlphaMode::Independent => format!("{transfer}(c_)"),
        };
        let conversion = match &self.has_expected_encoding {
            Condition::Constant(true) => format!("return {without_transfer};"),
            Condition::Constant(false) => format!("return {with_transfer};"),
            Condition::Expression(test) => {
                format!("if ({test}) {{ return {without_transfer}; }}\nreturn {with_transfer};")
            }
        };
        definitions.define_function(&format!("convert_{view}_"), &[COLOR], Vec4, &conversion);
        definitions.define_expression(&format!("fetch_{view}_"), &[UV, LEVEL], Vec4, &self.access.sample_level);
        let load = format!("convert_{view}_(fetch_{view}_((texel_ + 0.5) / size_{}(), 0.0))", self.image.index);
        definitions.define_expression(&format!("load_{view}"), &[TEXEL], Vec4, &load);
    }

    /// Defines `has_mips_N_`, and `mip_texel_N_`, which returns one texel of the level `level_`, whose size is `size_`.
    pub fn define_mip_texel_reads(&self, definitions: &mut Definitions) {
        let view = self.view;
        let name = format!("mip_texel_{view}_");
        let parameters = [TEXEL, Parameter::new("size_", Vec2), LEVEL, HAS_MIPS];
        if !self.can_loop {
            let texel = format!("convert_{view}_(fetch_{view}_((texel_ + 0.5) / size_, level_))");
            definitions.define_expression(&name, &parameters, Vec4, &texel);
            return;
        }
        // GLSL ES cannot count levels, but a texture with one level gives the same texel at every level. So may a
        // texture with more, which only costs time.
        let size = &self.access.size;
        let has_mips = match self.access.encoding {
            TexelEncoding::Converted => "1.0".to_owned(),
            _ => format!("sign(distance(fetch_{view}_(0.5 / {size}, 0.0), fetch_{view}_(0.5 / {size}, 16.0)))"),
        };
        definitions.define_expression(&format!("has_mips_{view}_"), &[], Scalar, &has_mips);
        definitions.define_function(&name, &parameters, Vec4, &self.format_mip_average());
    }

    /// Returns the statements that compute a mip texel from level 0, unless the engine's own is exact.
    ///
    /// A bilinear tap averages 2 x 2 texels. Past 8 x 8 taps (16 x 16 from level 7) the grid is sparse, and is sheared
    /// so that no two taps share a row or a column, which keeps regular patterns from aliasing.
    fn format_mip_average(&self) -> String {
        let view = self.view;
        let size = &self.access.size;
        let has_exact_mips = self.build_exact_mips_test();
        let needs_single_texels = self.image.sampler.is_nearest || self.has_translucent_straight_alpha();
        let has_exact_taps = Condition::Constant(!needs_single_texels).and(self.build_exact_filtering_test());
        format!(
            "vec4 c_ = fetch_{view}_((texel_ + 0.5) / size_, level_);
if (level_ == 0.0 || ({has_exact_mips})) {{ return convert_{view}_(c_); }}
float stride_ = 1.0;
if ({has_exact_taps}) {{ stride_ = 2.0; }}
vec2 span_ = {size} / size_;
vec2 dense_count_ = max(floor(span_ / stride_ + 0.5), vec2(1.0, 1.0));
vec2 count_ = min(dense_count_, vec2(8.0, 8.0) * (1.0 + step(7.0, level_)));
vec2 shear_ = sign(dense_count_ - count_);
vec4 sum_ = vec4(0.0, 0.0, 0.0, 0.0);
for (float tap_ = 0.5; tap_ < count_.x * count_.y; tap_ += 1.0) {{
    float row_ = floor(tap_ / count_.x);
    vec2 cell_ = vec2(floor(tap_) - row_ * count_.x, row_) + 0.5;
    vec2 point_ = (texel_ + (cell_ + shear_ * (cell_.yx / count_.yx - 0.5)) / count_) * span_;
    if (stride_ == 1.0) {{ point_ = floor(point_) + 0.5; }}
    sum_ += convert_{view}_(fetch_{view}_(point_ / {size}, 0.0));
}}
return sum_ / (count_.x * count_.y);"
        )
    }
}

//! The passes that a graph needs, before they have textures or code.

use crate::ir::verify::{IrForm, Verifier};
use crate::ir::{
    Dependencies, Draw, Ir, NodeError, Op, Operands, Precision, Roots, SceneDescriptor, ValueId, ValueType, Variable,
    create_pass_limit_error,
};
use crate::limits;

/// What one pass computes.
///
/// It starts as a copy of the operands of its `target`. The optimizer then changes the copy, and leaves `target` as it
/// is, since other passes refer to it.
#[derive(Clone, Debug)]
pub(crate) struct PassDescriptor {
    /// The render target that it writes. It is `None` for the output pass, unless that draws a scene.
    pub target: Option<ValueId>,
    pub kind: PassKind,
    /// The width and height that it covers, in pixels.
    pub size: [ValueId; 2],
    /// The size of its texture, if that is fixed in advance.
    pub capacity: Option<[ValueId; 2]>,
    /// The one to four channels of each pixel. In a scene they are the background.
    pub color: Operands,
    /// The meshes that are drawn over `color`.
    pub draws: Vec<Draw>,
    pub fast_path: Option<TileFastPath>,
    /// A per-frame boolean. The pass runs only in frames where it holds.
    pub condition: Option<ValueId>,
    /// Whether it replaces the preceding pass in the frames where that one does not run.
    pub is_fallback: bool,
}

/// The width and height of a tile in pixels. It is a multiple of both dimensions of a workgroup.
pub(crate) const TILE_SIZE: u32 = 32;

/// Cheaper code that computes the same color in some tiles.
#[derive(Clone, Debug)]
pub(crate) struct TileFastPath {
    /// Whether the pixel is in one of those tiles.
    pub is_fast_tile: ValueId,
    pub color: Operands,
}

/// The reason for a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PassKind {
    /// It writes the host's target.
    Output,
    /// It writes what the next frame reads.
    Feedback,
    /// It draws meshes into a texture that other nodes read.
    Scene,
    /// A node has asked for a specific precision, and so for a texture.
    ExplicitBuffer,
    /// A filter reads its result at several positions.
    FilterInput,
    /// It was split from a pass that read too many textures.
    TextureLimit,
    /// It finds the tiles in which a later pass can take its fast path.
    TileClassification,
    /// It caches values that do not depend on the time.
    TimeInvariant,
    /// It fills tables with one entry for each cell of a grid.
    CellTable,
    /// It fills tables with one entry for each row or column.
    AxisTable,
}

impl PassKind {
    /// Returns the name that IR dumps show.
    pub(super) fn get_name(self) -> &'static str {
        match self {
            Self::Output => "output",
            Self::Feedback => "feedback",
            Self::Scene => "scene",
            Self::ExplicitBuffer => "explicit_buffer",
            Self::FilterInput => "filter_input",
            Self::TextureLimit => "texture_limit",
            Self::TileClassification => "tile_classification",
            Self::TimeInvariant => "time_invariant",
            Self::CellTable => "cell_table",
            Self::AxisTable => "axis_table",
        }
    }
}

impl PassDescriptor {
    /// Describes the pass that writes `target`.
    ///
    /// # Panics
    ///
    /// If `target` is not a render target.
    pub fn from_target(ir: &Ir, target: ValueId, kind: PassKind) -> Self {
        let image = ir.match_image(target).expect("a pass writes a render target");
        let draws = ir.match_scene(target).map(|scene| scene.draws).unwrap_or_default();
        Self { target: Some(target), draws, ..Self::new(kind, image.size, image.channels) }
    }

    fn new(kind: PassKind, size: [ValueId; 2], color: Operands) -> Self {
        Self {
            target: None,
            kind,
            size,
            capacity: None,
            color,
            draws: Vec::new(),
            fast_path: None,
            condition: None,
            is_fallback: false,
        }
    }

    /// Returns the scene that the pass draws, if it draws one.
    pub fn find_scene<'a>(&self, ir: &'a Ir) -> Option<&'a SceneDescriptor> {
        match ir[self.target?].op {
            Op::Scene(scene) => Some(&ir.scenes[scene]),
            _ => None,
        }
    }

    /// Returns its size, its color and the values of its draws.
    pub fn collect_operands(&self) -> Vec<ValueId> {
        self.size.into_iter().chain(self.iter_content()).collect()
    }

    /// Returns every value that its shaders return, those of the fast path included.
    pub fn collect_results(&self) -> Vec<ValueId> {
        let mut results: Vec<ValueId> = self.iter_content().collect();
        if let Some(fast_path) = &self.fast_path {
            results.extend(&fast_path.color);
            results.push(fast_path.is_fast_tile);
        }
        results
    }

    /// Returns every value that the pass refers to, other than its target.
    pub(super) fn collect_roots(&self) -> Vec<ValueId> {
        self.iter_dimensions().chain(self.condition).chain(self.collect_results()).collect()
    }

    /// In a debug build, verifies the pass and the values that it computes. `transform` is the one that ran last.
    pub fn verify_invariants(&self, ir: &Ir, transform: &str) -> Result<(), NodeError> {
        if !cfg!(debug_assertions) {
            return Ok(());
        }
        let verifier = Verifier { ir, form: IrForm::Packed, transform };
        verifier.verify_values(&ir.collect_post_order(&self.collect_roots(), |id| ir[id].op.is_render_target()))?;
        verifier.verify_per_frame_values(&self.iter_dimensions().collect::<Vec<_>>(), ValueType::Float)?;
        verifier.verify_per_frame_values(self.condition.as_slice(), ValueType::Bool)?;
        verifier.verify_results(&self.iter_content().collect::<Vec<_>>(), ValueType::Float)?;
        if let Some(fast_path) = &self.fast_path {
            verifier.verify_results(&[fast_path.is_fast_tile], ValueType::Bool)?;
            verifier.verify_results(&fast_path.color, ValueType::Float)?;
        }
        Ok(())
    }

    /// Iterates over the channels of its color, of each draw's color, and of the fast path's color.
    pub fn iter_pixel_results_mut(&mut self) -> impl Iterator<Item = &mut ValueId> {
        let draw_colors = self.draws.iter_mut().flat_map(|draw| &mut draw.color);
        let fast_color = self.fast_path.iter_mut().flat_map(|fast_path| &mut fast_path.color);
        self.color.iter_mut().chain(draw_colors).chain(fast_color)
    }

    fn iter_dimensions(&self) -> impl Iterator<Item = ValueId> {
        self.size.into_iter().chain(self.capacity.into_iter().flatten())
    }

    fn iter_content(&self) -> impl Iterator<Item = ValueId> {
        self.color.iter().copied().chain(self.draws.iter().flat_map(Draw::iter_values))
    }
}

/// Returns the passes that compute `roots`, each after those that it reads. The last is the output pass.
pub(crate) fn collect_passes(ir: &mut Ir, roots: &Roots) -> Result<Vec<PassDescriptor>, NodeError> {
    let mut targets = ir.collect_post_order(&roots.to_vec(), |id| !ir[id].dependencies.contains(Dependencies::TEXTURE));
    targets.retain(|&id| matches!(ir[id].op, Op::PackedIntermediate { .. } | Op::Scene(_)));
    // The output pass counts too.
    if let Some(&excess_target) = targets.get(limits::MAX_PASS_COUNT - 1) {
        return Err(ir.create_error(excess_target, create_pass_limit_error()));
    }

    let output_pass = match find_output_scene(ir, roots) {
        Some(scene) => PassDescriptor::from_target(ir, scene, PassKind::Output),
        None => PassDescriptor::new(PassKind::Output, ir.build_frame_size(), roots.output.into()),
    };
    let mut passes = Vec::with_capacity(targets.len() + 1);
    for target in targets {
        if Some(target) != output_pass.target {
            passes.push(PassDescriptor::from_target(ir, target, classify_target(ir, target, roots)));
        }
    }
    passes.push(output_pass);
    Ok(passes)
}

/// Returns the opaque scene that the output copies pixel for pixel, if it can be drawn directly into the host's target.
fn find_output_scene(ir: &mut Ir, roots: &Roots) -> Option<ValueId> {
    let [output_rgb @ .., output_alpha] = roots.output;
    let read = ir.match_extract(output_rgb[0])?.tuple;
    let scene = ir.find_read_texture(read)?;
    let [.., background_alpha] = ir.match_scene(scene)?.background;
    if [output_alpha, background_alpha].into_iter().any(|alpha| ir.get_constant(alpha) != Some(1.0)) {
        return None;
    }

    let frame_size = ir.build_frame_size();
    let texel = [0, 1].map(|axis| {
        let pixel = ir.build_variable(Variable::PIXEL[axis]);
        ir.build_texel_index(pixel, frame_size[axis])
    });
    let [scene_rgb @ .., _] = ir.build_texture_read(Op::LoadTexel, scene, texel);
    if scene_rgb != output_rgb {
        return None;
    }
    // A scene that feedback reads needs a texture anyway.
    let feedback: Vec<ValueId> = roots.iter_feedback().collect();
    (!ir.collect_live_values(&feedback).contains(&scene)).then_some(scene)
}

fn classify_target(ir: &Ir, target: ValueId, roots: &Roots) -> PassKind {
    if roots.iter_feedback().any(|intermediate| intermediate == target) {
        return PassKind::Feedback;
    }
    match ir[target].op {
        Op::PackedIntermediate { storage, .. } if storage.is_spill => PassKind::TextureLimit,
        Op::PackedIntermediate { requested_precision: Precision::Auto, .. } => PassKind::FilterInput,
        Op::PackedIntermediate { .. } => PassKind::ExplicitBuffer,
        _ => PassKind::Scene,
    }
}

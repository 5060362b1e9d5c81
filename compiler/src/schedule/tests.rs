//! The scheduler's steps together, on IR that is built directly.

use effuse_plan::{FrameInput, Lifetime, MathOp, TexelFormat, TextureBinding};
use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::display::format_schedule;
use super::{PassDescriptor, PassKind, Schedule, collect_passes, pack_intermediates, schedule_passes, split_passes};
use crate::diagnostic::DiagnosticCode;
use crate::ir::test_support::{
    build_distinct_values, build_frame_intermediate, build_host_image, build_image_sample, build_pixel_fetch,
    create_ir, create_roots,
};
use crate::ir::verify::{IrForm, Verifier};
use crate::ir::{FeedbackId, FeedbackRoot, Ir, Op, Precision, Roots, ValueId};
use crate::options::{DeviceProfile, Options};

fn build_passes(ir: &mut Ir, roots: &mut Roots, options: &Options) -> Vec<PassDescriptor> {
    split_passes(ir, roots, &options.advanced.device).unwrap();
    pack_intermediates(ir, roots, options).unwrap();
    Verifier { ir, form: IrForm::Packed, transform: "pack" }.verify_roots(roots).unwrap();
    collect_passes(ir, roots).unwrap()
}

fn build_schedule(ir: &mut Ir, mut roots: Roots, options: &Options) -> Schedule {
    let passes = build_passes(ir, &mut roots, options);
    schedule_passes(ir, &roots, passes, options).unwrap()
}

/// Builds a new position-dependent value plus the first channel of each of `textures`.
fn build_sum_of_reads(ir: &mut Ir, textures: &[ValueId]) -> ValueId {
    let [mut sum] = build_distinct_values(ir);
    for &texture in textures {
        let [texel, ..] = build_pixel_fetch(ir, texture);
        sum = ir.build_add(sum, texel);
    }
    sum
}

/// Builds intermediates that each read some earlier ones. Some depend on the time, and one is a feedback state.
fn build_random_graph(ir: &mut Ir, rng: &mut Rng) -> Roots {
    let feedback_id = FeedbackId::from_index(0);
    let frame_size = ir.build_frame_size();
    let mut textures = vec![ir.build_previous_frame(feedback_id, frame_size)];
    for _ in 0..12 {
        let input_count = rng.usize(..3);
        let inputs = rng.choose_multiple(textures.iter().copied(), input_count);
        let mut content = build_sum_of_reads(ir, &inputs);
        if rng.u32(..4) == 0 {
            let time = ir.build_frame_input(FrameInput::Time);
            content = ir.build_mul(content, time);
        }
        let precision = if rng.u32(..4) == 0 { Precision::Half } else { Precision::Full };
        textures.push(build_frame_intermediate(ir, precision, &[content]));
    }
    let output = build_sum_of_reads(ir, &rng.choose_multiple(textures.iter().copied(), 5));
    let intermediate = textures[rng.usize(1..textures.len())];
    Roots { output: [output; 4], feedback: vec![FeedbackRoot { id: feedback_id, intermediate }] }
}

/// Gives some of `passes` a fallback, as the optimizer does.
fn add_random_fallbacks(passes: Vec<PassDescriptor>, rng: &mut Rng) -> Vec<PassDescriptor> {
    let mut result = Vec::new();
    for pass in passes {
        result.push(pass.clone());
        if rng.u32(..4) == 0 {
            result.push(PassDescriptor { is_fallback: true, ..pass });
        }
    }
    result
}

/// Simulates a frame, and asserts that each pass finds in its textures the results that it expects.
fn assert_no_live_result_is_overwritten(ir: &Ir, schedule: &Schedule) {
    let mut contents = FxHashMap::default();
    for pass in &schedule.passes {
        // The target is written first, which also catches a pass that reads its own target.
        if let Some(texture) = pass.target {
            let previous_content = contents.insert(texture, pass.descriptor.target);
            let is_reused = previous_content.is_some_and(|content| content != pass.descriptor.target);
            assert!(!is_reused || schedule.textures[texture].lifetime == Lifetime::Transient);
        }
        for &id in pass.values.iter().filter(|&&id| ir[id].op.is_texture()) {
            match schedule.bindings[&id] {
                TextureBinding::Texture(texture) => {
                    let dump = || format_schedule(ir, schedule, &|_| String::new());
                    assert_eq!(contents.get(&texture), Some(&Some(id)), "{}", dump());
                }
                TextureBinding::Previous(texture) => {
                    assert_eq!(schedule.textures[texture].lifetime, Lifetime::Feedback)
                }
                TextureBinding::Image(_) => panic!("the graph has no image"),
            }
        }
    }
}

#[test]
fn live_results_never_share_a_texture() {
    let options = Options::default();
    let mut shared_count = 0;
    for seed in 0..300 {
        let mut ir = create_ir();
        let mut rng = Rng::with_seed(seed);
        let mut roots = build_random_graph(&mut ir, &mut rng);
        let passes = add_random_fallbacks(build_passes(&mut ir, &mut roots, &options), &mut rng);
        let result_count = passes.iter().filter(|pass| pass.target.is_some() && !pass.is_fallback).count();

        let schedule = schedule_passes(&mut ir, &roots, passes, &options).unwrap();
        assert_no_live_result_is_overwritten(&ir, &schedule);
        shared_count += result_count - schedule.textures.len();
    }
    assert!(shared_count > 100, "only {shared_count} results reused a texture");
}

#[test]
fn chain_alternates_between_two_textures_and_caches_only_its_result() {
    let mut ir = create_ir();
    let mut value = build_sum_of_reads(&mut ir, &[]);
    for _ in 0..6 {
        let intermediate = build_frame_intermediate(&mut ir, Precision::Full, &[value]);
        value = build_sum_of_reads(&mut ir, &[intermediate]);
    }
    let schedule = build_schedule(&mut ir, create_roots(value), &Options::default());

    let targets: Vec<_> = schedule.passes.iter().filter_map(|pass| Some(pass.target?.to_index())).collect();
    assert_eq!(targets, [0, 1, 0, 1, 0, 2]);
    let lifetimes: Vec<_> = schedule.textures.iter().map(|texture| texture.lifetime).collect();
    assert_eq!(lifetimes, [Lifetime::Transient, Lifetime::Transient, Lifetime::Cached]);
}

#[test]
fn read_of_a_texture_without_a_pass_is_an_internal_error() {
    let mut ir = create_ir();
    let content = build_sum_of_reads(&mut ir, &[]);
    let intermediate = build_frame_intermediate(&mut ir, Precision::Full, &[content]);
    let mut roots = create_roots(build_sum_of_reads(&mut ir, &[intermediate]));
    let mut passes = build_passes(&mut ir, &mut roots, &Options::default());
    passes.retain(|pass| pass.kind == PassKind::Output);

    let error = schedule_passes(&mut ir, &roots, passes, &Options::default()).unwrap_err();
    assert_eq!(error.diagnostic.code, DiagnosticCode::Internal);
}

#[test]
fn packing_stores_each_distinct_channel_that_is_read_once() {
    let mut ir = create_ir();
    let [gray, unread, alpha] = build_distinct_values(&mut ir);
    let intermediate = build_frame_intermediate(&mut ir, Precision::Full, &[gray, unread, gray, alpha]);
    let [red, _, blue, read_alpha] = build_pixel_fetch(&mut ir, intermediate);
    let roots = Roots { output: [red, red, blue, read_alpha], feedback: Vec::new() };

    let schedule = build_schedule(&mut ir, roots, &Options::default());
    let [producer, consumer] = &*schedule.passes else { panic!("expected two passes") };
    assert_eq!(producer.descriptor.color[..], [gray, alpha]);
    assert_eq!(schedule.textures[producer.target.unwrap()].format, TexelFormat::Rg32Float);
    let extracts: Vec<Op> = consumer.descriptor.color.iter().map(|&channel| ir[channel].op).collect();
    assert_eq!(extracts, [0, 0, 0, 1].map(Op::Extract));
}

#[test]
fn splitting_keeps_every_pass_within_the_texture_limit() {
    const IMAGE_COUNT: usize = 11;
    const MAX_TEXTURE_COUNT: usize = 4;
    let mut ir = create_ir();
    let mut sum = ir.build_float(0.0);
    for _ in 0..IMAGE_COUNT {
        let image = build_host_image(&mut ir);
        let sample = build_image_sample(&mut ir, image);
        let [red, ..] = ir.extract_channels(sample);
        sum = ir.build_add(sum, red);
    }
    let device = DeviceProfile { max_texture_count: MAX_TEXTURE_COUNT, ..DeviceProfile::default() };
    let schedule = build_schedule(&mut ir, create_roots(sum), &Options::default().with_device(device));

    let (_, added_passes) = schedule.passes.split_last().unwrap();
    assert!(added_passes.iter().all(|pass| pass.descriptor.kind == PassKind::TextureLimit));
    for pass in &schedule.passes {
        assert!(pass.values.iter().filter(|&&id| ir[id].op.is_texture()).count() <= MAX_TEXTURE_COUNT);
    }
    let image_count = schedule.bindings.values().filter(|binding| matches!(binding, TextureBinding::Image(_))).count();
    assert_eq!(image_count, IMAGE_COUNT);
}

#[test]
fn dump_lists_per_frame_values_textures_and_passes() {
    let mut ir = create_ir();
    let [x, _] = ir.build_pixel_position();
    let sine = ir.build_math(MathOp::Sin, &[x]);
    let intermediate = build_frame_intermediate(&mut ir, Precision::Byte, &[sine]);
    let [texel, ..] = ir.build_texture_read(Op::FetchBilinear, intermediate, [sine; 2]);

    let schedule = build_schedule(&mut ir, create_roots(texel), &Options::default());
    let expected = "\
per_frame
    %0: f32 = frame_size.x
    %1: f32 = frame_size.y
    %2: f32 = div 1.0, %0
    %3: f32 = div 1.0, %1
texture0: cached rgba8unorm size=[%0, %1]
pass0: explicit_buffer size=[%0, %1]
    %4: f32 = variable pixel.x
    %5: f32 = sin %4
    color [%5]
    target texture0
    cost 9
pass1: output size=[%0, %1]
    %6: f32 = variable pixel.x
    %7: f32 = sin %6
    %8: f32 = mul %7, %2
    %9: f32 = mul %7, %3
    %10: tuple = sample.linear.clamp texture=pass0 uv=[%8, %9] level=0.0
    %11: f32 = extract.0 %10
    color [%11, %11, %11, %11]
    cost 35
";
    assert_eq!(format_schedule(&ir, &schedule, &|_| String::new()), expected);
}

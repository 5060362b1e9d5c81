//! Assertions on numbers, text and WGSL.

use effuse::image::RgbaImage;
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Returns whether the first elements of `actual` are each within `tolerance` of `expected`.
pub fn is_near(actual: &[f32], expected: &[f64], tolerance: f64) -> bool {
    assert!((1..=actual.len()).contains(&expected.len()), "cannot compare {actual:?} with {expected:?}");
    actual.iter().zip(expected).all(|(&actual, expected)| (f64::from(actual) - expected).abs() <= tolerance)
}

/// Asserts that the first channels of `actual` are each within `tolerance` of `expected`.
#[track_caller]
pub fn assert_near(actual: [f32; 4], expected: &[f64], tolerance: f64) {
    assert!(is_near(&actual, expected, tolerance), "expected {expected:?} within {tolerance}, got {actual:?}");
}

/// Returns the greatest absolute difference between corresponding samples. A NaN differs infinitely from anything.
#[track_caller]
pub fn measure_max_difference(first: &[f32], second: &[f32]) -> f32 {
    assert_eq!(first.len(), second.len(), "the sample counts differ");
    let mut max_difference = 0.0_f32;
    for (first, second) in first.iter().zip(second) {
        // Equal infinities have a difference of NaN.
        if first != second {
            let difference = (first - second).abs();
            max_difference = max_difference.max(if difference.is_nan() { f32::INFINITY } else { difference });
        }
    }
    max_difference
}

/// Returns the greatest difference between two images in any channel, in levels of 255.
#[track_caller]
pub fn measure_max_level_difference(first: &RgbaImage, second: &RgbaImage) -> u8 {
    assert_eq!(first.dimensions(), second.dimensions());
    first.iter().zip(second.iter()).map(|(first, second)| first.abs_diff(*second)).max().unwrap()
}

#[track_caller]
pub fn assert_contains_all(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}

#[track_caller]
pub fn assert_valid_wgsl(wgsl: &str) {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    if let Err(error) = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module) {
        panic!("{}", error.emit_to_string(wgsl));
    }
}

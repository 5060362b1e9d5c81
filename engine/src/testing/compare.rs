//! Distinguishes a changed image from the same image as another GPU renders it.
//!
//! Colors are premultiplied before they are compared, so the color of a transparent pixel is ignored.

use std::fmt;

use image::{Rgba, RgbaImage};
use serde::Deserialize;

/// The greatest difference at which two images match. A level is 1/255, and a fraction is of all pixels.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tolerance {
    /// A pixel is a mismatch if any of its channels differs by more levels than this.
    #[serde(rename = "levels")]
    pub max_level_difference: u8,
    /// The maximum fraction of mismatches at hard edges, where rounding can move a pixel to the other side.
    #[serde(rename = "edge_share")]
    pub max_edge_mismatch_fraction: f64,
    /// The maximum fraction of mismatches anywhere else.
    #[serde(rename = "other_share")]
    pub max_other_mismatch_fraction: f64,
    /// The maximum difference between the means of a channel, in levels.
    #[serde(rename = "drift")]
    pub max_mean_difference: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self {
            max_level_difference: 3,
            max_edge_mismatch_fraction: 0.005,
            max_other_mismatch_fraction: 0.0005,
            max_mean_difference: 0.75,
        }
    }
}

/// The difference between two images, in the units of [`Tolerance`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Difference {
    /// The sizes differ, so no pixel was compared.
    Size {
        /// The width and height of the expected image.
        expected: [u32; 2],
        /// The width and height of the actual image.
        actual: [u32; 2],
    },
    /// The sizes are equal.
    Pixels {
        /// The greatest difference in any channel of any pixel, in levels.
        max_level_difference: u8,
        /// The fraction of pixels that are mismatches at hard edges.
        edge_mismatch_fraction: f64,
        /// The fraction of pixels that are mismatches anywhere else.
        other_mismatch_fraction: f64,
        /// The greatest difference between the means of a channel, in levels.
        mean_difference: f64,
    },
}

impl Difference {
    /// Compares `actual` with `expected`. `tolerance` determines which pixels are mismatches.
    pub fn measure(expected: &RgbaImage, actual: &RgbaImage, tolerance: Tolerance) -> Self {
        if expected.dimensions() != actual.dimensions() {
            return Self::Size { expected: expected.dimensions().into(), actual: actual.dimensions().into() };
        }
        let mut max_level_difference = 0;
        let mut edge_mismatch_count = 0_u64;
        let mut other_mismatch_count = 0_u64;
        let mut difference_sums = [0_i64; 4];
        for ((x, y, expected_pixel), actual_pixel) in expected.enumerate_pixels().zip(actual.pixels()) {
            let expected_color = premultiply_alpha(expected_pixel);
            let actual_color = premultiply_alpha(actual_pixel);
            for (channel, sum) in difference_sums.iter_mut().enumerate() {
                *sum += i64::from(actual_color[channel]) - i64::from(expected_color[channel]);
            }
            let level_difference = measure_level_difference(expected_color, actual_color);
            max_level_difference = max_level_difference.max(level_difference);
            if level_difference <= tolerance.max_level_difference {
                continue;
            }
            let is_at_edge = is_within_neighborhood(actual_color, expected, [x, y], tolerance)
                && is_within_neighborhood(expected_color, actual, [x, y], tolerance);
            if is_at_edge {
                edge_mismatch_count += 1;
            } else {
                other_mismatch_count += 1;
            }
        }
        let pixel_count = expected.pixels().len().max(1) as f64;
        let max_difference_sum = difference_sums.into_iter().map(i64::abs).fold(0, i64::max);
        Self::Pixels {
            max_level_difference,
            edge_mismatch_fraction: edge_mismatch_count as f64 / pixel_count,
            other_mismatch_fraction: other_mismatch_count as f64 / pixel_count,
            mean_difference: max_difference_sum as f64 / pixel_count,
        }
    }

    /// Returns whether the images match under `tolerance`.
    pub fn is_within(&self, tolerance: Tolerance) -> bool {
        match *self {
            Self::Size { .. } => false,
            Self::Pixels { edge_mismatch_fraction, other_mismatch_fraction, mean_difference, .. } => {
                edge_mismatch_fraction <= tolerance.max_edge_mismatch_fraction
                    && other_mismatch_fraction <= tolerance.max_other_mismatch_fraction
                    && mean_difference <= tolerance.max_mean_difference
            }
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Size { expected: [expected_width, expected_height], actual: [width, height] } => {
                write!(formatter, "the size is {width}x{height}, expected {expected_width}x{expected_height}")
            }
            Self::Pixels { max_level_difference, edge_mismatch_fraction, other_mismatch_fraction, mean_difference } => {
                let total_percent = 100.0 * (edge_mismatch_fraction + other_mismatch_fraction);
                let edge_percent = 100.0 * edge_mismatch_fraction;
                write!(
                    formatter,
                    "{total_percent:.2}% of pixels differ ({edge_percent:.2}% at edges), by up to \
                     {max_level_difference} levels; the mean differs by {mean_difference:.2}"
                )
            }
        }
    }
}

/// Returns an image of the amplified difference at each pixel, over a dimmed grayscale copy of `expected`.
pub(super) fn create_heat_map(expected: &RgbaImage, actual: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(expected.width(), expected.height(), |x, y| {
        let expected_color = premultiply_alpha(expected.get_pixel(x, y));
        let level_difference = match actual.get_pixel_checked(x, y) {
            Some(actual_pixel) => measure_level_difference(expected_color, premultiply_alpha(actual_pixel)),
            None => u8::MAX,
        };
        let background = expected_color[1] / 5;
        // Red saturates first, so a small difference is red and a large one is yellow.
        let red = background.saturating_add(level_difference.saturating_mul(24));
        let green = background.saturating_add(level_difference.saturating_mul(2));
        Rgba([red, green, background, u8::MAX])
    })
}

fn premultiply_alpha(&Rgba([red, green, blue, alpha]): &Rgba<u8>) -> [u8; 4] {
    let multiply = |channel: u8| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8;
    [multiply(red), multiply(green), multiply(blue), alpha]
}

/// Returns the greatest difference over the four channels.
fn measure_level_difference(first: [u8; 4], second: [u8; 4]) -> u8 {
    (0..4).map(|channel| first[channel].abs_diff(second[channel])).fold(0, u8::max)
}

/// Returns whether each channel of `color` is within `tolerance` of its range over the 3x3 pixels around `[x, y]`.
fn is_within_neighborhood(color: [u8; 4], image: &RgbaImage, [x, y]: [u32; 2], tolerance: Tolerance) -> bool {
    let mut min_levels = [u8::MAX; 4];
    let mut max_levels = [0; 4];
    for neighbor_y in y.saturating_sub(1)..(y + 2).min(image.height()) {
        for neighbor_x in x.saturating_sub(1)..(x + 2).min(image.width()) {
            let neighbor = premultiply_alpha(image.get_pixel(neighbor_x, neighbor_y));
            for (channel, level) in neighbor.into_iter().enumerate() {
                min_levels[channel] = min_levels[channel].min(level);
                max_levels[channel] = max_levels[channel].max(level);
            }
        }
    }
    (0..4).all(|channel| {
        let lower_bound = min_levels[channel].saturating_sub(tolerance.max_level_difference);
        let upper_bound = max_levels[channel].saturating_add(tolerance.max_level_difference);
        (lower_bound..=upper_bound).contains(&color[channel])
    })
}

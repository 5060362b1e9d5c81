//! Decides whether two float images differ by more than rounding.

use effuse::image::{Rgba, Rgba32FImage};

/// The greatest difference between matching channels: 2 levels of 255, and relative for values above 1.
pub const TOLERANCE: f32 = 2.0 / 255.0;
/// The fraction of stable pixels that may flip at hard edges.
const MAX_EDGE_MISMATCH_FRACTION: f64 = 0.002;

/// Returns the greatest difference over the four channels, relative for values above 1. Color is not premultiplied.
fn measure_distance(first: &Rgba<f32>, second: &Rgba<f32>) -> f32 {
    let mut max_distance = 0.0_f32;
    for (first, second) in first.0.into_iter().zip(second.0) {
        // Equal infinities have a difference of NaN.
        if first != second {
            let distance = (first - second).abs() / first.abs().max(second.abs()).max(1.0);
            max_distance = max_distance.max(if distance.is_nan() { f32::INFINITY } else { distance });
        }
    }
    max_distance
}

/// Returns whether `image` is too close to one color to reveal an error.
pub fn is_nearly_constant(image: &Rgba32FImage) -> bool {
    let center = image.get_pixel(image.width() / 2, image.height() / 2);
    let varying_count = image.pixels().filter(|pixel| measure_distance(pixel, center) > 2.0 * TOLERANCE).count();
    varying_count < image.pixels().len() / 50
}

/// An expected image, and its pixels that rounding alone can change.
pub struct Reference {
    pub image: Rgba32FImage,
    is_unstable: Vec<bool>,
}

impl Reference {
    pub fn new(image: Rgba32FImage) -> Self {
        Self { is_unstable: vec![false; image.pixels().len()], image }
    }

    /// Marks the pixels that differ between `baseline` and `perturbed`, the same image with errors injected.
    pub fn mark_unstable_pixels(&mut self, baseline: &Rgba32FImage, perturbed: &Rgba32FImage) {
        for (is_unstable, (before, after)) in self.is_unstable.iter_mut().zip(baseline.pixels().zip(perturbed.pixels()))
        {
            *is_unstable |= measure_distance(before, after) > TOLERANCE / 2.0;
        }
    }

    pub fn get_unstable_fraction(&self) -> f64 {
        self.is_unstable.iter().filter(|&&is_unstable| is_unstable).count() as f64 / self.is_unstable.len() as f64
    }

    /// Returns a description of the difference, unless `actual` matches on the stable pixels.
    pub fn compare_image(&self, actual: &Rgba32FImage) -> Result<(), String> {
        let (width, height) = self.image.dimensions();
        let mut columns = vec![LineCount::default(); width as usize];
        let mut rows = vec![LineCount::default(); height as usize];
        let mut off_edge_mismatches = Vec::new();
        for ((x, y, expected), &is_unstable) in self.image.enumerate_pixels().zip(&self.is_unstable) {
            if is_unstable {
                continue;
            }
            let pixel = actual.get_pixel(x, y);
            let is_mismatch = measure_distance(expected, pixel) > TOLERANCE;
            for line in [&mut columns[x as usize], &mut rows[y as usize]] {
                line.stable_count += 1;
                line.mismatch_count += u32::from(is_mismatch);
            }
            let is_at_edge =
                || is_among_neighbors(pixel, &self.image, x, y) && is_among_neighbors(expected, actual, x, y);
            if is_mismatch && !is_at_edge() {
                off_edge_mismatches.push((x, y));
            }
        }
        let mismatch_count: u32 = rows.iter().map(|row| row.mismatch_count).sum();
        let stable_count: u32 = rows.iter().map(|row| row.stable_count).sum();
        let summary = format!("{mismatch_count} of {stable_count} stable pixels differ");
        if let Some(&(x, y)) = off_edge_mismatches.first() {
            let [expected, actual] = [&self.image, actual].map(|image| image.get_pixel(x, y).0);
            let count = off_edge_mismatches.len();
            return Err(format!("{summary}, {count} off edges; at ({x}, {y}) expected {expected:?}, got {actual:?}"));
        }
        for (name, lines) in [("column", &columns), ("row", &rows)] {
            if let Some(index) = lines.iter().position(LineCount::is_mostly_mismatched) {
                return Err(format!("{summary}, including most of {name} {index}"));
            }
        }
        if f64::from(mismatch_count) > MAX_EDGE_MISMATCH_FRACTION * f64::from(stable_count) {
            return Err(summary);
        }
        Ok(())
    }
}

/// The pixel counts of one row or column.
#[derive(Clone, Copy, Default)]
struct LineCount {
    stable_count: u32,
    mismatch_count: u32,
}

impl LineCount {
    fn is_mostly_mismatched(&self) -> bool {
        self.mismatch_count >= 4 && 2 * self.mismatch_count > self.stable_count
    }
}

/// Returns whether each channel of `color` lies within the range of the 3x3 pixels of `image` around (`x`, `y`).
fn is_among_neighbors(color: &Rgba<f32>, image: &Rgba32FImage, x: u32, y: u32) -> bool {
    let get_neighbor =
        |index: u32| image.get_pixel_checked((x + index % 3).wrapping_sub(1), (y + index / 3).wrapping_sub(1));
    let neighbors: Vec<&Rgba<f32>> = (0..9).filter_map(get_neighbor).collect();
    (0..4).all(|channel| {
        neighbors.iter().any(|neighbor| neighbor[channel] <= color[channel] + TOLERANCE)
            && neighbors.iter().any(|neighbor| neighbor[channel] >= color[channel] - TOLERANCE)
    })
}

/// Returns an image whose channels are 0, except for red.
fn create_transparent_image(get_red: impl Fn(u32, u32) -> f32) -> Rgba32FImage {
    Rgba32FImage::from_fn(101, 67, |x, y| Rgba([get_red(x, y), 0.0, 0.0, 0.0]))
}

#[test]
fn an_edge_may_move_by_a_pixel_but_not_by_a_column() {
    let reference = Reference::new(create_transparent_image(|x, _| f32::from(x >= 50)));
    assert_eq!(
        reference.compare_image(&create_transparent_image(|x, y| f32::from(x >= 50 + u32::from(y == 9)))),
        Ok(())
    );
    let error = reference.compare_image(&create_transparent_image(|x, _| f32::from(x >= 51))).unwrap_err();
    assert!(error.contains("most of column 50"), "{error}");
}

#[test]
fn one_wrong_pixel_in_a_smooth_transparent_hdr_image_fails() {
    let get_red = |x: u32, _| 3.0 + x as f32 / 200.0;
    let reference = Reference::new(create_transparent_image(get_red));
    let actual = create_transparent_image(|x, y| get_red(x, y) + if (x, y) == (7, 9) { 0.1 } else { 0.0 });
    assert!(reference.compare_image(&actual).unwrap_err().contains("at (7, 9)"));
}

#[test]
fn only_unstable_pixels_are_ignored() {
    let mut reference = Reference::new(create_transparent_image(|_, _| 0.0));
    reference.mark_unstable_pixels(&reference.image.clone(), &create_transparent_image(|x, _| f32::from(x < 90)));
    assert_eq!(reference.compare_image(&create_transparent_image(|x, _| f32::from(x < 90))), Ok(()));
    assert!(reference.compare_image(&create_transparent_image(|x, _| f32::from(x < 91))).is_err());
}

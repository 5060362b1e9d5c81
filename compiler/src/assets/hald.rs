//! Hald color tables (Eskil Steenberg): images that the `lut` node reads as they are.
//!
//! A table of level L is L³ pixels square, and holds L² entries along each axis. They follow in reading order, with
//! red changing fastest and blue slowest.

use image::{DynamicImage, GenericImageView};

/// How far the three channels together may move, on average, along one line of the lattice from 0 to 1.
///
/// The identity moves by 1, and strong grades by up to about 5. A table in the tiled layout of the same size moves by
/// 14, and photographs by more.
const MAX_MEAN_VARIATION: f64 = 8.0;

/// Returns the number of entries along each axis of a Hald table of this size, if there is one.
pub fn get_lattice_size([width, height]: [u32; 2]) -> Result<u32, String> {
    let level = (2..=16_u32).find(|level| level.pow(3) == width && width == height);
    level.map(|level| level * level).ok_or_else(|| {
        format!(
            "a {width}x{height} image is not a color table; use a .cube file or a Hald image, \
             which is square with a side that is a cube, such as 64, 512 or 1728"
        )
    })
}

/// Rejects an image that does not have the size and the continuity of a Hald table.
pub fn check_table(image: &DynamicImage) -> Result<(), String> {
    let size = get_lattice_size([image.width(), image.height()])?;
    if (0..3).any(|axis| measure_variation(image, size, axis) > MAX_MEAN_VARIATION) {
        return Err("the image is not a Hald color table: its pixels do not form a continuous lattice. \
                    If it is a table in another layout, such as tiles, export it as a .cube file"
            .into());
    }
    Ok(())
}

/// Returns the mean total variation of a sample of the lattice's lines along `axis`.
fn measure_variation(image: &DynamicImage, size: u32, axis: u32) -> f64 {
    let [stride, first_stride, second_stride] = [0, 1, 2].map(|offset| size.pow((axis + offset) % 3));
    let get_entry = |index: u32| image.get_pixel(index % image.width(), index / image.width()).0;
    // A large table is sampled, so that the noise of dithering or compression does not add up.
    let positions: Vec<u32> = (0..size).step_by(size.div_ceil(64) as usize).collect();
    let line_offsets = || (0..size).step_by(size.div_ceil(16) as usize);
    let mut variation = 0;
    for first in line_offsets() {
        for second in line_offsets() {
            let start = first * first_stride + second * second_stride;
            for pair in positions.windows(2) {
                let [from, to] = [pair[0], pair[1]].map(|position| get_entry(start + position * stride));
                variation += (0..3).map(|channel| u32::from(from[channel].abs_diff(to[channel]))).sum::<u32>();
            }
        }
    }
    f64::from(variation) / 255.0 / line_offsets().count().pow(2) as f64
}

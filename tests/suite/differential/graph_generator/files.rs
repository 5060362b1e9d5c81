//! The images and node files that generated graphs read, which exist only in memory.

use std::f64::consts::TAU;
use std::io::{Cursor, ErrorKind};
use std::path::Path;
use std::sync::LazyLock;

use effuse::image::{ImageBuffer, ImageFormat, Rgb};

use crate::differential::program_generator::generate_program;

/// A node file that reads its input as an image, which is what recomputation and half storage act on.
pub const THREE_TAPS_PATH: &str = "./three_taps.wgsl";
/// The size of each image `<index>.png`. One is larger than the frame and one smaller, and both have odd mip levels.
pub const IMAGE_SIZES: [[u32; 2]; 2] = [[164, 118], [44, 30]];
const PROGRAM_STATEMENT_COUNT: usize = 5;

/// Serves `<index>.png`, `three_taps.wgsl`, and the generated program `<seed>.wgsl`.
pub fn read_file(path: &Path) -> std::io::Result<Vec<u8>> {
    static IMAGES: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| IMAGE_SIZES.map(encode_smooth_image));
    let number = path.file_stem().and_then(|stem| stem.to_str()?.parse::<u64>().ok());
    let extension = path.extension().and_then(|extension| extension.to_str());
    match (number, extension) {
        (Some(index), Some("png")) => Ok(IMAGES[index as usize].clone()),
        (Some(seed), Some("wgsl")) => Ok(generate_program(seed, PROGRAM_STATEMENT_COUNT).source.into()),
        (None, Some("wgsl")) => Ok(include_str!("../../three_taps.wgsl").into()),
        _ => Err(ErrorKind::NotFound.into()),
    }
}

/// Returns a 16-bit PNG of low-frequency waves.
fn encode_smooth_image([width, height]: [u32; 2]) -> Vec<u8> {
    let image = ImageBuffer::from_fn(width, height, |x, y| {
        let u = (f64::from(x) + 0.5) / f64::from(width) * TAU;
        let v = (f64::from(y) + 0.5) / f64::from(height) * TAU;
        let waves = [(u + v.sin()).sin(), (u - v).cos() * v.cos(), (2.0 * v + u.cos()).sin() * 0.6];
        Rgb(waves.map(|wave| ((0.5 + 0.45 * wave) * 65535.0) as u16))
    });
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

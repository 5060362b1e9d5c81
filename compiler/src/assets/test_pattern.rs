//! The placeholder for an image that only a host would bind.

use image::{DynamicImage, Rgb, RgbImage};

const SQUARE_SIZE: u32 = 32;

/// Creates a color gradient of 256x256 pixels, which a checkerboard darkens by half.
pub fn create_test_pattern() -> DynamicImage {
    let compute_pixel = |x: u32, y: u32| {
        let is_dark = (x / SQUARE_SIZE + y / SQUARE_SIZE) % 2 == 1;
        let color = [x, 255 - y, (255 - x + y) / 2];
        Rgb(color.map(|level| if is_dark { level / 2 } else { level } as u8))
    };
    RgbImage::from_fn(256, 256, compute_pixel).into()
}

//! Comparing the editor's preview with the output of `effuse render`.

use std::path::Path;

use effuse::image::RgbaImage;

use crate::support::{CommandOutput, TempDirectory};

/// Literals are uniforms in the editor and constants in `effuse render`, so the two round differently.
const MAX_LEVEL_DIFFERENCE: u8 = 2;

/// Returns the image that `effuse render` produces for the graph at `graph_path` at `time`.
#[track_caller]
pub fn render_with_cli(graph_path: &Path, time: f64) -> RgbaImage {
    let directory = TempDirectory::new();
    let mut command = directory.build_command(&format!("render --time {time} -o out.png"));
    CommandOutput::capture(command.arg(graph_path)).assert_exit_code(0);
    directory.read_image("out.png")
}

/// Asserts that the images are equal up to rounding, and are not of a single color.
#[track_caller]
pub fn assert_images_match(actual: &RgbaImage, expected: &RgbaImage) {
    assert_eq!(actual.dimensions(), expected.dimensions());
    let differences = actual.iter().zip(expected.iter()).map(|(actual, expected)| actual.abs_diff(*expected));
    let max_difference = differences.max().expect("the images should not be empty");
    assert!(max_difference <= MAX_LEVEL_DIFFERENCE, "the images differ by up to {max_difference} levels");
    let first_pixel = actual.get_pixel(0, 0);
    assert!(actual.pixels().any(|pixel| pixel != first_pixel), "the image is constant, so the comparison is vacuous");
}

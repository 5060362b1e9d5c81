//! The `.cube` color tables of Adobe and DaVinci Resolve, as the image that the `lut` node reads.
//!
//! Every file becomes a shaper, which is a 1D table, followed by a 3D lattice, so that the node needs no branch.
//!
//! - The lattice starts at the top, in the file's order, with [`LINES_PER_ROW`] lines along red to a row.
//! - The bottom row holds the minimum and the maximum of the shaper's domain, with its size in their alphas.
//! - The shaper fills the rows above that, a channel at a time. Its values are positions in the lattice from 0 to 1.
//!   Each is beside the next, so that one read gives both ends of a step.

use glam::Vec3;
use image::{DynamicImage, Rgba, Rgba32FImage};

use crate::assets::asset::Asset;
use crate::error::{Error, Result};

/// `CUBE_LINES_PER_ROW` in `shaders/color/lut.wgsl`. The node derives the lattice's size from the image's width.
const LINES_PER_ROW: usize = 16;

type Entry = Vec3;
/// The minimum and the maximum of each input channel.
type Domain = [Entry; 2];

/// The statements of a file.
#[derive(Default)]
struct Cube {
    size_1d: Option<usize>,
    size_3d: Option<usize>,
    range_1d: Option<Domain>,
    range_3d: Option<Domain>,
    domain_min: Option<Entry>,
    domain_max: Option<Entry>,
    is_input_video_range: bool,
    is_output_video_range: bool,
    entries: Vec<Entry>,
}

/// A shaper and the lattice that its values index.
struct Table {
    domain: Domain,
    shaper: Vec<Entry>,
    lattice_size: usize,
    lattice: Vec<Entry>,
}

pub(super) fn read_cube(file: &Asset) -> Result<DynamicImage> {
    let bytes = file.origin.read_file(&file.path)?;
    // Titles and comments come in legacy encodings too. Everything else is ASCII.
    let table = parse_cube(&String::from_utf8_lossy(&bytes)).and_then(Cube::into_table);
    Ok(table.map_err(|cause| Error::file(&file.path, cause))?.to_image().into())
}

fn parse_cube(text: &str) -> Result<Cube, String> {
    if text.contains('\0') {
        return Err("the file is not UTF-8 text; save it as UTF-8".into());
    }
    let mut cube = Cube::default();
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    for (line_number, line) in (1..).zip(lines) {
        cube.parse_line(line).map_err(|expected| {
            let excerpt: String = line.trim().chars().take(60).collect();
            format!("line {line_number} is `{}`, but should be {expected}", excerpt.escape_debug())
        })?;
    }
    Ok(cube)
}

impl Cube {
    /// The error says what was expected.
    fn parse_line(&mut self, line: &str) -> Result<(), &'static str> {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace().peekable();
        let keyword = words.next_if(|word| word.starts_with(char::is_alphabetic)).map(str::to_ascii_uppercase);
        let parse_number = |word: &str| word.parse().ok().filter(|number: &f32| number.is_finite());
        let numbers: Option<Vec<f32>> = words.map(parse_number).collect();
        match (keyword.as_deref(), numbers.as_deref()) {
            (None, Some([])) | (Some("TITLE"), _) => {}
            (None, Some(&[red, green, blue])) => self.entries.push(Vec3::new(red, green, blue)),
            (None, _) => return Err("three finite numbers with decimal points, separated by spaces"),
            (Some("LUT_1D_SIZE"), Some(&[size @ 2.0..=65536.0])) if size.fract() == 0.0 && self.size_1d.is_none() => {
                self.size_1d = Some(size as usize);
            }
            (Some("LUT_3D_SIZE"), Some(&[size @ 2.0..=256.0])) if size.fract() == 0.0 && self.size_3d.is_none() => {
                self.size_3d = Some(size as usize);
            }
            (Some("LUT_1D_INPUT_RANGE"), Some(&[min, max])) => self.range_1d = Some([min, max].map(Vec3::splat)),
            (Some("LUT_3D_INPUT_RANGE"), Some(&[min, max])) => self.range_3d = Some([min, max].map(Vec3::splat)),
            (Some("DOMAIN_MIN"), Some(&[red, green, blue])) => self.domain_min = Some(Vec3::new(red, green, blue)),
            (Some("DOMAIN_MAX"), Some(&[red, green, blue])) => self.domain_max = Some(Vec3::new(red, green, blue)),
            (Some("LUT_IN_VIDEO_RANGE"), Some([])) => self.is_input_video_range = true,
            (Some("LUT_OUT_VIDEO_RANGE"), Some([])) => self.is_output_video_range = true,
            _ => {
                return Err("three numbers, a TITLE, a domain, an input range, \
                            or the only LUT_1D_SIZE (2 to 65536) or LUT_3D_SIZE (2 to 256)");
            }
        }
        Ok(())
    }

    fn into_table(mut self) -> Result<Table, String> {
        let shaper_size = self.size_1d.unwrap_or(0);
        let expected_count = shaper_size + self.size_3d.map_or(0, |size| size.pow(3));
        if expected_count == 0 {
            return Err("the table has no LUT_3D_SIZE or LUT_1D_SIZE".into());
        }
        if self.entries.len() != expected_count {
            return Err(format!("the table has {} entries, but its size needs {expected_count}", self.entries.len()));
        }
        let mut lattice = self.entries.split_off(shaper_size);
        let mut shaper = self.entries;

        // `DOMAIN_MIN` and `DOMAIN_MAX` bound the input of the file, and so of its first table.
        let default_domain = [self.domain_min.unwrap_or(Vec3::ZERO), self.domain_max.unwrap_or(Vec3::ONE)];
        let first_range = if shaper.is_empty() { self.range_3d.or(self.range_1d) } else { self.range_1d };
        let mut domain = check_domain(first_range.unwrap_or(default_domain))?;
        let [lattice_min, lattice_max] = if shaper.is_empty() {
            shaper = domain.to_vec();
            domain
        } else if lattice.is_empty() {
            // The corners of a box around all values form a lattice that changes none of them.
            let min = shaper.iter().copied().fold(Vec3::ZERO, Vec3::min);
            let max = shaper.iter().copied().fold(Vec3::ONE, Vec3::max);
            let get_corner = |index: u8| Vec3::select([1, 2, 4].map(|bit| index & bit != 0).into(), max, min);
            lattice = (0..8).map(get_corner).collect();
            [min, max]
        } else {
            check_domain(self.range_3d.unwrap_or([Vec3::ZERO, Vec3::ONE]))?
        };
        for value in &mut shaper {
            *value = (*value - lattice_min) / (lattice_max - lattice_min);
        }

        if self.is_input_video_range {
            domain = domain.map(expand_video_range);
        }
        if self.is_output_video_range {
            lattice = lattice.into_iter().map(expand_video_range).collect();
        }
        Ok(Table { domain, shaper, lattice_size: self.size_3d.unwrap_or(2), lattice })
    }
}

fn check_domain([min, max]: Domain) -> Result<Domain, String> {
    if min.cmplt(max).all() {
        Ok([min, max])
    } else {
        Err(format!("the domain's minimum {min} must be below its maximum {max}"))
    }
}

/// Maps the 10-bit levels 64 and 940 to 0 and 1.
fn expand_video_range(entry: Entry) -> Entry {
    (entry * 1023.0 - 64.0) / 876.0
}

impl Table {
    fn to_image(&self) -> Rgba32FImage {
        let width = LINES_PER_ROW * self.lattice_size;
        let shaper_size = self.shaper.len();
        let row_count = self.lattice.len().div_ceil(width) + (3 * shaper_size).div_ceil(width) + 1;
        // The node takes a square image for a Hald table.
        let height = row_count + usize::from(row_count == width);
        let mut image = Rgba32FImage::new(width as u32, height as u32);
        for (pixel, entry) in image.pixels_mut().zip(&self.lattice) {
            *pixel = Rgba(entry.extend(1.0).to_array());
        }
        let mut put_from_bottom = |index: usize, texel: [f32; 4]| {
            image.put_pixel((index % width) as u32, (height - 1 - index / width) as u32, Rgba(texel));
        };
        // The size is in two parts, since a device may keep the table as half floats.
        put_from_bottom(0, self.domain[0].extend((shaper_size % 256) as f32).to_array());
        put_from_bottom(1, self.domain[1].extend((shaper_size / 256) as f32).to_array());
        for (index, value) in self.shaper.iter().enumerate() {
            let next_value = self.shaper.get(index + 1).unwrap_or(value);
            for channel in 0..3 {
                put_from_bottom(width + channel * shaper_size + index, [value[channel], next_value[channel], 0.0, 1.0]);
            }
        }
        image
    }
}

//! ICC profiles, and PNG's other color chunks.

use std::io::Cursor;

use effuse::image::codecs::{jpeg::JpegEncoder, png::PngEncoder, tiff::TiffEncoder, webp::WebPEncoder};
use effuse::image::{DynamicImage, GrayAlphaImage, ImageEncoder, ImageFormat, RgbImage, RgbaImage};
use moxcms::{
    ColorProfile, DataColorSpace, LutDataType, LutStore, LutType, LutWarehouse, Matrix3d, ProfileClass, ToneReprCurve,
};

use super::{assert_all_near, decode_image, decode_srgb, encode_srgb, render_file, widen_samples};

const COLORS: [[u8; 3]; 4] = [[180, 70, 60], [90, 170, 80], [70, 70, 190], [128, 128, 128]];
/// From linear Display P3 to linear sRGB, by rows. It follows from the chromaticities of the two.
const P3_TO_SRGB: [[f64; 3]; 3] =
    [[1.224_94, -0.224_94, 0.0], [-0.042_06, 1.042_06, 0.0], [-0.019_64, -0.078_64, 1.098_27]];

/// Returns the sRGB levels of a Display P3 color.
fn convert_p3(color: [u8; 3]) -> [f64; 3] {
    let light = color.map(|level| decode_srgb(f64::from(level) / 255.0));
    P3_TO_SRGB.map(|row| 255.0 * encode_srgb(row[0] * light[0] + row[1] * light[1] + row[2] * light[2]))
}

fn encode_tagged(image: &DynamicImage, format: ImageFormat, icc: &[u8]) -> Vec<u8> {
    fn write_tagged(mut encoder: impl ImageEncoder, image: &DynamicImage, icc: &[u8]) {
        encoder.set_icc_profile(icc.to_vec()).unwrap();
        image.write_with_encoder(encoder).unwrap();
    }
    let mut bytes = Cursor::new(Vec::new());
    match format {
        ImageFormat::Jpeg => write_tagged(JpegEncoder::new_with_quality(&mut bytes, 100), image, icc),
        ImageFormat::Png => write_tagged(PngEncoder::new(&mut bytes), image, icc),
        ImageFormat::Tiff => write_tagged(TiffEncoder::new(&mut bytes), image, icc),
        _ => write_tagged(WebPEncoder::new_lossless(&mut bytes), image, icc),
    }
    bytes.into_inner()
}

#[test]
fn an_rgb_profile_is_applied_in_every_format_and_depth() {
    let icc = ColorProfile::new_display_p3().encode().unwrap();
    for color in COLORS {
        let bytes = DynamicImage::from(RgbImage::from_pixel(1, 1, color.into()));
        let words = DynamicImage::from(bytes.to_rgb16());
        let cases = [
            (ImageFormat::Jpeg, &bytes, 3.0),
            (ImageFormat::Png, &bytes, 1.0),
            (ImageFormat::WebP, &bytes, 1.0),
            (ImageFormat::Tiff, &bytes, 1.0),
            (ImageFormat::Png, &words, 0.5),
            (ImageFormat::Tiff, &words, 0.5),
        ];
        for (format, image, tolerance) in cases {
            let decoded = decode_image("tagged", &encode_tagged(image, format, &icc)).into_rgb32f();
            let levels = decoded[(0, 0)].0.map(|sample| sample * 255.0);
            assert_all_near(&levels, &convert_p3(color), tolerance, &format!("{format:?}, {:?}", image.color()));
        }
    }
}

#[test]
fn a_graph_gets_the_converted_color_with_its_alpha() {
    let image = RgbaImage::from_pixel(1, 1, [180, 70, 60, 102].into()).into();
    let file = encode_tagged(&image, ImageFormat::Png, &ColorProfile::new_display_p3().encode().unwrap());
    let [red, green, blue] = convert_p3([180, 70, 60]).map(|level| level / 255.0);
    assert_all_near(&render_file("p3.png", &file, "stored", [1, 1]), &[red, green, blue, 0.4], 4e-3, "stored");
    let [red, green, blue] = [red, green, blue].map(decode_srgb);
    assert_all_near(&render_file("p3.png", &file, "linear", [1, 1]), &[red, green, blue, 0.4], 4e-3, "linear");
}

#[test]
fn a_gray_profile_is_applied() {
    let image = GrayAlphaImage::from_pixel(1, 1, [100, 77].into()).into();
    let file = encode_tagged(&image, ImageFormat::Png, &ColorProfile::new_gray_with_gamma(1.8).encode().unwrap());
    let gray = 255.0 * encode_srgb((100.0_f64 / 255.0).powf(1.8));
    assert_all_near(&decode_image("gray.png", &file).into_rgba8(), &[gray, gray, gray, 77.0], 1.0, "gamma 1.8");
}

#[test]
fn samples_stay_exact_under_an_srgb_profile_or_one_that_cannot_apply() {
    let mut rng = fastrand::Rng::with_seed(5);
    let image = DynamicImage::from(RgbImage::from_fn(64, 64, |_, _| [(); 3].map(|()| rng.u8(..)).into()));
    // The most widespread sRGB profile has a table for a curve, and colorants that are rounded in their own way.
    let mut tabulated = ColorProfile::new_srgb();
    let table = (0..1024).map(|index| (decode_srgb(f64::from(index) / 1023.0) * 65535.0).round() as u16);
    tabulated.cicp = None;
    tabulated.red_trc = Some(ToneReprCurve::Lut(table.collect()));
    tabulated.green_trc = tabulated.red_trc.clone();
    tabulated.blue_trc = tabulated.red_trc.clone();
    tabulated.red_colorant.x += 3e-4;
    let profiles = [ColorProfile::new_srgb(), tabulated, ColorProfile::new_gray_with_gamma(1.0)];
    for icc in profiles.map(|profile| profile.encode().unwrap()).into_iter().chain([vec![7; 200]]) {
        assert!(decode_image("srgb.png", &encode_tagged(&image, ImageFormat::Png, &icc)) == image);
    }
}

/// Returns the profile of a printer whose paper is white and whose inks are neutral filters. The darkest luminance is
/// 0.02.
fn create_cmyk_profile() -> Vec<u8> {
    const D50: [f64; 3] = [0.9642, 1.0, 0.8249];
    // Cyan is the highest bit of a corner's index, and black the lowest.
    let get_luminance = |corner: u8| match corner {
        0b0000 => 1.0,
        0b1000 => 0.51,
        0b0100 => 0.265,
        _ => 0.02,
    };
    let corners = (0..16).flat_map(|corner| D50.map(|white| (white * get_luminance(corner) * 32768.0).round() as u16));
    let table = LutDataType {
        num_input_channels: 4,
        num_output_channels: 3,
        num_clut_grid_points: 2,
        matrix: Matrix3d::IDENTITY,
        num_input_table_entries: 2,
        num_output_table_entries: 2,
        input_table: LutStore::Store16([0, u16::MAX].repeat(4)),
        clut_table: LutStore::Store16(corners.collect()),
        output_table: LutStore::Store16([0, u16::MAX].repeat(3)),
        lut_type: LutType::Lut16,
    };
    let mut profile = ColorProfile::default();
    profile.color_space = DataColorSpace::Cmyk;
    profile.pcs = DataColorSpace::Xyz;
    profile.profile_class = ProfileClass::OutputDevice;
    profile.lut_a_to_b_perceptual = Some(LutWarehouse::Lut(table));
    profile.encode().unwrap()
}

/// Builds a baseline JPEG of one block with Adobe's marker, in which the inks are constant.
fn encode_cmyk_jpeg(inks: [u8; 4], icc: Option<&[u8]>) -> Vec<u8> {
    let mut file = vec![0xff, 0xd8];
    let mut add_segment = |marker: u8, content: &[u8]| {
        file.extend([&[0xff, marker], &(content.len() as u16 + 2).to_be_bytes()[..], content].concat());
    };
    add_segment(0xee, b"Adobe\0\x64\0\0\0\0\0");
    if let Some(icc) = icc {
        add_segment(0xe2, &[b"ICC_PROFILE\0\x01\x01", icc].concat());
    }
    add_segment(0xdb, &[&[0][..], &[8; 64]].concat());
    add_segment(0xc0, &[8, 0, 1, 0, 1, 4, 1, 0x11, 0, 2, 0x11, 0, 3, 0x11, 0, 4, 0x11, 0]);
    // The DC codes of 1 and 2 bits give 7 and 8 more, and the only AC code ends the block.
    add_segment(0xc4, &[&[0x00, 1, 1][..], &[0; 14], &[7, 8]].concat());
    add_segment(0xc4, &[&[0x10, 1][..], &[0; 15], &[0]].concat());
    add_segment(0xda, &[4, 1, 0, 2, 0, 3, 0, 4, 0, 0, 63, 0]);
    // No ink is stored as 255, a DC of 127, and full ink as 0, a DC of -128.
    let bits: String = inks.map(|ink| if ink == 0 { "011111110" } else { "10011111110" }).concat();
    let padded = format!("{bits:1<48}");
    for byte in padded.as_bytes().chunks(8).take(bits.len().div_ceil(8)) {
        let byte = u8::from_str_radix(std::str::from_utf8(byte).unwrap(), 2).unwrap();
        file.extend(if byte == 0xff { vec![0xff, 0] } else { vec![byte] });
    }
    [file, vec![0xff, 0xd9]].concat()
}

fn encode_cmyk_tiff(inks: [u8; 4], icc: Option<&[u8]>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<tiff::encoder::colortype::CMYK8>(1, 1).unwrap();
    if let Some(icc) = icc {
        image.encoder().write_tag(tiff::tags::Tag::IccProfile, icc).unwrap();
    }
    image.write_data(&inks).unwrap();
    bytes.into_inner()
}

#[test]
fn cmyk_follows_its_profile_with_black_point_compensation() {
    let icc = create_cmyk_profile();
    let cases = [
        ([0, 0, 0, 0], 1.0, [255.0, 255.0, 255.0]),
        ([255, 0, 0, 0], 0.5, [0.0, 255.0, 255.0]),
        ([0, 255, 0, 0], 0.25, [255.0, 0.0, 255.0]),
        ([0, 0, 0, 255], 0.0, [0.0, 0.0, 0.0]),
    ];
    for (inks, luminance, uncalibrated) in cases {
        for (name, encode) in [("a.jpg", encode_cmyk_jpeg as fn(_, _) -> _), ("a.tif", encode_cmyk_tiff)] {
            let case = format!("{name}, {inks:?}");
            let calibrated = [255.0 * encode_srgb(luminance); 3];
            assert_all_near(&decode_image(name, &encode(inks, Some(&icc))).into_rgb8(), &calibrated, 2.0, &case);
            assert_all_near(&decode_image(name, &encode(inks, None)).into_rgb8(), &uncalibrated, 0.0, &case);
        }
    }
}

/// Encodes one 16-bit RGB pixel after `chunks`.
fn encode_png(color: [u16; 3], chunks: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_depth(png::BitDepth::Sixteen);
    let mut writer = encoder.write_header().unwrap();
    for (name, content) in chunks {
        writer.write_chunk(png::chunk::ChunkType(**name), content).unwrap();
    }
    writer.write_image_data(&color.map(u16::to_be_bytes).concat()).unwrap();
    writer.finish().unwrap();
    bytes
}

#[test]
fn png_color_chunks_apply_in_their_order_of_precedence() {
    let encode_numbers = |numbers: &[u32]| numbers.iter().flat_map(|number| number.to_be_bytes()).collect::<Vec<_>>();
    let create_gamma_chunk = |value: u32| (b"gAMA", encode_numbers(&[value]));
    let p3 = (b"cHRM", encode_numbers(&[31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000]));
    let srgb = (b"cHRM", encode_numbers(&[31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000]));
    let color = COLORS[0];
    let stored = color.map(f64::from);
    let cases = [
        ("cICP", vec![(b"cICP", vec![12, 13, 0, 1]), create_gamma_chunk(100_000)], convert_p3(color)),
        ("BT.709", vec![(b"cICP", vec![1, 1, 0, 1])], stored),
        (
            "narrow range",
            vec![(b"cICP", vec![1, 13, 0, 0])],
            stored.map(|level| (level * 257.0 / 256.0 - 16.0) / 219.0 * 255.0),
        ),
        ("unspecified", vec![(b"cICP", vec![2, 2, 0, 1])], stored),
        ("sRGB", vec![(b"sRGB", vec![0]), create_gamma_chunk(100_000)], stored),
        ("gAMA alone", vec![create_gamma_chunk(100_000)], stored),
        (
            "linear",
            vec![create_gamma_chunk(100_000), srgb.clone()],
            stored.map(|level| 255.0 * encode_srgb(level / 255.0)),
        ),
        ("gamma 2.2", vec![create_gamma_chunk(45_455), srgb], stored),
        ("cHRM", vec![create_gamma_chunk(45_455), p3.clone()], convert_p3(color)),
        ("cHRM alone", vec![p3], stored),
    ];
    for (case, chunks, expected) in cases {
        let file = encode_png(color.map(|level| u16::from(level) * 257), &chunks);
        let levels = decode_image("a.png", &file).into_rgb32f()[(0, 0)].0.map(|sample| sample * 255.0);
        assert_all_near(&levels, &expected, if expected == stored { 1e-3 } else { 0.5 }, case);
    }
}

#[test]
fn an_hdr_png_has_its_reference_white_at_1() {
    // From ITU-R BT.2408: 203 cd/m² is 58% in PQ and 75% in HLG, and 1000 cd/m² is 75.18% and 100%.
    for (transfer, signal, luminance) in
        [(16, 0.5807, 203.0), (16, 0.7518, 1000.0), (18, 0.75, 203.0), (18, 1.0, 1000.0)]
    {
        let file = encode_png([(signal * 65535.0) as u16; 3], &[(b"cICP", vec![9, transfer, 0, 1])]);
        let light: f32 = luminance / 203.0;
        let frame = render_file("hdr.png", &file, "linear", [1, 1]);
        assert_all_near(&frame, &widen_samples(&[light, light, light, 1.0]), 0.01, &format!("{transfer}, {signal}"));
    }
}

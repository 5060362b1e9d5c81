//! Single-frame image formats, intact and corrupt.

use std::io::Cursor;
use std::path::Path;

use effuse::image::{DynamicImage, ImageFormat, RgbImage, RgbaImage};
use tiff::encoder::{TiffEncoder, TiffValue, colortype};
use tiff::tags::Tag;

use super::{
    assert_all_near, create_effect, create_image_keys, decode_image, decode_srgb, encode_image, render_file,
    widen_samples,
};
use crate::support::assert_contains_all;

fn create_ramps() -> RgbImage {
    RgbImage::from_fn(16, 8, |x, y| [100 + 8 * x as u8, 100 + 12 * y as u8, 140].into())
}

/// Returns [`create_ramps`] in each format, with the tolerance in levels that the format needs.
fn encode_all_formats() -> Vec<(&'static str, Vec<u8>, f64)> {
    let mut light = DynamicImage::from(create_ramps()).into_rgb32f();
    for sample in light.iter_mut() {
        *sample = decode_srgb(f64::from(*sample)) as f32;
    }
    let mut files = Vec::new();
    for name in ["a.png", "a.webp", "a.gif", "a.BMP", "a.TGA", "a.tif", "a.jpg"] {
        let format = ImageFormat::from_path(name).unwrap();
        let image = DynamicImage::from(create_ramps());
        let image = if format == ImageFormat::Gif { image.into_rgba8().into() } else { image };
        files.push((name, encode_image(image, format), if format == ImageFormat::Jpeg { 6.0 } else { 0.0 }));
    }
    for (name, tolerance) in [("a.exr", 0.0), ("floats.tiff", 0.0), ("a.hdr", 2.0)] {
        files.push((name, encode_image(light.clone(), ImageFormat::from_path(name).unwrap()), tolerance));
    }
    files
}

#[test]
fn every_format_shows_the_same_image() {
    let expected = widen_samples(&DynamicImage::from(create_ramps()).into_rgba8());
    for (name, bytes, tolerance) in encode_all_formats() {
        assert!(effuse::media::is_image(Path::new(name)), "{name}");
        for graph_space in ["stored", "linear"] {
            let mut effect = create_effect(create_image_keys(name, graph_space, "auto"), &bytes);
            assert_all_near(
                &effect.image([16, 8], 0.0).unwrap(),
                &expected,
                tolerance,
                &format!("{name}, {graph_space}"),
            );
            assert!(!effect.is_animated(), "{name}");
        }
    }
}

#[test]
fn a_signature_takes_precedence_over_the_extension() {
    let png = encode_image(create_ramps(), ImageFormat::Png);
    for name in ["a.jpg", "a.tga", "a.gif", "a"] {
        assert_all_near(&render_file(name, &png, "stored", [16, 8])[(0, 0)].0[2..], &[140.0 / 255.0, 1.0], 1e-6, name);
    }
    let error = effuse::media::decode_image(b"<html>", Path::new("a.png")).unwrap_err();
    assert_contains_all(&error.to_string(), &["a.png", "not an image", "TIFF"]);
}

#[test]
fn a_truncated_file_is_an_error() {
    for (name, bytes, _) in encode_all_formats() {
        let mut effect = create_effect(create_image_keys(name, "stored", "auto"), &bytes[..bytes.len() * 3 / 4]);
        assert_contains_all(&effect.image([1, 1], 0.0).unwrap_err().to_string(), &[name, "truncated"]);
        let complete = decode_image(name, &bytes);
        for length in 0..bytes.len() {
            // Some formats end with bytes that do not affect the image, whose loss cannot be detected.
            if let Ok(image) = effuse::media::decode_image(&bytes[..length], Path::new(name)) {
                assert!(image == complete && length + 32 > bytes.len(), "{name} loads at {length} of {}", bytes.len());
            }
        }
    }
}

#[test]
fn a_jpeg_may_have_extra_bytes_but_not_a_short_scan() {
    let file = encode_image(create_ramps(), ImageFormat::Jpeg);
    let (body, end_marker) = file.split_at(file.len() - 2);
    let table_offset = file.windows(2).position(|marker| marker == [0xff, 0xdb]).unwrap();
    let (head, tail) = file.split_at(table_offset);
    for padded in [[&file[..], b"trailer", b""], [body, &[0; 20], end_marker], [head, &[0; 9], tail]] {
        assert!(decode_image("a.jpg", &padded.concat()) == decode_image("a.jpg", &file));
    }
    let short = [&body[..body.len() - 12], end_marker].concat();
    assert_contains_all(
        &effuse::media::decode_image(&short, Path::new("a.jpg")).unwrap_err().to_string(),
        &["truncated"],
    );
}

#[test]
fn corrupt_files_never_panic() {
    let mut rng = fastrand::Rng::with_seed(10);
    for (name, bytes, _) in encode_all_formats() {
        let mut error_count = 0;
        for _ in 0..200 {
            let mut corrupt = bytes.clone();
            corrupt[rng.usize(..bytes.len())] ^= 1 << rng.u8(..8);
            error_count += usize::from(effuse::media::decode_image(&corrupt, Path::new(name)).is_err());
        }
        assert!(error_count > 0, "no change to {name} was detected");
    }
}

#[test]
fn the_fourth_channel_of_a_tga_is_alpha_unless_it_is_undeclared_and_zero() {
    for (alpha_bit_count, alpha, expected) in [(8, 0, 0), (0, 90, 90), (0, 0, 255)] {
        let mut file = encode_image(RgbaImage::from_pixel(1, 1, [1, 2, 3, alpha].into()), ImageFormat::Tga);
        file[17] = (file[17] & 0xf0) | alpha_bit_count;
        assert_eq!(decode_image("a.tga", &file).into_rgba8().into_raw(), [1, 2, 3, expected]);
    }
}

/// Encodes one row, with `tags` replacing or adding to the default ones.
fn encode_tiff<C: colortype::ColorType>(width: u32, samples: &[C::Inner], tags: &[(Tag, &[u16])]) -> Vec<u8>
where
    [C::Inner]: TiffValue,
{
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<C>(width, 1).unwrap();
    for &(tag, values) in tags {
        image.encoder().write_tag(tag, values).unwrap();
    }
    image.write_data(samples).unwrap();
    bytes.into_inner()
}

#[test]
fn tiff_variants_are_read() {
    use colortype::{Gray8, Gray32Float, RGBA8, YCbCr8};
    let color_map: Vec<u16> = (0..3 * 16).map(|index| index * 257).collect();
    let palette_tags: [(Tag, &[u16]); 3] =
        [(Tag::ImageWidth, &[2]), (Tag::PhotometricInterpretation, &[3]), (Tag::ColorMap, &color_map)];
    // The encoder has no 4-bit type, so the entry for BitsPerSample is changed afterwards.
    let mut palette = encode_tiff::<Gray8>(1, &[0x3f], &palette_tags);
    let entry_offset = palette.windows(9).position(|entry| entry == [2, 1, 3, 0, 1, 0, 0, 0, 8]).unwrap();
    palette[entry_offset + 8] = 4;
    let gray_alpha: [(Tag, &[u16]); 4] = [
        (Tag::ImageWidth, &[1]),
        (Tag::SamplesPerPixel, &[2]),
        (Tag::SampleFormat, &[1, 1]),
        (Tag::ExtraSamples, &[2]),
    ];
    let cases = [
        ("straight", encode_tiff::<RGBA8>(1, &[50, 20, 0, 51], &[(Tag::ExtraSamples, &[2])]), vec![50, 20, 0, 51]),
        ("associated", encode_tiff::<RGBA8>(1, &[50, 20, 0, 51], &[(Tag::ExtraSamples, &[1])]), vec![250, 100, 0, 51]),
        ("gray and alpha", encode_tiff::<Gray8>(2, &[9, 51], &gray_alpha), vec![9, 9, 9, 51]),
        ("palette", palette, vec![3, 19, 35, 255, 15, 31, 47, 255]),
        ("mirrored", encode_tiff::<Gray8>(2, &[1, 2], &[(Tag::Orientation, &[2])]), vec![2, 2, 2, 255, 1, 1, 1, 255]),
        ("YCbCr", encode_tiff::<YCbCr8>(1, &[76, 85, 255], &[(Tag::ChromaSubsampling, &[1, 1])]), vec![254, 0, 0, 255]),
    ];
    for (case, file, expected) in cases {
        assert_eq!(decode_image("a.tif", &file).into_rgba8().into_raw(), expected, "{case}");
    }
    let heights = encode_tiff::<Gray32Float>(1, &[812.5], &[]);
    assert_eq!(decode_image("a.tif", &heights).into_rgba32f().into_raw(), [812.5, 812.5, 812.5, 1.0]);
}

#[test]
fn an_hdr_file_may_start_with_either_signature() {
    for signature in ["#?RADIANCE", "#?RGBE"] {
        let header = format!("{signature}\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n");
        let file = [header.as_bytes(), &[128, 64, 32, 131]].concat();
        assert_all_near(&render_file("a.hdr", &file, "linear", [1, 1]), &[4.0, 2.0, 1.0, 1.0], 0.02, signature);
    }
}

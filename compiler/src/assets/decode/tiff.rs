//! TIFF, through the codec itself: the image crate's wrapper discards CMYK, ignores associated alpha, and rejects
//! gray floats, gray with alpha, palettes and JPEG compression.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, Luma, LumaA, Rgb, Rgba};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::{ByteOrder, ExtraSamples, PhotometricInterpretation, Tag};

use super::color::SourceColor;
use super::{DecodeError, DecodeResult, Metadata, check_size, create_image};
use crate::limits;

type TiffDecoder<'a> = Decoder<Cursor<&'a [u8]>>;

/// Decodes the first page.
pub(super) fn decode_tiff(bytes: &[u8]) -> DecodeResult<(DynamicImage, Metadata)> {
    let mut decoder = open_decoder(bytes)?;
    let interpretation = decoder.find_tag_unsigned(Tag::PhotometricInterpretation)?;
    let pixels = if interpretation == Some(PhotometricInterpretation::RGBPalette.to_u16()) {
        read_indexed_pixels(&mut decoder, bytes)?
    } else {
        read_pixels(&mut decoder)?
    };
    let icc = decoder.find_tag(Tag::IccProfile)?.and_then(|value| value.into_u8_vec().ok());
    let extra_samples: Vec<u16> = decoder.find_tag_unsigned_vec(Tag::ExtraSamples)?.unwrap_or_default();
    let color = SourceColor {
        is_cmyk: interpretation == Some(PhotometricInterpretation::CMYK.to_u16()),
        is_premultiplied: extra_samples.first() == Some(&ExtraSamples::AssociatedAlpha.to_u16()),
        ..SourceColor::from_icc(icc.as_deref())
    };
    let orientation = decoder.find_tag_unsigned(Tag::Orientation).ok().flatten().and_then(Orientation::from_exif);
    Ok((pixels, Metadata { color, orientation: orientation.unwrap_or(Orientation::NoTransforms) }))
}

fn open_decoder(bytes: &[u8]) -> DecodeResult<TiffDecoder<'_>> {
    const MAX_BYTES_PER_PIXEL: u64 = 16;
    let mut codec_limits = Limits::default();
    codec_limits.decoding_buffer_size =
        (limits::MAX_IMAGE_PIXEL_COUNT * MAX_BYTES_PER_PIXEL).try_into().unwrap_or(usize::MAX);
    codec_limits.intermediate_buffer_size = limits::MAX_ASSET_BYTES;
    codec_limits.ifd_value_size = limits::MAX_ASSET_BYTES;
    Ok(Decoder::new(Cursor::new(bytes))?.with_limits(codec_limits))
}

fn create_unsupported_error(color_type: ColorType) -> DecodeError {
    DecodeError::Rejected(format!(
        "this TIFF's sample format is not supported (its color type is {color_type:?}); \
         save it as gray, RGB or CMYK, with unsigned 8- or 16-bit integers or with floats"
    ))
}

fn read_pixels(decoder: &mut TiffDecoder) -> DecodeResult<DynamicImage> {
    let (width, height) = decoder.dimensions()?;
    let size = check_size(width as usize, height as usize)?;
    let color_type = decoder.colortype()?;
    let (channel_count, bit_depth) = match color_type {
        ColorType::Gray(bit_depth) => (1, bit_depth),
        ColorType::GrayA(bit_depth) | ColorType::Multiband { bit_depth, num_samples: 2 } => (2, bit_depth),
        ColorType::RGB(bit_depth) | ColorType::YCbCr(bit_depth @ 8) => (3, bit_depth),
        ColorType::RGBA(bit_depth) | ColorType::CMYK(bit_depth @ (8 | 16)) => (4, bit_depth),
        _ => return Err(create_unsupported_error(color_type)),
    };
    let mut samples = DecodingResult::U8(Vec::new());
    let plane_count = decoder.read_image_to_buffer(&mut samples)?.planes;
    let layout = SampleLayout { size, channel_count, plane_count };
    match samples {
        DecodingResult::U8(packed) if matches!(color_type, ColorType::Gray(1 | 2 | 4)) => {
            create_image::<Luma<u8>>(size, unpack_gray(&packed, width as usize, bit_depth))
        }
        DecodingResult::U8(samples) if bit_depth == 8 => {
            let mut samples = layout.interleave(samples)?;
            if color_type == ColorType::YCbCr(8) {
                convert_ycbcr(&mut samples);
            }
            match channel_count {
                1 => create_image::<Luma<u8>>(size, samples),
                2 => create_image::<LumaA<u8>>(size, samples),
                3 => create_image::<Rgb<u8>>(size, samples),
                _ => create_image::<Rgba<u8>>(size, samples),
            }
        }
        DecodingResult::U16(samples) if bit_depth == 16 => {
            let samples = layout.interleave(samples)?;
            match channel_count {
                1 => create_image::<Luma<u16>>(size, samples),
                2 => create_image::<LumaA<u16>>(size, samples),
                3 => create_image::<Rgb<u16>>(size, samples),
                _ => create_image::<Rgba<u16>>(size, samples),
            }
        }
        DecodingResult::F16(samples) => layout.create_float_image(samples.into_iter().map(f32::from).collect()),
        DecodingResult::F32(samples) => layout.create_float_image(samples),
        DecodingResult::F64(samples) => {
            layout.create_float_image(samples.into_iter().map(|sample| sample as f32).collect())
        }
        _ => Err(create_unsupported_error(color_type)),
    }
}

/// How the codec arranges the samples of an image.
struct SampleLayout {
    size: [u32; 2],
    channel_count: usize,
    plane_count: usize,
}

impl SampleLayout {
    fn interleave<T: Copy>(&self, samples: Vec<T>) -> DecodeResult<Vec<T>> {
        let pixel_count = self.size[0] as usize * self.size[1] as usize;
        if samples.len() < pixel_count * self.channel_count {
            return Err(DecodeError::create_truncated());
        }
        if self.plane_count == 1 {
            return Ok(samples);
        }
        let get_sample = |index: usize| samples[index % self.channel_count * pixel_count + index / self.channel_count];
        Ok((0..pixel_count * self.channel_count).map(get_sample).collect())
    }

    fn create_float_image(&self, samples: Vec<f32>) -> DecodeResult<DynamicImage> {
        let samples = self.interleave(samples)?;
        if self.channel_count == 4 {
            return create_image::<Rgba<f32>>(self.size, samples);
        }
        let expand_pixel = |pixel: &[f32]| match *pixel {
            [red, green, blue] => [red, green, blue, 1.0],
            [gray, alpha] => [gray, gray, gray, alpha],
            _ => [pixel[0], pixel[0], pixel[0], 1.0],
        };
        create_image::<Rgba<f32>>(self.size, samples.chunks_exact(self.channel_count).flat_map(expand_pixel).collect())
    }
}

/// Scales samples of 1, 2 or 4 bits, whose rows are padded to whole bytes, to 8 bits.
fn unpack_gray(packed: &[u8], width: usize, bit_depth: u8) -> Vec<u8> {
    let max_value = (1 << bit_depth) - 1;
    let bit_depth = usize::from(bit_depth);
    let mut samples = Vec::new();
    for row in packed.chunks_exact((width * bit_depth).div_ceil(8)) {
        for bit_offset in (0..width * bit_depth).step_by(bit_depth) {
            let value = (row[bit_offset / 8] >> (8 - bit_depth - bit_offset % 8)) & max_value;
            samples.push(value * (u8::MAX / max_value));
        }
    }
    samples
}

/// Converts to RGB with the full-range BT.601 coefficients, which are TIFF's default.
fn convert_ycbcr(samples: &mut [u8]) {
    for pixel in samples.as_chunks_mut::<3>().0 {
        let luma = f32::from(pixel[0]);
        let blue_difference = f32::from(pixel[1]) - 128.0;
        let red_difference = f32::from(pixel[2]) - 128.0;
        let red = luma + 1.402 * red_difference;
        let green = luma - 0.344_136 * blue_difference - 0.714_136 * red_difference;
        let blue = luma + 1.772 * blue_difference;
        *pixel = [red, green, blue].map(|level| level.round() as u8);
    }
}

/// The codec rejects palettes, so the indices are read from a copy of the file that declares them to be gray levels.
fn read_indexed_pixels(decoder: &mut TiffDecoder, bytes: &[u8]) -> DecodeResult<DynamicImage> {
    // A directory entry: the tag PhotometricInterpretation, the type SHORT, a count of 1, and the value.
    let encode_entry = |value: u8| match decoder.byte_order() {
        ByteOrder::LittleEndian => [6, 1, 3, 0, 1, 0, 0, 0, value, 0],
        ByteOrder::BigEndian => [1, 6, 0, 3, 0, 0, 0, 1, 0, value],
    };
    let palette_entry = encode_entry(3);
    let gray_entry = encode_entry(1);
    let mut gray_file = bytes.to_vec();
    let directory_offset = decoder.ifd_pointer().map_or(0, |pointer| pointer.0 as usize);
    let directory = gray_file.get_mut(directory_offset..).unwrap_or_default();
    if let Some(offset) = directory.windows(palette_entry.len()).position(|entry| entry == palette_entry) {
        directory[offset..][..gray_entry.len()].copy_from_slice(&gray_entry);
    }
    let levels = read_pixels(&mut open_decoder(&gray_file)?)?.into_luma16();
    // All the reds come first, then the greens, then the blues.
    let color_map = decoder.get_tag_u16_vec(Tag::ColorMap)?;
    let color_count = color_map.len() / 3;
    if color_count == 0 {
        return Err(DecodeError::create_truncated());
    }
    let look_up = |&level: &u16| {
        let index = usize::from(level) * (color_count - 1) / usize::from(u16::MAX);
        [0, 1, 2].map(|channel| (color_map[channel * color_count + index] >> 8) as u8)
    };
    create_image::<Rgb<u8>>([levels.width(), levels.height()], levels.iter().flat_map(look_up).collect())
}

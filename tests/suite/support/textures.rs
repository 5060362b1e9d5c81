//! Creates, writes and reads the textures of a host application.

use effuse::wgpu::{self, TextureFormat as Format, TextureUsages as Usage};
use effuse::{Effect, Target};
use exr::prelude::f16;

use super::get_engine;

pub fn create_texture([width, height]: [u32; 2], format: Format, usage: Usage) -> wgpu::Texture {
    get_engine().device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}

pub fn submit_commands(record: impl FnOnce(&mut wgpu::CommandEncoder)) {
    let mut encoder = get_engine().device().create_command_encoder(&Default::default());
    record(&mut encoder);
    get_engine().queue().submit([encoder.finish()]);
}

fn get_row_length(texture: &wgpu::Texture) -> u32 {
    texture.width() * texture.format().block_copy_size(None).unwrap()
}

pub fn write_bytes(texture: &wgpu::Texture, bytes: &[u8]) {
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(get_row_length(texture)), ..Default::default() };
    get_engine().queue().write_texture(texture.as_image_copy(), bytes, layout, texture.size());
}

pub fn read_bytes(texture: &wgpu::Texture) -> Vec<u8> {
    let row_length = get_row_length(texture);
    let stride = row_length.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = get_engine().device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(stride * texture.height()),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    submit_commands(|encoder| encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size()));
    let (sender, receiver) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    get_engine().device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    receiver.recv().unwrap().unwrap();
    let padded = buffer.get_mapped_range(..).unwrap();
    padded.chunks(stride as usize).flat_map(|row| &row[..row_length as usize]).copied().collect()
}

/// Creates a texture of one texel that stores the numbers `texel`, from 0 to 1 in a normalized format.
pub fn create_source(format: Format, texel: [f64; 4]) -> wgpu::Texture {
    let bytes = match format {
        Format::Rgba8Unorm | Format::Rgba8UnormSrgb => texel.map(|number| (number * 255.0).round() as u8).to_vec(),
        Format::Rgba16Float => texel.map(|number| f16::from_f64(number).to_le_bytes()).concat(),
        Format::Rgba32Float => texel.map(|number| (number as f32).to_le_bytes()).concat(),
        _ => panic!("{format:?} cannot be written"),
    };
    let texture = create_texture([1, 1], format, Usage::TEXTURE_BINDING | Usage::COPY_DST);
    write_bytes(&texture, &bytes);
    texture
}

/// Renders to a new target, and returns the numbers that each texel stores, in the order red, green, blue, alpha.
pub fn render_texels(effect: &mut Effect, size: [u32; 2], format: Format, usage: Usage) -> Vec<Vec<f64>> {
    let texture = create_texture(size, format, usage | Usage::RENDER_ATTACHMENT | Usage::COPY_SRC);
    submit_commands(|encoder| effect.render(encoder, &Target::new(&texture), 0.0).unwrap());
    let texel_length = format.block_copy_size(None).unwrap() as usize;
    read_bytes(&texture).chunks(texel_length).map(|bytes| decode_texel(format, bytes)).collect()
}

fn decode_texel(format: Format, bytes: &[u8]) -> Vec<f64> {
    let normalize = |&byte: &u8| f64::from(byte) / 255.0;
    match format {
        Format::R8Unorm | Format::Rgba8Unorm | Format::Rgba8UnormSrgb => bytes.iter().map(normalize).collect(),
        Format::Bgra8Unorm | Format::Bgra8UnormSrgb => [2, 1, 0, 3].map(|index| normalize(&bytes[index])).to_vec(),
        Format::Rgb10a2Unorm => {
            let word = u32::from_le_bytes(bytes.try_into().unwrap());
            let fields = [(0, 1023), (10, 1023), (20, 1023), (30, 3)];
            fields.map(|(shift, max)| f64::from((word >> shift) & max) / f64::from(max)).to_vec()
        }
        Format::Rgba16Float => bytes.as_chunks().0.iter().map(|&half| f16::from_le_bytes(half).into()).collect(),
        Format::Rgba32Float => bytes.as_chunks().0.iter().map(|&float| f32::from_le_bytes(float).into()).collect(),
        _ => panic!("{format:?} cannot be read"),
    }
}

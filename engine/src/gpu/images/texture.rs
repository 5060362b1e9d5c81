//! Imports one external image, and keeps its texture up to date if the image changes.

use effuse_compiler::assets::{Animation, AnimationPlayer, is_float};
use effuse_compiler::emit::blit::BlitKind;
use effuse_compiler::error::Result;
use effuse_compiler::graph::ColorSpace;
use effuse_plan::{ImageInput, Transfer};
use image::DynamicImage;
use wgpu::{TextureFormat, TextureUsages};

use super::downscale::downscale_image;
use crate::gpu::blit::Blit;
use crate::gpu::descriptors::{create_mip_view, describe_texture, get_texture_size};
use crate::gpu::engine::Engine;
use crate::gpu::target::{Target, is_linear_in_shaders};
use crate::media::video::VideoDecoder;

const UPLOAD_USAGE: TextureUsages = TextureUsages::TEXTURE_BINDING.union(TextureUsages::COPY_DST);

/// What the texels of an image are converted to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Conversion {
    /// Premultiplied colors in a graph's color space.
    Color(ColorSpace),
    /// The stored numbers.
    Data,
}

impl Conversion {
    /// `is_linear` says whether shaders read linear light from the source, if it holds colors.
    fn get_transfer(self, source_format: TextureFormat, is_linear: bool) -> Transfer {
        match self {
            Self::Color(ColorSpace::Stored) if is_linear => Transfer::ToSrgb,
            Self::Color(ColorSpace::Linear) if !is_linear => Transfer::ToLinear,
            // This undoes the decoding that an sRGB format applies.
            Self::Data if source_format.is_srgb() => Transfer::ToSrgb,
            _ => Transfer::None,
        }
    }

    /// Returns the format that holds the result for an 8-bit source.
    fn get_byte_format(self, is_opaque: bool) -> TextureFormat {
        match self {
            // Eight bits are too few for a color that has been multiplied by a small alpha.
            Self::Color(_) if !is_opaque => TextureFormat::Rgba16Float,
            Self::Color(ColorSpace::Linear) => TextureFormat::Rgba8UnormSrgb,
            _ => TextureFormat::Rgba8Unorm,
        }
    }
}

/// The texture that passes sample for one image.
pub(super) struct ImageTexture {
    pub view: wgpu::TextureView,
    /// `None` for a still image, whose texture is complete.
    dynamic: Option<DynamicSource>,
    /// Whether the image has changed since the last frame that was recorded.
    is_stale: bool,
}

/// A source that can change, and the blits that import it again.
struct DynamicSource {
    texture: wgpu::Texture,
    /// What writes `texture`. `None` if the host does, which it may do before any frame.
    player: Option<Player>,
    levels: Vec<MipLevel>,
    /// The number of leading `levels` that match `texture`.
    valid_level_count: usize,
}

/// Supplies the frames of an image that changes with time.
enum Player {
    Video(Box<VideoDecoder>),
    Animation(AnimationPlayer),
}

/// The blit that fills one mip level.
struct MipLevel {
    blit: Blit,
    target: Target,
}

/// A new texture with a full mip chain, and the blits that fill it from a source.
struct MipChain {
    view: wgpu::TextureView,
    levels: Vec<MipLevel>,
}

impl ImageTexture {
    /// Imports a texture of the host, which is read again in every frame.
    pub fn from_host_texture(engine: &Engine, texture: &wgpu::Texture, conversion: Conversion) -> Result<Self> {
        use TextureFormat::{R16Unorm, R32Float, Rg16Unorm, Rg32Float, Rgba16Unorm, Rgba32Float};
        let format = match texture.format() {
            R32Float | Rg32Float | Rgba32Float | R16Unorm | Rg16Unorm | Rgba16Unorm => get_precise_format(engine),
            _ => TextureFormat::Rgba16Float,
        };
        let is_linear = is_linear_in_shaders(texture.format());
        let chain = engine.with_error_scope(|| Ok(MipChain::new(engine, texture, is_linear, format, conversion)))?;
        Ok(Self::from_dynamic_source(chain, texture.clone(), None))
    }

    /// Imports a still image, scaled down if it exceeds the device's limit.
    pub fn from_still(engine: &Engine, mut image: DynamicImage, conversion: Conversion) -> Result<Self> {
        let max_dimension = engine.get_max_texture_dimension();
        if image.width().max(image.height()) > max_dimension {
            image = downscale_image(&image, max_dimension, conversion != Conversion::Data);
        }
        let size = [image.width(), image.height()];
        let color_type = image.color();
        let is_linear = is_float(&image);
        let (view, commands) = engine.with_error_scope(|| {
            let create_source = |format, bytes: &[u8]| {
                let source = engine.create_texture(size, format, UPLOAD_USAGE);
                write_texels(engine, &source, bytes);
                source
            };
            let has_byte_channels = color_type.bytes_per_pixel() == color_type.channel_count();
            let (source, format) = if has_byte_channels {
                let pixels = image.into_rgba8();
                let is_opaque = !color_type.has_alpha() || pixels.pixels().all(|pixel| pixel[3] == u8::MAX);
                (create_source(TextureFormat::Rgba8Unorm, &pixels), conversion.get_byte_format(is_opaque))
            } else {
                let pixels = image.into_rgba32f();
                (create_source(TextureFormat::Rgba32Float, bytemuck::cast_slice(&pixels)), get_precise_format(engine))
            };
            let chain = MipChain::new(engine, &source, is_linear, format, conversion);
            let mut encoder = engine.create_command_encoder();
            record_levels(engine, &mut encoder, &chain.levels);
            Ok((chain.view, encoder.finish()))
        })?;
        // Only valid commands reach an upload handler, which may submit them outside any error scope.
        engine.with_error_scope(|| {
            engine.submit_upload(commands);
            Ok(Self { view, dynamic: None, is_stale: true })
        })
    }

    pub fn from_video(engine: &Engine, decoder: VideoDecoder, conversion: Conversion) -> Result<Self> {
        let format = conversion.get_byte_format(decoder.is_opaque());
        Self::from_player(engine, decoder.get_size(), Player::Video(Box::new(decoder)), format, conversion)
    }

    pub fn from_animation(engine: &Engine, animation: Animation, conversion: Conversion) -> Result<Self> {
        let size = animation.get_size();
        let player = Player::Animation(AnimationPlayer::new(animation));
        Self::from_player(engine, size, player, conversion.get_byte_format(false), conversion)
    }

    /// Creates a texture of one texel, for the images that no pass reads.
    pub fn create_placeholder(engine: &Engine) -> Self {
        let texture = engine.create_texture([1, 1], TextureFormat::Rgba8Unorm, TextureUsages::TEXTURE_BINDING);
        Self { view: texture.create_view(&Default::default()), dynamic: None, is_stale: false }
    }

    /// Returns another handle to the same texture, if the image is still.
    pub fn share_still(&self) -> Option<Self> {
        self.dynamic.is_none().then(|| Self { view: self.view.clone(), dynamic: None, is_stale: self.is_stale })
    }

    /// Returns whether it is a video or an animation.
    pub fn is_animated(&self) -> bool {
        self.dynamic.as_ref().is_some_and(|source| source.player.is_some())
    }

    /// Returns what the planner needs to know about the image.
    pub fn describe_input(&self) -> ImageInput {
        ImageInput { size: get_texture_size(self.view.texture()), has_changed: self.is_stale }
    }

    /// Uploads the frame of a video or an animation at `time`, in seconds, and notes whether the image has changed.
    pub fn advance_to_time(&mut self, engine: &Engine, time: f64) -> Result<()> {
        let Some(source) = &mut self.dynamic else { return Ok(()) };
        let Some(player) = &mut source.player else {
            self.is_stale = true;
            return Ok(());
        };
        let new_pixels = match player {
            Player::Video(decoder) => decoder.advance(time)?,
            Player::Animation(player) => player.advance(time)?,
        };
        if let Some(pixels) = new_pixels {
            write_texels(engine, &source.texture, pixels);
            self.is_stale = true;
        }
        Ok(())
    }

    /// Records the blits that bring level 0 up to date with the source, and the other levels if `needs_mips`.
    pub fn record_update(&mut self, engine: &Engine, encoder: &mut wgpu::CommandEncoder, needs_mips: bool) {
        let is_stale = std::mem::take(&mut self.is_stale);
        let Some(source) = &mut self.dynamic else { return };
        if is_stale {
            source.valid_level_count = 0;
        }
        let required_level_count = if needs_mips { source.levels.len() } else { 1 };
        if required_level_count > source.valid_level_count {
            record_levels(engine, encoder, &source.levels[source.valid_level_count..required_level_count]);
            source.valid_level_count = required_level_count;
        }
    }

    fn from_player(
        engine: &Engine,
        size: [u32; 2],
        player: Player,
        format: TextureFormat,
        conversion: Conversion,
    ) -> Result<Self> {
        engine.check_texture_size(size)?;
        engine.with_error_scope(|| {
            let source = engine.create_texture(size, TextureFormat::Rgba8Unorm, UPLOAD_USAGE);
            let chain = MipChain::new(engine, &source, false, format, conversion);
            Ok(Self::from_dynamic_source(chain, source, Some(player)))
        })
    }

    fn from_dynamic_source(chain: MipChain, texture: wgpu::Texture, player: Option<Player>) -> Self {
        let source = DynamicSource { texture, player, levels: chain.levels, valid_level_count: 0 };
        Self { view: chain.view, dynamic: Some(source), is_stale: true }
    }
}

impl MipChain {
    /// Creates a texture in `format`. It imports the levels that `source` has, and downsamples the rest.
    fn new(
        engine: &Engine,
        source: &wgpu::Texture,
        is_linear: bool,
        format: TextureFormat,
        conversion: Conversion,
    ) -> Self {
        let transfer = conversion.get_transfer(source.format(), is_linear);
        let import_kind = if conversion == Conversion::Data { BlitKind::ImportData } else { BlitKind::ImportColor };
        let holds_bytes = format == TextureFormat::Rgba8Unorm;
        let format = if holds_bytes && engine.widens_byte_images { TextureFormat::Rgba16Float } else { format };
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT;
        let mut descriptor = describe_texture(get_texture_size(source), format, usage);
        descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
        let texture = engine.device.create_texture(&descriptor);

        let mut levels = Vec::new();
        for level in 0..descriptor.mip_level_count {
            let target = Target::from_view(&create_mip_view(&texture, level), format);
            let blit = if level < source.mip_level_count() {
                Blit::new(engine, import_kind, transfer, &create_mip_view(source, level), &target)
            } else {
                let finer_view = create_mip_view(&texture, level - 1);
                let finer_size = descriptor.size.mip_level_size(level - 1, descriptor.dimension);
                Blit::for_mip_level(engine, &finer_view, [finer_size.width, finer_size.height], &target, holds_bytes)
            };
            levels.push(MipLevel { blit, target });
        }
        Self { view: texture.create_view(&Default::default()), levels }
    }
}

fn record_levels(engine: &Engine, encoder: &mut wgpu::CommandEncoder, levels: &[MipLevel]) {
    for level in levels {
        level.blit.record(engine, encoder, &level.target);
    }
}

/// Returns the most precise format that the device can filter.
fn get_precise_format(engine: &Engine) -> TextureFormat {
    if engine.get_device_profile().filters_floats { TextureFormat::Rgba32Float } else { TextureFormat::Rgba16Float }
}

/// Replaces the texels of `texture` by `bytes`, whose rows have no padding.
fn write_texels(engine: &Engine, texture: &wgpu::Texture, bytes: &[u8]) {
    let bytes_per_row = Some((bytes.len() / texture.height() as usize) as u32);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
    engine.queue.write_texture(texture.as_image_copy(), bytes, layout, texture.size());
}

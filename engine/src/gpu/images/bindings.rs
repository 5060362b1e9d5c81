//! Assigns a texture to each image of a plan.
//!
//! A file or a parameter is one image of the plan for each way in which it is read. Only those in use get a texture.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use effuse_compiler::assets::Asset;
use effuse_compiler::compilation::Compilation;
use effuse_compiler::error::{Error, Result};
use effuse_plan::{ImageId, ImageInput, ImageKind, IndexVec, Plan};

use super::loader::{HostImage, ImageLoader};
use super::texture::ImageTexture;
use crate::gpu::engine::Engine;

/// Identifies a texture. Images of a plan with equal keys share one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct TextureKey {
    source: ImageSource,
    kind: ImageKind,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum ImageSource {
    /// Whatever the host binds to this parameter.
    Parameter(String),
    File(PathBuf),
}

pub(in crate::gpu) struct ImageBindings {
    loader: ImageLoader,
    /// By parameter name. They are kept so that they can be converted again for another plan.
    host_images: BTreeMap<String, HostImage>,
    textures: BTreeMap<TextureKey, ImageTexture>,
    /// The key of each image in `textures`, or `None` if the plan does not use the image.
    keys: IndexVec<ImageId, Option<TextureKey>>,
    placeholder: ImageTexture,
    /// The result of `advance_to_time`, which is a field so that a frame allocates nothing.
    inputs: Vec<ImageInput>,
}

impl ImageBindings {
    pub fn new(engine: &Engine, compilation: &Compilation) -> Self {
        let mut bindings = Self {
            loader: ImageLoader { engine: engine.clone(), color_space: compilation.get_plan().color_space },
            host_images: BTreeMap::new(),
            textures: BTreeMap::new(),
            keys: IndexVec::default(),
            placeholder: ImageTexture::create_placeholder(engine),
            inputs: Vec::new(),
        };
        bindings.assign_keys(compilation);
        bindings
    }

    /// Assigns a key to each image of `compilation`, and drops the textures that none of them uses.
    pub fn assign_keys(&mut self, compilation: &Compilation) {
        self.keys = compilation.get_plan().images.iter_indices().map(|id| self.find_key(compilation, id)).collect();
        self.textures.retain(|key, _| self.keys.iter().flatten().any(|used_key| used_key == key));
    }

    /// Makes `file` the source of every image of `parameter`. After an error nothing has changed.
    pub fn bind_file(&mut self, compilation: &mut Compilation, parameter: &str, file: &Asset) -> Result<()> {
        file.origin.check_readable(&file.path)?;
        let mut textures = Vec::new();
        for kind in self.collect_kinds(compilation.get_plan(), parameter) {
            let key = TextureKey { source: ImageSource::File(file.path.clone()), kind };
            textures.push((key, self.loader.load_file(file, kind)?));
        }
        self.textures.extend(textures);
        self.host_images.remove(parameter);
        compilation.set_image_file(parameter, file);
        self.assign_keys(compilation);
        Ok(())
    }

    /// Makes `image` the source of every image of `parameter`. After an error nothing has changed.
    pub fn bind_host_image(&mut self, compilation: &Compilation, parameter: &str, image: HostImage) -> Result<()> {
        image.validate()?;
        let mut textures = Vec::new();
        for kind in self.collect_kinds(compilation.get_plan(), parameter) {
            let key = TextureKey { source: ImageSource::Parameter(parameter.into()), kind };
            textures.push((key, self.loader.load_host_image(parameter, &image, kind)?));
        }
        self.textures.extend(textures);
        self.host_images.insert(parameter.into(), image);
        self.assign_keys(compilation);
        Ok(())
    }

    /// Loads the textures that are missing. Default files are read only here, since the host may replace them first.
    pub fn load_missing(&mut self, compilation: &Compilation) -> Result<()> {
        for (id, key) in self.keys.iter_indexed() {
            if let Some(key) = key
                && !self.textures.contains_key(key)
            {
                let texture = self.load_texture(key, compilation.get_image_file(id))?;
                self.textures.insert(key.clone(), texture);
            }
        }
        Ok(())
    }

    /// Uses the textures of the still files that `other` has loaded, if they are compatible.
    pub fn share_still_files(&mut self, other: &Self) {
        if !self.loader.is_compatible(&other.loader) {
            return;
        }
        for (key, texture) in &other.textures {
            if matches!(key.source, ImageSource::File(_))
                && let Some(shared) = texture.share_still()
            {
                self.textures.insert(key.clone(), shared);
            }
        }
    }

    /// Uploads the frames of videos and animations at `time`, and returns the state of each image.
    ///
    /// [`ImageBindings::load_missing`] must have succeeded.
    pub fn advance_to_time(&mut self, time: f64) -> Result<&[ImageInput]> {
        for texture in self.textures.values_mut() {
            texture.advance_to_time(&self.loader.engine, time)?;
        }
        let mut inputs = std::mem::take(&mut self.inputs);
        inputs.clear();
        inputs.extend(self.iter_textures().map(ImageTexture::describe_input));
        self.inputs = inputs;
        Ok(&self.inputs)
    }

    /// Records the blits that bring the textures up to date with their sources.
    pub fn record_updates(&mut self, encoder: &mut wgpu::CommandEncoder, needs_mips: impl Fn(ImageId) -> bool) {
        for (key, texture) in &mut self.textures {
            let any_needs_mips =
                self.keys.iter_indexed().any(|(id, image_key)| image_key.as_ref() == Some(key) && needs_mips(id));
            texture.record_update(&self.loader.engine, encoder, any_needs_mips);
        }
    }

    /// Returns the view of each image. [`ImageBindings::load_missing`] must have succeeded.
    pub fn iter_views(&self) -> impl Iterator<Item = &wgpu::TextureView> + Clone {
        self.iter_textures().map(|texture| &texture.view)
    }

    pub fn get_host_images(&self) -> &BTreeMap<String, HostImage> {
        &self.host_images
    }

    pub fn is_texture_bound(&self, parameter: &str, texture: &wgpu::Texture) -> bool {
        matches!(self.host_images.get(parameter), Some(HostImage::Texture(bound)) if bound == texture)
    }

    /// Returns whether a video or an animation has been loaded.
    pub fn is_animated(&self) -> bool {
        self.textures.values().any(ImageTexture::is_animated)
    }

    fn iter_textures(&self) -> impl Iterator<Item = &ImageTexture> + Clone {
        self.keys.iter().map(|key| key.as_ref().map_or(&self.placeholder, |key| &self.textures[key]))
    }

    /// Returns `None` if the plan does not use the image `id`.
    fn find_key(&self, compilation: &Compilation, id: ImageId) -> Option<TextureKey> {
        let kind = compilation.get_plan().find_image_kind(id)?;
        let parameter = compilation.get_plan().images[id].parameter.as_ref();
        let is_bound = parameter.is_some_and(|name| self.host_images.contains_key(name));
        let source = match compilation.get_image_file(id) {
            Some(file) if !is_bound => ImageSource::File(file.path.clone()),
            _ => ImageSource::Parameter(parameter.cloned().unwrap_or_default()),
        };
        Some(TextureKey { source, kind })
    }

    /// Returns the ways in which `plan` reads `parameter`.
    fn collect_kinds(&self, plan: &Plan, parameter: &str) -> BTreeSet<ImageKind> {
        let mut kinds = BTreeSet::new();
        for (id, image) in plan.images.iter_indexed() {
            if image.parameter.as_deref() == Some(parameter)
                && let Some(key) = &self.keys[id]
            {
                kinds.insert(key.kind);
            }
        }
        kinds
    }

    fn load_texture(&self, key: &TextureKey, file: Option<&Asset>) -> Result<ImageTexture> {
        match (&key.source, file) {
            (ImageSource::File(_), Some(file)) => self.loader.load_file(file, key.kind),
            (ImageSource::File(path), None) => {
                Err(Error::Internal(format!("no asset has the path {}", path.display())))
            }
            (ImageSource::Parameter(name), _) => match self.host_images.get(name) {
                Some(image) => self.loader.load_host_image(name, image, key.kind),
                None => {
                    Err(Error::Argument(format!("the image parameter `{name}` has no default; set it to an image")))
                }
            },
        }
    }
}

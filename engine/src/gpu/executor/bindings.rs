//! The bind groups of one pass, built from the [`Binding`]s that the plan lists.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU64;

use effuse_compiler::error::Result;
use effuse_plan::{Binding, Pass, Plan, Resource, TexelFormat, TextureBinding};
use wgpu::{BindingResource, BindingType, ShaderStages};

use super::resources::{Resources, create_missing_error};
use crate::gpu::descriptors::{describe_storage_binding, describe_texture_binding};
use crate::gpu::engine::Engine;

/// What the bindings of `pass` refer to in the current frame.
pub(super) struct BindContext<'a> {
    pub engine: &'a Engine,
    pub resources: &'a Resources,
    pub pass: &'a Pass,
    /// The offset in bytes of the pass's uniform block. It is the same in every frame.
    pub uniform_offset: u32,
}

pub(super) struct PassBindings {
    groups: Vec<Group>,
    /// The sampler for each index into [`Pass::bindings`] that is one.
    samplers: BTreeMap<usize, wgpu::Sampler>,
}

/// The bindings that have one `@group` number.
struct Group {
    number: u32,
    layout: wgpu::BindGroupLayout,
    has_uniforms: bool,
    /// Whether it binds a texture, a sampler or the loop limit flag. Uniform buffers are never replaced.
    has_replaceable_resources: bool,
    /// Each is created on first use, at the index that [`Group::get_variant_index`] returns.
    variants: Vec<Option<wgpu::BindGroup>>,
}

impl Group {
    /// Returns a distinct index for each combination of the resources that alternate between frames.
    fn get_variant_index(&self, resources: &Resources) -> usize {
        let uniform_index = if self.has_uniforms { resources.uniforms.current_index } else { 0 };
        2 * uniform_index + resources.ping_pong_index
    }
}

impl PassBindings {
    pub fn new(engine: &Engine, plan: &Plan, pass: &Pass) -> Self {
        let group_numbers: BTreeSet<u32> = pass.bindings.iter().map(|binding| binding.group).collect();
        let mut groups = Vec::new();
        for number in group_numbers {
            let mut bindings = pass.bindings.iter().filter(|binding| binding.group == number);
            let entries: Vec<_> = bindings.clone().map(|binding| describe_binding(engine, plan, binding)).collect();
            let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
            groups.push(Group {
                number,
                layout: engine.device().create_bind_group_layout(&descriptor),
                has_uniforms: bindings.clone().any(|binding| binding.resource == Resource::Uniforms),
                has_replaceable_resources: bindings.any(|binding| binding.resource != Resource::Uniforms),
                variants: Vec::new(),
            });
        }
        let mut samplers = BTreeMap::new();
        for (index, binding) in pass.bindings.iter().enumerate() {
            if let Resource::Sampler { sampler, .. } = binding.resource {
                samplers.insert(index, engine.get_sampler(sampler));
            }
        }
        Self { groups, samplers }
    }

    /// Returns the layouts by group number, with `extra_group` (a number and a layout) among them.
    pub fn list_layouts<'a>(
        &'a self,
        extra_group: Option<(u32, &'a wgpu::BindGroupLayout)>,
    ) -> Vec<Option<&'a wgpu::BindGroupLayout>> {
        let mut layouts = Vec::new();
        for (number, layout) in self.groups.iter().map(|group| (group.number, &group.layout)).chain(extra_group) {
            let index = number as usize;
            layouts.resize(layouts.len().max(index + 1), None);
            layouts[index] = Some(layout);
        }
        layouts
    }

    pub fn set_sampler(&mut self, binding_index: usize, sampler: wgpu::Sampler) {
        self.samplers.insert(binding_index, sampler);
        self.clear_bind_groups();
    }

    /// Drops the bind groups that may refer to a replaced resource.
    pub fn clear_bind_groups(&mut self) {
        for group in self.groups.iter_mut().filter(|group| group.has_replaceable_resources) {
            group.variants.clear();
        }
    }

    /// Calls `set_bind_group` with the number and the current frame's bind group of each group.
    pub fn bind_groups(
        &mut self,
        context: &BindContext,
        mut set_bind_group: impl FnMut(u32, &wgpu::BindGroup),
    ) -> Result<()> {
        for group in &mut self.groups {
            let index = group.get_variant_index(context.resources);
            if index >= group.variants.len() {
                group.variants.resize(index + 1, None);
            }
            let bind_group = match group.variants[index].take() {
                Some(bind_group) => bind_group,
                None => create_bind_group(context, group, &self.samplers)?,
            };
            set_bind_group(group.number, group.variants[index].insert(bind_group));
        }
        Ok(())
    }
}

fn create_bind_group(
    context: &BindContext,
    group: &Group,
    samplers: &BTreeMap<usize, wgpu::Sampler>,
) -> Result<wgpu::BindGroup> {
    let BindContext { engine, resources, pass, uniform_offset } = *context;
    let mut entries = Vec::new();
    for (index, binding) in pass.bindings.iter().enumerate().filter(|(_, binding)| binding.group == group.number) {
        let resource = match binding.resource {
            Resource::Uniforms => BindingResource::Buffer(wgpu::BufferBinding {
                buffer: resources
                    .uniforms
                    .get_current_buffer()
                    .ok_or_else(|| create_missing_error("the uniform buffer"))?,
                offset: uniform_offset.into(),
                size: NonZeroU64::new(pass.uniforms.size.into()),
            }),
            Resource::Texture(texture) => resources.get_texture_binding(texture)?,
            Resource::Sampler { .. } => BindingResource::Sampler(&samplers[&index]),
            Resource::LoopLimitFlag => {
                let flag =
                    resources.loop_limit_flag.as_ref().ok_or_else(|| create_missing_error("the loop limit flag"))?;
                flag.buffer.as_entire_binding()
            }
        };
        entries.push(wgpu::BindGroupEntry { binding: binding.binding, resource });
    }
    let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &group.layout, entries: &entries };
    Ok(engine.device().create_bind_group(&descriptor))
}

fn describe_binding(engine: &Engine, plan: &Plan, binding: &Binding) -> wgpu::BindGroupLayoutEntry {
    let ty = match binding.resource {
        Resource::Uniforms => BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        Resource::Texture(TextureBinding::Image(_)) => describe_texture_binding(true),
        Resource::Texture(TextureBinding::Texture(id) | TextureBinding::Previous(id)) => match plan.textures[id].format
        {
            TexelFormat::Buffer => describe_storage_binding(true),
            format => describe_texture_binding(engine.get_device_profile().filters_floats || !format.is_32_bit()),
        },
        Resource::Sampler { .. } => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        Resource::LoopLimitFlag => describe_storage_binding(false),
    };
    // Storage buffers in vertex shaders are an optional capability, which no plan needs.
    let visibility = match ty {
        BindingType::Buffer { ty: wgpu::BufferBindingType::Storage { .. }, .. } => ShaderStages::FRAGMENT,
        _ => ShaderStages::VERTEX_FRAGMENT,
    };
    wgpu::BindGroupLayoutEntry {
        binding: binding.binding,
        visibility: visibility | ShaderStages::COMPUTE,
        ty,
        count: None,
    }
}

//! Validation of one pass.

use std::collections::BTreeSet;

use super::checker::{Checker, ensure, get_item};
use crate::ids::{PassId, PipelineId};
use crate::limits::{MAX_BIND_GROUP_COUNT, MAX_TRIANGLE_COUNT, MAX_UNIFORM_BLOCK_BYTES};
use crate::pass::{Binding, ComputeStage, Pass, Resource};
use crate::render::{Background, Drawing, Primitive, RenderStage, Scene, Shape};
use crate::resource::{Lifetime, TexelFormat, TextureBinding};
use crate::uniforms::UniformBlock;

impl Checker<'_> {
    pub(super) fn check_pass(&self, id: PassId, pass: &Pass) -> Result<(), String> {
        self.check_registers(pass.extent.into_iter().chain(pass.condition))?;
        for &producer in &pass.producers {
            ensure!(producer < id, "its producer {producer} is not an earlier pass");
        }
        self.check_uniforms(&pass.uniforms)?;
        self.check_bindings(pass)?;
        self.check_variants(pass)?;
        if let Some(render) = &pass.render {
            self.check_render_stage(render)?;
        }
        if let Some(compute) = &pass.compute {
            check_compute_stage(compute, &pass.bindings)?;
        }
        Ok(())
    }

    fn check_uniforms(&self, block: &UniformBlock) -> Result<(), String> {
        let size = block.size;
        ensure!(
            size.is_multiple_of(16) && size <= MAX_UNIFORM_BLOCK_BYTES,
            "the size of its uniform block must be a multiple of 16 up to {MAX_UNIFORM_BLOCK_BYTES}, got {size}"
        );
        let check_offset = |offset: u32, byte_count: u32| {
            let is_valid = offset.is_multiple_of(byte_count) && offset < size;
            ensure!(is_valid, "the uniform offset {offset} is misaligned, or outside the block of {size} bytes");
            Ok(())
        };
        check_offset(block.origin_offset, 8)?;
        check_offset(block.extent_offset, 8)?;
        for field in &block.fields {
            check_offset(field.offset, 4)?;
            self.check_registers([field.register])?;
        }
        Ok(())
    }

    fn check_bindings(&self, pass: &Pass) -> Result<(), String> {
        let mut used_numbers = BTreeSet::new();
        for &Binding { group, binding, resource } in &pass.bindings {
            ensure!(group < MAX_BIND_GROUP_COUNT, "a bind group must be below {MAX_BIND_GROUP_COUNT}, got {group}");
            ensure!(used_numbers.insert((group, binding)), "binding {binding} of group {group} is used twice");
            match resource {
                Resource::Texture(texture) => self.check_texture_binding(pass, texture)?,
                Resource::Sampler { is_magnified, .. } => self.check_registers(is_magnified)?,
                Resource::Uniforms | Resource::LoopLimitFlag => {}
            }
        }
        let uniform_count = pass.bindings.iter().filter(|binding| binding.resource == Resource::Uniforms).count();
        ensure!(uniform_count == 1, "it must bind its uniforms once, got {uniform_count} bindings");
        Ok(())
    }

    fn check_texture_binding(&self, pass: &Pass, binding: TextureBinding) -> Result<(), String> {
        match binding {
            TextureBinding::Image(image) => {
                get_item(&self.plan.images, image, "image")?;
            }
            TextureBinding::Texture(texture) => {
                get_item(&self.plan.textures, texture, "texture")?;
                ensure!(pass.target != Some(texture), "it reads texture {texture}, which it also writes");
            }
            TextureBinding::Previous(texture) => {
                let is_feedback = get_item(&self.plan.textures, texture, "texture")?.lifetime == Lifetime::Feedback;
                ensure!(is_feedback, "it reads the previous copy of texture {texture}, which is not feedback");
            }
        }
        Ok(())
    }

    /// Checks that `pass` has every stage and transfer function that routing may select for its target.
    fn check_variants(&self, pass: &Pass) -> Result<(), String> {
        let writes_buffer = match pass.target {
            Some(texture) => get_item(&self.plan.textures, texture, "texture")?.format == TexelFormat::Buffer,
            None => false,
        };
        let is_scene = pass.get_scene().is_some();
        ensure!(pass.render.is_none() == writes_buffer, "it must have a render stage unless it writes a buffer");
        ensure!(pass.compute.is_none() == is_scene, "it must have a compute stage unless it draws a scene");
        for &transfer in Pass::list_required_transfers(pass.target, is_scene) {
            ensure!(pass.shader.transfers.contains_key(&transfer), "it lacks the transfer function `{transfer}`");
        }
        Ok(())
    }

    fn check_render_stage(&self, render: &RenderStage) -> Result<(), String> {
        match render.drawing {
            Drawing::Fullscreen { pipeline } => check_pipeline(render, pipeline, Primitive::GeneratedTriangles),
            Drawing::Tiles { tile_size, full_pipeline, fast_path_pipeline, fast_path_color } => {
                ensure!(tile_size > 0, "its tile size is 0");
                self.check_registers(fast_path_color.into_iter().flatten())?;
                check_pipeline(render, full_pipeline, Primitive::GeneratedTriangles)?;
                check_pipeline(render, fast_path_pipeline, Primitive::GeneratedTriangles)
            }
            Drawing::Scene(ref scene) => self.check_scene(render, scene),
        }
    }

    fn check_scene(&self, render: &RenderStage, scene: &Scene) -> Result<(), String> {
        let sample_count = scene.sample_count;
        ensure!(sample_count.is_power_of_two(), "its sample count must be a power of two, got {sample_count}");
        match scene.background {
            Background::Color(color) => self.check_registers(color)?,
            Background::Pipeline(pipeline) => check_pipeline(render, pipeline, Primitive::GeneratedTriangles)?,
        }
        for mesh in &scene.meshes {
            self.check_shape(&mesh.shape)?;
            self.check_registers(mesh.is_mirrored)?;
            check_pipeline(render, mesh.pipeline, Primitive::MeshTriangles)?;
            if let Some(pipeline) = mesh.loop_check_pipeline {
                check_pipeline(render, pipeline, Primitive::MeshPoints)?;
            }
        }
        Ok(())
    }

    fn check_shape(&self, shape: &Shape) -> Result<(), String> {
        if let Shape::Model(asset) = *shape {
            get_item(&self.plan.assets, asset, "asset")?;
            return Ok(());
        }
        let count = shape.count_triangles();
        let is_in_range = (1..=MAX_TRIANGLE_COUNT).contains(&count);
        ensure!(is_in_range, "a mesh must have 1 to {MAX_TRIANGLE_COUNT} triangles, got {count}");
        Ok(())
    }
}

fn check_pipeline(render: &RenderStage, id: PipelineId, expected: Primitive) -> Result<(), String> {
    let actual = get_item(&render.pipelines, id, "pipeline")?.primitive;
    ensure!(actual == expected, "pipeline {id} must have the primitive `{expected}`, got `{actual}`");
    Ok(())
}

fn check_compute_stage(compute: &ComputeStage, bindings: &[Binding]) -> Result<(), String> {
    let group = compute.output_group;
    let is_group_free = group < MAX_BIND_GROUP_COUNT && bindings.iter().all(|binding| binding.group != group);
    ensure!(is_group_free, "its output group must be unused and below {MAX_BIND_GROUP_COUNT}, got {group}");
    ensure!(!compute.workgroup_size.contains(&0), "its workgroup size is 0");
    Ok(())
}

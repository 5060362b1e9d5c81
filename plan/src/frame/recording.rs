//! The draws or the dispatch of one pass.

use super::command::{ClearColor, Command, Winding};
use super::routing::PassRoute;
use crate::ids::{PassId, PipelineId, Register};
use crate::pass::{ComputeStage, Pass, Transfer};
use crate::program::Registers;
use crate::render::{Background, Drawing, Scene};
use crate::resource::TexelFormat;

const FULLSCREEN_VERTEX_COUNT: u32 = 3;
const TILE_VERTEX_COUNT: u32 = 6;
const FULL_TILES_INSTANCE: u32 = 0;
const FAST_TILES_INSTANCE: u32 = 1;

/// Appends the commands of one pass to a frame's.
pub(super) struct PassRecorder<'a> {
    pub id: PassId,
    pub route: PassRoute,
    pub uniform_offset: u32,
    pub is_software: bool,
    pub registers: &'a Registers,
    pub commands: &'a mut Vec<Command>,
}

impl PassRecorder<'_> {
    pub fn record_pass(&mut self, pass: &Pass) {
        if let (Some(format), Some(compute)) = (self.route.storage_format, &pass.compute) {
            self.record_dispatch(compute, format);
        } else if let Some(render) = &pass.render {
            self.record_render_pass(&render.drawing);
        }
    }

    fn record_dispatch(&mut self, compute: &ComputeStage, format: TexelFormat) {
        self.commands.push(Command::Dispatch {
            pass: self.id,
            destination: self.route.destination,
            format,
            transfer: self.route.transfer,
            workgroup_count: [0, 1].map(|axis| self.route.viewport.size[axis].div_ceil(compute.workgroup_size[axis])),
            uniform_offset: self.uniform_offset,
        });
    }

    fn record_render_pass(&mut self, drawing: &Drawing) {
        match *drawing {
            Drawing::Fullscreen { pipeline } => {
                // Clearing saves a tile-based GPU from loading the old contents, but is real work in software.
                let should_clear = self.route.is_replaced && !self.is_software;
                self.begin_render_pass(should_clear.then_some(ClearColor::TRANSPARENT));
                self.draw_fullscreen(pipeline);
            }
            Drawing::Tiles { tile_size, full_pipeline, fast_path_pipeline, fast_path_color } => {
                let [column_count, row_count] = self.route.viewport.size.map(|dimension| dimension.div_ceil(tile_size));
                let vertex_count = column_count.saturating_mul(row_count).saturating_mul(TILE_VERTEX_COUNT);
                // Clearing is much faster than drawing tiles of one color.
                let can_clear = self.route.is_replaced && self.route.transfer == Transfer::None;
                if let Some(color) = fast_path_color.filter(|_| can_clear) {
                    self.begin_render_pass(Some(self.get_color(color)));
                } else {
                    self.begin_render_pass(None);
                    self.draw_vertices(fast_path_pipeline, vertex_count, FAST_TILES_INSTANCE);
                }
                self.draw_vertices(full_pipeline, vertex_count, FULL_TILES_INSTANCE);
            }
            Drawing::Scene(ref scene) => {
                self.begin_scene(scene);
                self.draw_meshes(scene);
            }
        }
        self.commands.push(Command::EndRenderPass);
    }

    fn begin_scene(&mut self, scene: &Scene) {
        match scene.background {
            Background::Color(color) => self.begin_render_pass(Some(self.get_color(color))),
            Background::Pipeline(pipeline) => {
                self.begin_render_pass(Some(ClearColor::TRANSPARENT));
                self.draw_fullscreen(pipeline);
            }
        }
    }

    /// Reversing the winding selects the other faces, so one pipeline serves a mesh whose scale changes sign.
    fn draw_meshes(&mut self, scene: &Scene) {
        for (id, mesh) in scene.meshes.iter_indexed() {
            let is_mirrored = mesh.is_mirrored.is_some_and(|register| self.registers.is_true(register));
            let front_winding = if is_mirrored { Winding::Reversed } else { Winding::Original };
            let back_winding = if is_mirrored { Winding::Original } else { Winding::Reversed };
            if mesh.draws_back_first {
                self.commands.push(Command::DrawMesh { pipeline: mesh.pipeline, mesh: id, winding: back_winding });
            }
            self.commands.push(Command::DrawMesh { pipeline: mesh.pipeline, mesh: id, winding: front_winding });
        }
        for (id, mesh) in scene.meshes.iter_indexed() {
            if let Some(pipeline) = mesh.loop_check_pipeline {
                self.commands.push(Command::DrawMeshVertices { pipeline, mesh: id });
            }
        }
    }

    fn begin_render_pass(&mut self, clear_color: Option<ClearColor>) {
        self.commands.push(Command::BeginRenderPass {
            pass: self.id,
            destination: self.route.destination,
            transfer: self.route.transfer,
            viewport: self.route.viewport,
            clear_color,
            uniform_offset: self.uniform_offset,
        });
    }

    fn draw_fullscreen(&mut self, pipeline: PipelineId) {
        self.draw_vertices(pipeline, FULLSCREEN_VERTEX_COUNT, 0);
    }

    fn draw_vertices(&mut self, pipeline: PipelineId, vertex_count: u32, instance: u32) {
        self.commands.push(Command::Draw { pipeline, vertex_count, instance });
    }

    fn get_color(&self, channels: [Register; 4]) -> ClearColor {
        ClearColor(channels.map(|channel| self.registers[channel]))
    }
}

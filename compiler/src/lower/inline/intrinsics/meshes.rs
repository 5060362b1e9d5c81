//! The intrinsics that create meshes and draw them.

use effuse_plan::MathOp;

use super::arguments::ArgumentReader;
use crate::assets::Shape;
use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::ir::{
    Draw, MeshOperands, MeshStyle, Op, SceneDescriptor, SceneOperands, ValueId, Variable, VertexAttribute,
};
use crate::limits;
use crate::lower::inline::error::{
    Result, create_internal_error, create_limit_error, create_not_constant_error, create_unsupported_error,
};
use crate::lower::inline::inliner::Inliner;
use crate::lower::substitute::substitute_positions;

/// A scene is stored in half floats, in which a larger background may become infinite and blend to NaN.
const MAX_BACKGROUND: f64 = half::f16::MAX.to_f64_const();

#[derive(Clone, Copy)]
enum ShapeKind {
    Plane,
    Sphere,
    Box,
    Model,
}

/// The values of the first component of the argument `shape` of `make_mesh`, in order.
const SHAPE_KINDS: [ShapeKind; 4] = [ShapeKind::Plane, ShapeKind::Sphere, ShapeKind::Box, ShapeKind::Model];

/// The argument `flags` of `make_mesh`.
struct MeshFlags {
    is_two_sided: bool,
    allows_blending: bool,
    tests_depth: bool,
    writes_depth: bool,
}

/// The prelude's struct `Surface`, whose scalars are the values of [`Variable::SURFACE`].
struct Surface {
    position: [ValueId; 3],
    normal: [ValueId; 3],
    world_position: [ValueId; 3],
    world_normal: [ValueId; 3],
}

/// The camera of a scene.
struct Camera {
    /// The direction of the view ray, as a function of uv.
    ray: [ValueId; 3],
    /// The column-major matrix from world space to clip space.
    view_projection: [ValueId; 16],
}

impl Inliner<'_> {
    pub(super) fn call_create_mesh(&mut self, arguments: &mut ArgumentReader) -> Result<ValueId> {
        let shape = self.read_shape(arguments)?;
        let flags = MeshFlags {
            is_two_sided: arguments.read_flag(self.ir)?,
            allows_blending: arguments.read_flag(self.ir)?,
            tests_depth: arguments.read_flag(self.ir)?,
            writes_depth: arguments.read_flag(self.ir)?,
        };
        let surface = Surface {
            position: arguments.read_vector()?,
            normal: arguments.read_vector()?,
            world_position: arguments.read_vector()?,
            world_normal: arguments.read_vector()?,
        };
        let displaced_position: [ValueId; 3] = arguments.read_vector()?;
        let color: [ValueId; 4] = arguments.read_vector()?;

        let bindings = self.build_surface_bindings(&surface);
        let world_position = displaced_position.map(|component| self.ir.bind_variables(component, &bindings));
        let color = color.map(|channel| self.ir.bind_variables(channel, &bindings));
        let [red, green, blue, alpha] = color.map(|channel| {
            let number = self.ir.build_math(MathOp::NanToZero, &[channel]);
            self.ir.build_saturate(number)
        });
        let alpha = if flags.allows_blending { alpha } else { self.ir.build_float(1.0) };

        let is_blended = self.ir.get_constant(alpha) != Some(1.0);
        // A plane that is not displaced shows only one side at a time.
        let is_planar = matches!(shape, Shape::Plane(_)) && displaced_position == surface.world_position;
        let is_order_dependent = is_blended || !flags.tests_depth || !flags.writes_depth;
        let mesh = self.ir.meshes.push(MeshStyle {
            shape,
            is_two_sided: flags.is_two_sided,
            is_blended,
            tests_depth: flags.tests_depth,
            writes_depth: flags.writes_depth,
            draws_back_first: flags.is_two_sided && !is_planar && is_order_dependent,
            is_mirrored: None,
        });
        Ok(self.ir.build_mesh(MeshOperands { mesh, world_position, color: [red, green, blue, alpha] }))
    }

    /// Reads the argument `shape` of `make_mesh`: the kind, the segment counts along u and v, and the model's index.
    fn read_shape(&self, arguments: &mut ArgumentReader) -> Result<Shape> {
        let kind = arguments.read_choice(self.ir, &SHAPE_KINDS)?;
        let u_segment_count = arguments.read_constant(self.ir)?.max(1);
        let v_segment_count = arguments.read_constant(self.ir)?.max(1);
        let model_index = arguments.read_constant(self.ir)? as usize;
        let shape = match kind {
            ShapeKind::Plane => Shape::Plane([u_segment_count, v_segment_count]),
            ShapeKind::Sphere => Shape::Sphere([u_segment_count, v_segment_count]),
            ShapeKind::Box => Shape::Box(u_segment_count),
            ShapeKind::Model => {
                let Some(model) = self.context.models.get(model_index) else {
                    let diagnostic = Diagnostic::new(DiagnosticCode::MissingInput, "the mesh has no model");
                    return Err(Box::new(diagnostic.with_help("take a Model as an input")));
                };
                Shape::Model(model.clone())
            }
        };
        if shape.count_triangles() > limits::MAX_TRIANGLE_COUNT {
            let message = format!("the mesh is over the limit of {} triangles", limits::MAX_TRIANGLE_COUNT);
            return Err(create_limit_error(message, "use fewer segments"));
        }
        Ok(shape)
    }

    /// Returns the bindings under which a value is evaluated on a mesh: uv is the vertex's, and `surface` is its own.
    fn build_surface_bindings(&mut self, surface: &Surface) -> Vec<(Variable, ValueId)> {
        let uv = VertexAttribute::UV.map(|attribute| self.ir.build_attribute(attribute));
        let surface_values = [surface.position, surface.normal, surface.world_position, surface.world_normal];
        let mut bindings: Vec<_> = Variable::UV.into_iter().zip(uv).collect();
        bindings.extend(Variable::SURFACE.into_iter().zip(surface_values.into_iter().flatten()));
        bindings
    }

    /// Returns the mesh with its front and back faces swapped in the frames in which a condition holds.
    pub(super) fn call_mirror_mesh(&mut self, arguments: &mut ArgumentReader) -> Result<ValueId> {
        let [original, mut is_mirrored] = arguments.read_vector()?;
        let Some(operands) = self.ir.match_mesh(original) else {
            return Err(create_unsupported_error(
                "`mirror_mesh` needs a single mesh",
                "pass it the result of `make_mesh`",
            ));
        };
        // A scale that differs between vertices is a deformation, which leaves the winding unchanged.
        let is_per_frame = self.ir.is_per_frame(is_mirrored)
            && substitute_positions(self.ir, std::slice::from_mut(&mut is_mirrored)).is_ok();
        let style = &self.ir.meshes[operands.mesh];
        if !style.is_culled() || !is_per_frame || self.ir.get_constant(is_mirrored) == Some(0.0) {
            return Ok(original);
        }
        let mirrored_style = MeshStyle { is_mirrored: Some(is_mirrored), ..style.clone() };
        let mesh = self.ir.meshes.push(mirrored_style);
        Ok(self.ir.build_mesh(MeshOperands { mesh, ..operands }))
    }

    pub(super) fn call_join_meshes(&mut self, arguments: &mut ArgumentReader) -> Result<ValueId> {
        let mut meshes = self.read_mesh_list(arguments)?;
        meshes.extend(self.read_mesh_list(arguments)?);
        Ok(self.ir.build_mesh_list(&meshes))
    }

    /// Reads a `Mesh` argument, and returns each `Op::Mesh` in it.
    fn read_mesh_list(&self, arguments: &mut ArgumentReader) -> Result<Vec<ValueId>> {
        let id = arguments.read_scalar()?;
        let value = &self.ir[id];
        match value.op {
            Op::MeshList if value.operands.len() > limits::MAX_PASS_COUNT => {
                let message = format!("the scene is over the limit of {} meshes", limits::MAX_PASS_COUNT);
                Err(create_limit_error(message, "merge some into one model"))
            }
            Op::MeshList => Ok(value.operands.to_vec()),
            Op::Mesh(_) => Ok(vec![id]),
            // The zero value `Mesh()`.
            Op::Const(_) => Ok(Vec::new()),
            _ => Err(create_not_constant_error(
                "the `Mesh` to draw must be a compile-time constant",
                "choose it with a fixed input",
            )),
        }
    }

    pub(super) fn call_draw_scene(&mut self, arguments: &mut ArgumentReader) -> Result<ValueId> {
        let meshes = self.read_mesh_list(arguments)?;
        let background = arguments.read_vector()?;
        let camera = Camera { ray: arguments.read_vector()?, view_projection: arguments.read_vector()? };
        let sample_count = arguments.read_constant(self.ir)?;

        let mut styles = Vec::new();
        let mut draws = Vec::new();
        for id in meshes {
            let mesh = self.ir.match_mesh(id).ok_or_else(|| create_internal_error("a mesh list holds a non-mesh"))?;
            styles.push(self.ir.meshes[mesh.mesh].clone());
            draws.push(self.build_draw(mesh, &camera));
        }
        let view_projection = camera.view_projection.to_vec();
        let scene = self.ir.scenes.push(SceneDescriptor { sample_count, meshes: styles, view_projection });

        let background = self.build_background(background, &camera);
        let size = self.ir.build_frame_size();
        self.record_render_target(size, background)?;
        let background = self.ir.rasterize_color(size, &background);
        Ok(self.ir.build_scene(&SceneOperands { scene, size, background, draws }))
    }

    fn build_draw(&mut self, mesh: MeshOperands, camera: &Camera) -> Draw {
        let [x, y, z] = mesh.world_position;
        let mut position = [x, y, z, self.ir.build_float(1.0)];
        // A material outputs world positions, to which the other engine applies its own camera.
        if !self.context.is_material {
            let clip_position = self.build_matrix_vector_product(&camera.view_projection, &position);
            position.copy_from_slice(&clip_position);
        }
        // A surface that reads the view ray gets the ray through its own pixel.
        let frame_size = self.ir.build_frame_size();
        let pixel_ray = self.ir.bind_to_grid(frame_size, &camera.ray);
        Draw {
            clip_position: self.bind_view_ray(position, &pixel_ray),
            color: self.bind_view_ray(mesh.color, &pixel_ray),
        }
    }

    fn build_background(&mut self, color: [ValueId; 4], camera: &Camera) -> [ValueId; 4] {
        let color = self.bind_view_ray(color, &camera.ray);
        if self.context.is_material {
            return color;
        }
        color.map(|channel| {
            // NaN must become 0, but `min` and `max` may turn it into a bound.
            let number = self.ir.build_math(MathOp::NanToZero, &[channel]);
            let bounded_below = self.ir.build_math_with_constant(MathOp::Max, number, -MAX_BACKGROUND);
            self.ir.build_math_with_constant(MathOp::Min, bounded_below, MAX_BACKGROUND)
        })
    }

    fn bind_view_ray(&mut self, values: [ValueId; 4], ray: &[ValueId]) -> [ValueId; 4] {
        let bindings: Vec<_> = Variable::RAY.into_iter().zip(ray.iter().copied()).collect();
        values.map(|value| self.ir.bind_variables(value, &bindings))
    }
}

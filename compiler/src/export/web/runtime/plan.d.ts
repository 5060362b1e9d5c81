// The JSON of the crate `effuse-plan`, as far as a page uses it. The Rust types of the same names document each field.

/** An index into the results of the per-frame program. */
export type Register = number;
export type Size = [number, number];
export type Transfer = "none" | "to_linear" | "to_srgb";
export type TexelFormat = "rgba8unorm" | "rgba16float" | "r32float" | "rg32float" | "rgba32float";

export interface Plan {
  parameters: { values: (number | string)[]; named: { name: string; offset: number; length: number }[] };
  textures: Texture[];
  passes: Pass[];
}

export interface Texture {
  format: TexelFormat;
  size: [Register, Register];
  lifetime: "transient" | "cached" | "feedback";
}

export interface Pass {
  target: number | null;
  extent: [Register, Register];
  condition: Register | null;
  producers: number[];
  uniforms: UniformBlock;
  bindings: Binding[];
  shader: { common: string; transfers: Record<Transfer, string> };
  render: { code: string; pipelines: Pipeline[]; drawing: { kind: "fullscreen"; pipeline: number } | Scene };
}

export interface UniformBlock {
  size: number;
  origin_offset: number;
  extent_offset: number;
  fields: { offset: number; type: "float" | "int" | "uint" | "bool"; register: Register }[];
}

export interface Binding {
  group: number;
  binding: number;
  resource:
    | { kind: "uniforms" }
    | { kind: "texture"; source: "image" | "texture" | "previous"; index: number }
    | { kind: "sampler"; sampler: Sampler; is_magnified: Register | null }
    | { kind: "loop_limit_flag" };
}

export interface Sampler {
  wrap: "clamp" | "repeat" | "mirror";
  is_nearest: boolean;
  uses_mips: boolean;
}

export interface Pipeline {
  vertex_entry_point: string;
  fragment_entry_point: string;
  primitive: "generated_triangles" | "mesh_triangles" | "mesh_points";
  culls_back_faces: boolean;
  is_blended: boolean;
  tests_depth: boolean;
  writes_depth: boolean;
}

export interface Scene {
  kind: "scene";
  background: { color: Register[] } | { pipeline: number };
  sample_count: number;
  has_depth: boolean;
  meshes: Mesh[];
}

export interface Mesh {
  pipeline: number;
  draws_back_first: boolean;
  is_mirrored: Register | null;
  loop_check_pipeline: number | null;
}

export interface DeviceCapabilities {
  max_texture_dimension: number;
  uniform_alignment: number;
}

export interface FrameInputs {
  time: number;
  delta_time: number;
  frame_index: number;
  pointer: [number, number, number];
  parameters: number[];
  images: { size: Size; has_changed: boolean }[];
  output: { viewport: Viewport; transfer: Transfer };
}

/** A per-frame program as the compiler prints it. It returns its registers, or throws at the loop limit. */
export type Program = (inputs: FrameInputs) => Float64Array;

export interface Viewport {
  origin: [number, number];
  size: Size;
}

export type Destination = "output" | "intermediate_target" | { texture: number };
export type Winding = "original" | "reversed";

export interface BeginRenderPass {
  command: "begin_render_pass";
  pass: number;
  destination: Destination;
  transfer: Transfer;
  viewport: Viewport;
  clear_color: number[] | null;
  uniform_offset: number;
}

export type DrawCommand =
  | { command: "draw"; pipeline: number; vertex_count: number; instance: number }
  | { command: "draw_mesh"; pipeline: number; mesh: number; winding: Winding }
  | { command: "draw_mesh_vertices"; pipeline: number; mesh: number };

export type Command =
  | { command: "create_texture" | "resize_feedback"; texture: number; size: Size }
  | { command: "create_intermediate_target"; size: Size; format: TexelFormat }
  | { command: "set_sampler"; pass: number; binding_index: number; sampler: Sampler }
  | { command: "write_uniforms" }
  | BeginRenderPass
  | DrawCommand
  | { command: "end_render_pass" }
  | { command: "present"; transfer: Transfer }
  | { command: "swap_feedback" };

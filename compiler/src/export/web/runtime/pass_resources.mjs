// The WebGPU objects of one pass, which are created from its entry in the plan.

/** @import { Binding, DrawCommand, Pass, Pipeline, Plan, Sampler, Transfer } from "./plan.d.ts" */
/** @typedef {{ vertices: Uint8Array<ArrayBuffer>, indices: Uint8Array<ArrayBuffer> }} Geometry */
/** @typedef {{ vertices: GPUBuffer, original: GPUBuffer, reversed: GPUBuffer }} MeshBuffers */
/** @typedef {{ format: GPUTextureFormat, blend?: GPUBlendState }} ColorTarget */

/**
 * A render pass that has begun.
 * @typedef {object} ActivePass
 * @property {PassResources} resources
 * @property {GPURenderPassEncoder} encoder
 * @property {Transfer} transfer
 * @property {ColorTarget} colorTarget
 */

/** @type {GPUTextureFormat} */
const DEPTH_FORMAT = "depth32float";
/** @type {Record<Sampler["wrap"], GPUAddressMode>} */
const ADDRESS_MODES = { clamp: "clamp-to-edge", repeat: "repeat", mirror: "mirror-repeat" };
/** @type {GPUBlendState} */
const ALPHA_BLENDING = {
  color: { srcFactor: "src-alpha", dstFactor: "one-minus-src-alpha" },
  alpha: { srcFactor: "one", dstFactor: "one-minus-src-alpha" },
};
/** A position, a normal and texture coordinates. @type {GPUVertexBufferLayout} */
const MESH_VERTEX_LAYOUT = {
  arrayStride: 32,
  attributes: [
    { shaderLocation: 0, offset: 0, format: "float32x3" },
    { shaderLocation: 1, offset: 12, format: "float32x3" },
    { shaderLocation: 2, offset: 24, format: "float32x2" },
  ],
};

/** The layouts, pipelines, samplers, meshes and attachments of one pass. */
export class PassResources {
  /** By binding index. @type {GPUSampler[]} */
  samplers = [];
  /** The multisampled and depth attachments of a scene, by format. @type {Map<GPUTextureFormat, GPUTexture>} */
  attachments = new Map();
  /** A pass of a page always has the same target format and transfer function. @type {GPURenderPipeline[]} */
  #pipelines = [];
  /** @type {GPUShaderModule | undefined} */
  #module;

  /**
   * @param {GPUDevice} device
   * @param {Plan} plan
   * @param {Pass} pass
   * @param {Geometry[]} geometries
   */
  constructor(device, plan, pass, geometries) {
    this.device = device;
    this.pass = pass;
    const { drawing } = pass.render;
    this.sampleCount = drawing.kind === "scene" ? drawing.sample_count : 1;
    this.hasDepth = drawing.kind === "scene" && drawing.has_depth;
    this.meshes = geometries.map((geometry) => createMeshBuffers(device, geometry));
    const layoutEntries = this.#groupEntries(pass.bindings.map((binding) => describeBinding(plan, binding)));
    this.layouts = layoutEntries.map((entries) => device.createBindGroupLayout({ entries }));
    for (const [bindingIndex, { resource }] of pass.bindings.entries()) {
      if (resource.kind === "sampler") this.setSampler(bindingIndex, resource.sampler);
    }
  }

  /**
   * @param {number} bindingIndex
   * @param {Sampler} sampler
   */
  setSampler(bindingIndex, sampler) {
    const filter = sampler.is_nearest ? "nearest" : "linear";
    this.samplers[bindingIndex] = this.device.createSampler({
      addressModeU: ADDRESS_MODES[sampler.wrap],
      addressModeV: ADDRESS_MODES[sampler.wrap],
      magFilter: filter,
      minFilter: filter,
      mipmapFilter: filter,
      lodMaxClamp: sampler.uses_mips ? 32 : 0,
    });
  }

  /**
   * @param {GPUTexture} target
   * @param {number[] | null} clearColor
   * @returns {GPURenderPassDescriptor}
   */
  describeRenderPass(target, clearColor) {
    /** @type {GPURenderPassColorAttachment} */
    const color = { view: target.createView(), loadOp: clearColor ? "clear" : "load", storeOp: "store" };
    if (clearColor) color.clearValue = clearColor;
    if (this.sampleCount > 1) {
      color.resolveTarget = color.view;
      color.view = this.#getAttachment(target, target.format);
      color.storeOp = "discard";
    }
    if (!this.hasDepth) return { colorAttachments: [color] };
    const view = this.#getAttachment(target, DEPTH_FORMAT);
    return {
      colorAttachments: [color],
      depthStencilAttachment: { view, depthLoadOp: "clear", depthClearValue: 1, depthStoreOp: "discard" },
    };
  }

  /**
   * @param {GPURenderPassEncoder} encoder
   * @param {GPUBindingResource[]} resources One for each of the pass's bindings.
   */
  setBindGroups(encoder, resources) {
    for (const [group, entries] of this.#groupEntries(resources.map((resource) => ({ resource }))).entries()) {
      encoder.setBindGroup(group, this.device.createBindGroup({ layout: this.layouts[group], entries }));
    }
  }

  /**
   * @param {ActivePass} activePass
   * @param {DrawCommand} command
   */
  recordDraw({ encoder, transfer, colorTarget }, command) {
    const pipeline = this.pass.render.pipelines[command.pipeline];
    this.#pipelines[command.pipeline] ??= this.#createPipeline(pipeline, transfer, colorTarget);
    encoder.setPipeline(this.#pipelines[command.pipeline]);
    if (command.command === "draw") {
      encoder.draw(command.vertex_count, 1, 0, command.instance);
      return;
    }
    const mesh = this.meshes[command.mesh];
    encoder.setVertexBuffer(0, mesh.vertices);
    if (command.command === "draw_mesh") {
      const indices = mesh[command.winding];
      encoder.setIndexBuffer(indices, "uint32");
      encoder.drawIndexed(indices.size / Uint32Array.BYTES_PER_ELEMENT);
    } else {
      encoder.draw(mesh.vertices.size / MESH_VERTEX_LAYOUT.arrayStride);
    }
  }

  /**
   * @param {Pipeline} pipeline
   * @param {Transfer} transfer
   * @param {ColorTarget} colorTarget
   */
  #createPipeline(pipeline, transfer, { format, blend }) {
    const { device } = this;
    const { shader, render } = this.pass;
    this.#module ??= device.createShaderModule({ code: shader.common + shader.transfers[transfer] + render.code });
    /** @type {GPUDepthStencilState} */
    const depthStencil = {
      format: DEPTH_FORMAT,
      depthWriteEnabled: pipeline.writes_depth,
      depthCompare: pipeline.tests_depth ? "less" : "always",
    };
    return device.createRenderPipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: this.layouts }),
      vertex: {
        module: this.#module,
        entryPoint: pipeline.vertex_entry_point,
        buffers: pipeline.primitive === "generated_triangles" ? [] : [MESH_VERTEX_LAYOUT],
      },
      fragment: {
        module: this.#module,
        entryPoint: pipeline.fragment_entry_point,
        targets: [{ format, blend: pipeline.is_blended ? ALPHA_BLENDING : blend }],
      },
      primitive: {
        topology: pipeline.primitive === "mesh_points" ? "point-list" : "triangle-list",
        cullMode: pipeline.culls_back_faces ? "back" : "none",
      },
      multisample: { count: this.sampleCount },
      depthStencil: this.hasDepth ? depthStencil : undefined,
    });
  }

  /**
   * Returns the attachment in `format`, which it creates again if its size is not that of `target`.
   * @param {GPUTexture} target
   * @param {GPUTextureFormat} format
   */
  #getAttachment({ width, height }, format) {
    let texture = this.attachments.get(format);
    if (texture?.width !== width || texture.height !== height) {
      texture?.destroy();
      const usage = GPUTextureUsage.RENDER_ATTACHMENT;
      texture = this.device.createTexture({ size: [width, height], format, usage, sampleCount: this.sampleCount });
      this.attachments.set(format, texture);
    }
    return texture.createView();
  }

  /**
   * Adds its binding number to each of `entries`, and returns the entries of each bind group.
   * @template Entry
   * @param {Entry[]} entries One for each of the pass's bindings.
   */
  #groupEntries(entries) {
    /** @type {(Entry & { binding: number })[][]} */
    const groups = [];
    for (const [index, { group, binding }] of this.pass.bindings.entries()) {
      while (groups.length <= group) groups.push([]);
      groups[group].push({ ...entries[index], binding });
    }
    return groups;
  }
}

/**
 * @param {Plan} plan
 * @param {Binding} binding
 * @returns {Omit<GPUBindGroupLayoutEntry, "binding">}
 */
function describeBinding(plan, { resource }) {
  const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  switch (resource.kind) {
    case "uniforms":
      return { visibility, buffer: { type: "uniform" } };
    case "texture": {
      const is32Bit = resource.source !== "image" && plan.textures[resource.index].format.endsWith("32float");
      return { visibility, texture: { sampleType: is32Bit ? "unfilterable-float" : "float" } };
    }
    case "sampler":
      return { visibility, sampler: { type: "filtering" } };
    case "loop_limit_flag":
      return { visibility: GPUShaderStage.FRAGMENT, buffer: { type: "storage" } };
  }
}

/**
 * @param {GPUDevice} device
 * @param {Geometry} geometry
 * @returns {MeshBuffers}
 */
function createMeshBuffers(device, { vertices, indices }) {
  const reversed = new Uint32Array(indices.buffer).slice();
  for (let start = 0; start < reversed.length; start += 3) reversed.subarray(start + 1, start + 3).reverse();
  return {
    vertices: createBufferWithData(device, vertices, GPUBufferUsage.VERTEX),
    original: createBufferWithData(device, indices, GPUBufferUsage.INDEX),
    reversed: createBufferWithData(device, reversed, GPUBufferUsage.INDEX),
  };
}

/**
 * @param {GPUDevice} device
 * @param {ArrayBufferView<ArrayBuffer>} data
 * @param {GPUBufferUsageFlags} usage
 */
export function createBufferWithData(device, data, usage) {
  const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, data);
  return buffer;
}

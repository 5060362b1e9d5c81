// Translates the commands of a `FramePlanner` to WebGPU. It makes no decision about a frame itself.

import { createBufferWithData, PassResources } from "./pass_resources.mjs";

/** @import { ActivePass, ColorTarget, Geometry } from "./pass_resources.mjs" */
/** @import { BeginRenderPass, Command, Plan, Size, Transfer } from "./plan.d.ts" */

/**
 * What the page provides to an executor.
 * @typedef {object} Host
 * @property {GPUDevice} device
 * @property {ColorTarget} output The format of the output, and the blend state of every draw into it.
 * @property {GPUBuffer} loopLimitFlag
 * @property {(encoder: GPUCommandEncoder, source: GPUTexture, target: GPUTexture) => void} resize
 * @property {(encoder: GPUCommandEncoder, source: GPUTexture, target: GPUTexture, transfer: Transfer) => void} present
 */

/** The resources of one plan on a device. */
export class Executor {
  /**
   * The copies of each of the plan's textures: the current one, followed for feedback by the previous one.
   * @type {GPUTexture[][]}
   */
  #textures = [];
  /** It has one element once it exists. @type {GPUTexture[]} */
  #intermediateTarget = [];

  /**
   * @param {Host} host
   * @param {Plan} plan
   * @param {Geometry[][]} geometries For each pass, the geometry of each of its meshes.
   * @param {number} uniformByteCount
   */
  constructor(host, plan, geometries, uniformByteCount) {
    this.host = host;
    this.plan = plan;
    this.passes = plan.passes.map((pass, index) => new PassResources(host.device, plan, pass, geometries[index]));
    this.uniformBuffer = createBufferWithData(host.device, new Uint8Array(uniformByteCount), GPUBufferUsage.UNIFORM);
  }

  /**
   * Submits one frame.
   * @param {Command[]} commands
   * @param {Uint32Array<ArrayBuffer>} uniformWords
   * @param {GPUTextureView[]} images The view of each of the plan's images.
   * @param {GPUTexture} output
   */
  executeCommands(commands, uniformWords, images, output) {
    const { device, present } = this.host;
    const encoder = device.createCommandEncoder();
    /** They can be destroyed only once the commands that read them are submitted. @type {GPUTexture[]} */
    const replacedTextures = [];
    /** @type {ActivePass | undefined} */
    let activePass;
    for (const command of commands) {
      switch (command.command) {
        case "create_texture":
        case "resize_feedback": {
          const oldCopies = this.#textures[command.texture] ?? [];
          const newCopies = this.#createCopies(command.texture, command.size);
          if (command.command === "resize_feedback") this.host.resize(encoder, oldCopies[1], newCopies[1]);
          this.#textures[command.texture] = newCopies;
          replacedTextures.push(...oldCopies);
          break;
        }
        case "create_intermediate_target":
          replacedTextures.push(...this.#intermediateTarget);
          this.#intermediateTarget = [createRenderTexture(device, command.size, command.format)];
          break;
        case "set_sampler":
          this.passes[command.pass].setSampler(command.binding_index, command.sampler);
          break;
        case "write_uniforms":
          device.queue.writeBuffer(this.uniformBuffer, 0, uniformWords);
          break;
        case "begin_render_pass":
          activePass = this.#beginRenderPass(encoder, command, images, output);
          break;
        case "draw":
        case "draw_mesh":
        case "draw_mesh_vertices":
          activePass?.resources.recordDraw(activePass, command);
          break;
        case "end_render_pass":
          activePass?.encoder.end();
          break;
        case "present":
          present(encoder, this.#intermediateTarget[0], output, command.transfer);
          break;
        case "swap_feedback":
          for (const copies of this.#textures) copies.reverse();
          break;
      }
    }
    device.queue.submit([encoder.finish()]);
    for (const texture of replacedTextures) texture.destroy();
  }

  /** Frees the textures at once, which the garbage collector may not. */
  destroyTextures() {
    const attachments = this.passes.flatMap((pass) => [...pass.attachments.values()]);
    for (const texture of [...this.#textures.flat(), ...this.#intermediateTarget, ...attachments]) texture.destroy();
  }

  /**
   * @param {number} textureIndex
   * @param {Size} size
   */
  #createCopies(textureIndex, size) {
    const { format, lifetime } = this.plan.textures[textureIndex];
    const copyCount = lifetime === "feedback" ? 2 : 1;
    return Array.from({ length: copyCount }, () => createRenderTexture(this.host.device, size, format));
  }

  /**
   * @param {GPUCommandEncoder} commandEncoder
   * @param {BeginRenderPass} command
   * @param {GPUTextureView[]} images
   * @param {GPUTexture} output
   * @returns {ActivePass}
   */
  #beginRenderPass(commandEncoder, command, images, output) {
    const { destination, viewport, transfer } = command;
    const resources = this.passes[command.pass];
    let target = output;
    if (destination === "intermediate_target") [target] = this.#intermediateTarget;
    if (typeof destination === "object") [target] = this.#textures[destination.texture];

    const encoder = commandEncoder.beginRenderPass(resources.describeRenderPass(target, command.clear_color));
    encoder.setViewport(...viewport.origin, ...viewport.size, 0, 1);
    encoder.setScissorRect(...viewport.origin, ...viewport.size);
    const boundResources = resources.pass.bindings.map(({ resource }, bindingIndex) => {
      switch (resource.kind) {
        case "uniforms":
          return { buffer: this.uniformBuffer, offset: command.uniform_offset, size: resources.pass.uniforms.size };
        case "texture":
          if (resource.source === "image") return images[resource.index];
          return this.#textures[resource.index][resource.source === "previous" ? 1 : 0].createView();
        case "sampler":
          return resources.samplers[bindingIndex];
        default:
          return { buffer: this.host.loopLimitFlag };
      }
    });
    resources.setBindGroups(encoder, boundResources);
    const colorTarget = destination === "output" ? this.host.output : { format: target.format };
    return { resources, encoder, transfer, colorTarget };
  }
}

/**
 * @param {GPUDevice} device
 * @param {Size} size
 * @param {GPUTextureFormat} format
 */
function createRenderTexture(device, size, format) {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING;
  return device.createTexture({ size, format, usage });
}

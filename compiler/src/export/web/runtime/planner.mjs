// From a frame's inputs to GPU commands, with no graphics API.
//
// This is `effuse_plan::FramePlanner` for the one case that a page has: fragment shaders on a GPU, and an output that
// is blended, not replaced. tests/suite/exports/traces.rs requires that both give the same commands and uniforms.

/** @import { Command, Destination, DeviceCapabilities, FrameInputs, Pass, Plan, Program } from "./plan.d.ts" */
/** @import { Register, Scene, Size, Transfer, Viewport } from "./plan.d.ts" */
/** @typedef {{ destination: Destination, transfer: Transfer, viewport: Viewport, isReplaced: boolean }} Route */

const MAX_TEXTURE_MEBIBYTES = 4096;
const TEXEL_BYTES = { rgba8unorm: 4, r32float: 4, rgba16float: 8, rg32float: 8, rgba32float: 16 };
const TRANSPARENT = [0, 0, 0, 0];

export class FramePlanner {
  /** Whether the cached textures hold the results for the contents of `uniformWords`. */
  #isCacheValid = false;
  /** The size or sampler state that the latest command gave each resource, as JSON. @type {Map<string, string>} */
  #resourceStates = new Map();
  /** The offset in bytes of each pass's uniform block. @type {number[]} */
  #uniformOffsets = [];
  /** @type {Float64Array} */
  #registers = new Float64Array();
  /** @type {Command[]} */
  #commands = [];

  /**
   * @param {Plan} plan
   * @param {Program} program
   * @param {DeviceCapabilities} capabilities
   */
  constructor(plan, program, capabilities) {
    this.plan = plan;
    this.program = program;
    this.capabilities = capabilities;
    this.hasFeedback = plan.textures.some(({ lifetime }) => lifetime === "feedback");
    let byteCount = 0;
    for (const pass of plan.passes) {
      const offset = Math.ceil(byteCount / capabilities.uniform_alignment) * capabilities.uniform_alignment;
      this.#uniformOffsets.push(offset);
      byteCount = offset + pass.uniforms.size;
    }
    /** The data for the latest `write_uniforms`. */
    this.uniformWords = new Uint32Array(byteCount / 4);
  }

  /**
   * Returns the commands of the next frame. If it throws, no command has to run.
   * @param {FrameInputs} inputs
   */
  planFrame(inputs) {
    const { passes } = this.plan;
    this.#registers = this.program(inputs);
    this.#commands = [];
    this.#resizeTextures();
    this.#updateSamplers();
    if (this.#commands.length > 0) this.#isCacheValid = false;

    const routes = passes.map((pass) => this.#routePass(pass, inputs));
    const { size } = inputs.output.viewport;
    if (routes.at(-1)?.destination === "intermediate_target" && this.#updateState("intermediate target", size)) {
      this.#commands.push({ command: "create_intermediate_target", size, format: "rgba16float" });
    }
    const isStale = routes.map((route, index) => this.#writeUniformBlock(index, route) || !this.#isCacheValid);
    this.#isCacheValid = true;
    this.#commands.push({ command: "write_uniforms" });

    for (const index of this.#selectPasses(isStale, inputs)) {
      this.#recordPass(index, routes[index]);
      if (routes[index].destination === "intermediate_target") {
        this.#commands.push({ command: "present", transfer: inputs.output.transfer });
      }
    }
    if (this.hasFeedback) this.#commands.push({ command: "swap_feedback" });
    return this.#commands;
  }

  /** Makes the next frame start feedback from zeros. */
  resetFeedback() {
    for (const [index, { lifetime }] of this.plan.textures.entries()) {
      if (lifetime === "feedback") this.#resourceStates.delete(`texture ${index}`);
    }
  }

  /** Makes the next frame render the cached textures again. */
  invalidateCache() {
    this.#isCacheValid = false;
  }

  #resizeTextures() {
    this.#checkTextureLimits();
    for (const [index, texture] of this.plan.textures.entries()) {
      const key = `texture ${index}`;
      const size = this.#getSize(texture.size);
      const keepsContents = texture.lifetime === "feedback" && this.#resourceStates.has(key);
      if (this.#updateState(key, size)) {
        this.#commands.push({ command: keepsContents ? "resize_feedback" : "create_texture", texture: index, size });
      }
    }
  }

  #checkTextureLimits() {
    const maxDimension = this.capabilities.max_texture_dimension;
    let mebibytes = 0;
    for (const { size, format, lifetime } of this.plan.textures) {
      const [width, height] = this.#getSize(size);
      if (Math.max(width, height) > maxDimension) {
        throw new Error(
          `${width}x${height} is over the limit of ${maxDimension} pixels per dimension; use a smaller size`,
        );
      }
      const copyCount = lifetime === "feedback" ? 2 : 1;
      mebibytes += (width * height * TEXEL_BYTES[format] * copyCount) / 2 ** 20;
    }
    if (mebibytes > MAX_TEXTURE_MEBIBYTES) {
      throw new Error(
        `the effect needs ${Math.floor(mebibytes)} MiB of textures, over the limit of ${MAX_TEXTURE_MEBIBYTES} MiB; ` +
          "use a smaller size, or a lower scale or depth for its buffers",
      );
    }
  }

  /** Turns a sampler's mips off while its texture is magnified. */
  #updateSamplers() {
    for (const [passIndex, { bindings }] of this.plan.passes.entries()) {
      for (const [bindingIndex, { resource }] of bindings.entries()) {
        if (resource.kind !== "sampler" || resource.is_magnified === null) continue;
        const usesMips = resource.sampler.uses_mips && !this.#isTrue(resource.is_magnified);
        const sampler = { ...resource.sampler, uses_mips: usesMips };
        if (this.#updateState(`sampler ${passIndex} ${bindingIndex}`, sampler)) {
          this.#commands.push({ command: "set_sampler", pass: passIndex, binding_index: bindingIndex, sampler });
        }
      }
    }
  }

  /**
   * @param {Pass} pass
   * @param {FrameInputs} inputs
   * @returns {Route}
   */
  #routePass(pass, { output }) {
    if (pass.target !== null) {
      const [maxWidth, maxHeight] = this.#getSize(this.plan.textures[pass.target].size);
      const [width, height] = this.#getSize(pass.extent);
      return {
        destination: { texture: pass.target },
        transfer: "none",
        viewport: { origin: [0, 0], size: [Math.min(width, maxWidth), Math.min(height, maxHeight)] },
        isReplaced: width >= maxWidth && height >= maxHeight,
      };
    }
    // Meshes must be blended in the plan's color space, and with straight alpha.
    if (pass.render.drawing.kind === "scene") {
      return {
        destination: "intermediate_target",
        transfer: "none",
        viewport: { origin: [0, 0], size: output.viewport.size },
        isReplaced: true,
      };
    }
    return { destination: "output", transfer: output.transfer, viewport: output.viewport, isReplaced: false };
  }

  /**
   * Writes the block of a pass, and returns whether it differs from the previous frame's. A disabled pass gets an
   * extent of 0, so that enabling or disabling it counts as a change.
   * @param {number} index
   * @param {Route} route
   */
  #writeUniformBlock(index, { viewport }) {
    const pass = this.plan.passes[index];
    const { uniforms } = pass;
    const words = new Uint32Array(this.uniformWords.buffer, this.#uniformOffsets[index], uniforms.size / 4);
    const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
    const previousWords = words.slice();

    const [x, y] = viewport.origin;
    const [, height] = viewport.size;
    floats.set(pass.target === null ? [x, y + height] : [0, 0], uniforms.origin_offset / 4);
    floats.set(this.#isEnabled(pass) ? viewport.size : [0, 0], uniforms.extent_offset / 4);
    for (const { offset, type, register } of uniforms.fields) {
      const view = type === "float" ? floats : words;
      view[offset / 4] = this.#registers[register];
    }
    return words.some((word, wordIndex) => word !== previousWords[wordIndex]);
  }

  /**
   * Returns the indices of the passes that run. A cached texture is written only if its result is stale, and a
   * transient one only if it is read.
   * @param {boolean[]} isStale For each pass, whether its own uniforms have changed.
   * @param {FrameInputs} inputs
   */
  #selectPasses(isStale, { images }) {
    const { passes, textures } = this.plan;
    for (const [index, { producers, bindings }] of passes.entries()) {
      const readsChangedImage = bindings.some(
        ({ resource }) =>
          resource.kind === "texture" && resource.source === "image" && images[resource.index].has_changed,
      );
      isStale[index] ||= readsChangedImage || producers.some((producer) => isStale[producer]);
    }
    const readPasses = new Set();
    const selectedPasses = [];
    for (const [index, pass] of [...passes.entries()].reverse()) {
      const lifetime = pass.target === null ? null : textures[pass.target].lifetime;
      if (lifetime === "transient" && !readPasses.has(index)) continue;
      if (lifetime === "cached" && !isStale[index]) continue;
      if (!this.#isEnabled(pass)) continue;
      selectedPasses.unshift(index);
      for (const producer of pass.producers) readPasses.add(producer);
    }
    return selectedPasses;
  }

  /**
   * @param {number} index
   * @param {Route} route
   */
  #recordPass(index, { destination, transfer, viewport, isReplaced }) {
    const { drawing } = this.plan.passes[index].render;
    const background = drawing.kind === "scene" ? drawing.background : drawing;
    let clearColor = isReplaced || drawing.kind === "scene" ? TRANSPARENT : null;
    if ("color" in background) clearColor = background.color.map((channel) => this.#registers[channel]);
    this.#commands.push({
      command: "begin_render_pass",
      pass: index,
      destination,
      transfer,
      viewport,
      clear_color: clearColor,
      uniform_offset: this.#uniformOffsets[index],
    });
    if ("pipeline" in background) {
      this.#commands.push({ command: "draw", pipeline: background.pipeline, vertex_count: 3, instance: 0 });
    }
    if (drawing.kind === "scene") this.#recordMeshes(drawing);
    this.#commands.push({ command: "end_render_pass" });
  }

  /** @param {Scene} scene */
  #recordMeshes({ meshes }) {
    for (const [mesh, { pipeline, is_mirrored, draws_back_first }] of meshes.entries()) {
      const isMirrored = is_mirrored !== null && this.#isTrue(is_mirrored);
      if (draws_back_first) {
        this.#commands.push({ command: "draw_mesh", pipeline, mesh, winding: isMirrored ? "original" : "reversed" });
      }
      this.#commands.push({ command: "draw_mesh", pipeline, mesh, winding: isMirrored ? "reversed" : "original" });
    }
    for (const [mesh, { loop_check_pipeline: pipeline }] of meshes.entries()) {
      if (pipeline !== null) this.#commands.push({ command: "draw_mesh_vertices", pipeline, mesh });
    }
  }

  /**
   * Records `state` for the resource `key`, and returns whether it had a different state or none.
   * @param {string} key
   * @param {object} state
   */
  #updateState(key, state) {
    const json = JSON.stringify(state);
    const hasChanged = this.#resourceStates.get(key) !== json;
    this.#resourceStates.set(key, json);
    return hasChanged;
  }

  /**
   * Returns a width and a height as 32-bit pixel counts of at least 1.
   * @param {[Register, Register]} registers
   * @returns {Size}
   */
  #getSize(registers) {
    const [width, height] = registers.map((register) => Math.min(this.#registers[register], 2 ** 32 - 1));
    return [width >= 1 ? Math.trunc(width) : 1, height >= 1 ? Math.trunc(height) : 1];
  }

  /** @param {Pass} pass */
  #isEnabled({ condition }) {
    return condition === null || this.#isTrue(condition);
  }

  /** @param {Register} register */
  #isTrue(register) {
    return this.#registers[register] !== 0;
  }
}

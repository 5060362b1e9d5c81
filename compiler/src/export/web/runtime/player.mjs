// Draws the frames of one plan: it gathers their inputs for the planner, and passes its commands to the executor.

import { Executor } from "./executor.mjs";
import { FramePlanner } from "./planner.mjs";

/** @import { Host } from "./executor.mjs" */
/** @import { Geometry } from "./pass_resources.mjs" */
/** @import { Plan, Program, Size, Transfer } from "./plan.d.ts" */

/**
 * The struct `Variant` of data.rs, as far as the player reads it.
 * @typedef {{ plan: Plan, geometryIndices: number[][] }} Variant
 */

/**
 * An external image on the device.
 * @typedef {object} DeviceImage
 * @property {Size} size
 * @property {GPUTextureView} view
 * @property {(encoder: GPUCommandEncoder) => boolean} refresh Uploads the source, and returns true, if it has changed.
 */

/**
 * @typedef {object} Frame
 * @property {number} time In seconds.
 * @property {number} deltaTime In seconds.
 * @property {number} frameIndex
 * @property {[number, number, number]} pointer
 * @property {Map<string, number[]>} parameters The components of each parameter, by its name.
 * @property {DeviceImage[]} images One for each of the plan's images.
 * @property {GPUTexture} output
 * @property {Transfer} transfer The conversion from the plan's color space to that of `output`.
 */

export class Player {
  /** The number of frames since feedback started from zeros. */
  frameCount = 0;
  /** @type {DeviceImage[]} */
  #previousImages = [];

  /**
   * @param {Host} host
   * @param {Variant} variant
   * @param {Program} program
   * @param {Geometry[]} geometries Those of all variants.
   */
  constructor(host, variant, program, geometries) {
    const { plan, geometryIndices } = variant;
    const { limits } = host.device;
    const capabilities = {
      max_texture_dimension: limits.maxTextureDimension2D,
      uniform_alignment: limits.minUniformBufferOffsetAlignment,
    };
    const passGeometries = geometryIndices.map((indices) => indices.map((index) => geometries[index]));
    this.device = host.device;
    this.variant = variant;
    this.planner = new FramePlanner(plan, program, capabilities);
    this.executor = new Executor(host, plan, passGeometries, this.planner.uniformWords.byteLength);
    this.hasFeedback = this.planner.hasFeedback;
    /** Whether a shader can set the loop limit flag. */
    this.hasLoopLimit = plan.passes.some(({ bindings }) =>
      bindings.some(({ resource }) => resource.kind === "loop_limit_flag"),
    );
  }

  /** @param {Frame} frame */
  drawFrame({ time, deltaTime, frameIndex, pointer, parameters, images, output, transfer }) {
    const commands = this.planner.planFrame({
      time,
      delta_time: deltaTime,
      frame_index: frameIndex,
      pointer,
      parameters: this.#flattenParameters(parameters),
      images: this.#refreshImages(images),
      output: { viewport: { origin: [0, 0], size: [output.width, output.height] }, transfer },
    });
    const views = images.map(({ view }) => view);
    this.executor.executeCommands(commands, this.planner.uniformWords, views, output);
    this.frameCount++;
  }

  resetFeedback() {
    this.planner.resetFeedback();
    this.frameCount = 0;
  }

  /** @param {Frame["parameters"]} parameters */
  #flattenParameters(parameters) {
    const { values, named } = this.variant.plan.parameters;
    const components = values.map(Number);
    for (const { name, offset, length } of named) {
      const currentComponents = parameters.get(name);
      if (currentComponents) components.splice(offset, length, ...currentComponents);
    }
    return components;
  }

  /**
   * Uploads the images whose source has changed, and returns the state of each for the planner.
   * @param {DeviceImage[]} images
   */
  #refreshImages(images) {
    const encoder = this.device.createCommandEncoder();
    // One image may be bound several times, and reports a change only once.
    const changedImages = images.filter((image) => image.refresh(encoder));
    this.device.queue.submit([encoder.finish()]);
    const states = images.map((image, index) => ({
      size: image.size,
      has_changed: changedImages.includes(image) || image !== this.#previousImages[index],
    }));
    this.#previousImages = images;
    return states;
  }
}

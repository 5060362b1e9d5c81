// Compiles and draws WGSL modules with plain WebGPU.

const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const WRAPS = { clamp: "clamp-to-edge", repeat: "repeat", mirror: "mirror-repeat" };
const FORMAT = "rgba8unorm";

async function checked(work) {
  device.pushErrorScope("validation");
  const result = await work();
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return result;
}

export function compile(modules) {
  return checked(() => modules.forEach((code) => device.createShaderModule({ code })));
}

function buffer(contents, usage) {
  const made = device.createBuffer({ size: contents.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(made, 0, contents);
  return made;
}

async function upload({ format, filter, wrap, mips }) {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size: mips[0].size, format, usage, mipLevelCount: mips.length });
  for (const [mipLevel, { url, size }] of mips.entries()) {
    const bytes = await (await fetch(url)).arrayBuffer();
    device.queue.writeTexture({ texture, mipLevel }, bytes, { bytesPerRow: 4 * size[0] }, size);
  }
  const filters = { magFilter: filter, minFilter: filter, mipmapFilter: filter };
  return [
    texture.createView(),
    device.createSampler({ ...filters, addressModeU: WRAPS[wrap], addressModeV: WRAPS[wrap] }),
  ];
}

export function draw({ code, params, pictures, meshes, size, samples }) {
  return checked(async () => {
    const module = device.createShaderModule({ code });
    const kinds = [{ buffer: {} }, ...pictures.flatMap(() => [{ texture: {} }, { sampler: {} }])];
    const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
    const layout = device.createBindGroupLayout({
      entries: kinds.map((it, binding) => ({ binding, visibility, ...it })),
    });
    const uniforms = { buffer: buffer(new Float32Array(params), GPUBufferUsage.UNIFORM) };
    const resources = [uniforms, ...(await Promise.all(pictures.map(upload))).flat()];

    const over = { srcFactor: "src-alpha", dstFactor: "one-minus-src-alpha" };
    const blending = { color: over, alpha: { ...over, srcFactor: "one" } };
    const pipeline = (suffix, states, buffers, side = "") =>
      device.createRenderPipeline({
        layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
        vertex: { module, entryPoint: `vertex${suffix}`, buffers },
        fragment: {
          module,
          entryPoint: `fragment${suffix}${side}`,
          targets: [{ format: FORMAT, blend: states.includes("alpha blending") ? blending : undefined }],
        },
        primitive: { cullMode: states.includes("both sides") ? "none" : "back" },
        multisample: { count: samples },
        depthStencil: {
          format: "depth32float",
          depthWriteEnabled: states.includes("depth write"),
          depthCompare: states.includes("depth test") ? "less" : "always",
        },
      });

    const canvas = Object.assign(document.createElement("canvas"), { width: size[0], height: size[1] });
    const context = canvas.getContext("webgpu");
    context.configure({ device, format: FORMAT, alphaMode: "premultiplied" });
    const usage = GPUTextureUsage.RENDER_ATTACHMENT;
    const attachment = (format) => device.createTexture({ size, format, usage, sampleCount: samples }).createView();
    const shown = context.getCurrentTexture().createView();
    const color = samples > 1 ? { view: attachment(FORMAT), resolveTarget: shown } : { view: shown };
    const depth = { depthLoadOp: "clear", depthClearValue: 1, depthStoreOp: "discard" };
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ ...color, loadOp: "clear", storeOp: "store" }],
      depthStencilAttachment: { view: attachment("depth32float"), ...depth },
    });
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
    pass.setPipeline(pipeline("", ["alpha blending"]));
    pass.draw(3);
    const attributes = [3, 3, 2].map((count, at) => ({
      shaderLocation: at,
      offset: 12 * at,
      format: `float32x${count}`,
    }));
    meshes.forEach(({ vertices, indices, states, sides }, index) => {
      pass.setVertexBuffer(0, buffer(new Float32Array(vertices.flat()), GPUBufferUsage.VERTEX));
      pass.setIndexBuffer(buffer(new Uint32Array(indices), GPUBufferUsage.INDEX), "uint32");
      for (const side of sides) {
        pass.setPipeline(pipeline(`_${index}`, states, [{ arrayStride: 32, attributes }], side));
        pass.drawIndexed(indices.length);
      }
    });
    pass.end();
    device.queue.submit([encoder.finish()]);
    return canvas.toDataURL();
  });
}

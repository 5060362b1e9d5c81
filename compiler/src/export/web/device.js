// The device, and what the rest of the page shares.

const effect = JSON.parse(document.getElementById("effect").textContent);
const canvas = document.querySelector("canvas");
const report = (message) => (document.querySelector("[role=alert]").textContent = message);
addEventListener("error", ({ error, message }) => report(error?.message ?? message));
addEventListener("unhandledrejection", ({ reason }) => report(reason.message));

const adapter = await navigator.gpu?.requestAdapter();
if (!adapter) throw new Error("This page needs a browser with WebGPU.");
const device = await adapter.requestDevice({
  requiredFeatures: ["float32-filterable"].filter((feature) => adapter.features.has(feature)),
  requiredLimits: { maxTextureDimension2D: adapter.limits.maxTextureDimension2D },
});
device.addEventListener("uncapturederror", ({ error }) => report(error.message));
device.lost.then(({ message }) => report(`The graphics device was lost. ${message}`));
const context = canvas.getContext("webgpu");
const SHOWN = "rgba8unorm";
context.configure({ device, format: SHOWN, alphaMode: "premultiplied" });

const HALF = "rgba16float";
const STAGES = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
const USAGE = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
const blending = (dstFactor) => ({
  color: { srcFactor: "src-alpha", dstFactor },
  alpha: { srcFactor: "one", dstFactor },
});
// The canvas wants colours that are multiplied by alpha.
const WEIGH = blending("zero");
const makeTexture = (size, format, more) => device.createTexture({ size, format, usage: USAGE, ...more });
const numbered = (items, key) =>
  items.map((item, binding) => (key ? { binding, [key]: item } : { binding, visibility: STAGES, ...item }));

function makeBuffer(contents, usage) {
  const buffer = device.createBuffer({ size: contents.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, contents);
  return buffer;
}

// Passes set this flag when they cut a loop short.
const overrunFlag = makeBuffer(new Uint32Array(1), GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
const overrunReadback = makeBuffer(new Uint32Array(1), GPUBufferUsage.MAP_READ);

// Throws if a frame since the last call cut a loop short.
async function checkOverrun() {
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(overrunFlag, 0, overrunReadback, 0, 4);
  encoder.clearBuffer(overrunFlag);
  device.queue.submit([encoder.finish()]);
  await overrunReadback.mapAsync(GPUMapMode.READ);
  const [flag] = new Uint32Array(overrunReadback.getMappedRange());
  overrunReadback.unmap();
  if (flag) throw new Error(effect.loopLimitMessage);
}

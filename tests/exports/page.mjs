// Runs the script of an exported page with no browser and no GPU, for tests/suite/exports/page.rs.
//
// Arguments: the page's file, and a JSON file with the `query` of its address and the `frameCount` to wait for.
// It prints the page's alert, the number of draws, and the floats of the last write to a buffer.

import { readFileSync } from "node:fs";

const FRAME_MILLISECONDS = 1000 / 120;

const [page, request] = process.argv.slice(2).map((path) => readFileSync(path, "utf8"));
const [, data, script] = page.match(/json">(.*?)<\/script>.*?module">(.*)<\/script>/s);
const { query, frameCount } = JSON.parse(request);
const result = { alert: "", drawCount: 0, uniforms: [] };
let finishedFrameCount = 0;
let isFinished = false;

function printResult() {
  isFinished = true;
  process.stdout.write(JSON.stringify(result), () => process.exit());
}

/** Returns an object that has `members`, and for any other name a member that accepts every call. */
function createStub(members = {}) {
  const target = Object.assign(function stub() {}, members);
  return new Proxy(target, {
    get: (_target, name) => {
      if (name in target || name === "then") return target[name];
      return name === Symbol.toPrimitive ? () => 1 : createStub();
    },
    apply: () => createStub(),
    construct: () => createStub(),
  });
}

const renderPass = createStub({ draw: () => result.drawCount++, drawIndexed: () => result.drawCount++ });
const device = createStub({
  lost: new Promise(() => {}),
  limits: { maxTextureDimension2D: 8192, minUniformBufferOffsetAlignment: 256 },
  createBuffer: () => createStub({ getMappedRange: () => new ArrayBuffer(4) }),
  createCommandEncoder: () => createStub({ beginRenderPass: () => renderPass }),
  queue: createStub({
    writeBuffer: (_buffer, _offset, contents) => {
      result.uniforms = [...new Float32Array(contents.buffer)];
    },
  }),
});
const context = createStub({ getCurrentTexture: () => createStub({ width: canvas.width, height: canvas.height }) });
const canvas = createStub({ hidden: false, getContext: () => context });
const alert = {
  set textContent(text) {
    result.alert = text;
    if (text) printResult();
  },
};
const dataset = {
  set ready(_value) {
    if (++finishedFrameCount === frameCount) printResult();
  },
};

const globals = {
  document: createStub({
    getElementById: () => ({ textContent: data }),
    querySelector: (selector) => ({ "[role=alert]": alert, canvas })[selector] ?? createStub(),
    body: { dataset },
  }),
  navigator: { gpu: { requestAdapter: () => createStub({ requestDevice: () => device }) } },
  location: { search: query },
  requestAnimationFrame: (callback) => isFinished || setImmediate(callback, finishedFrameCount * FRAME_MILLISECONDS),
  createImageBitmap: () => ({ width: 1, height: 1 }),
  addEventListener: createStub(),
  Option: createStub(),
  GPUShaderStage: createStub(),
  GPUTextureUsage: createStub(),
  GPUBufferUsage: createStub(),
  GPUMapMode: createStub(),
};
// Assignment would fail for a global that Node.js defines itself, such as `navigator`.
for (const [name, value] of Object.entries(globals)) Object.defineProperty(globalThis, name, { value });
await import(`data:text/javascript,${encodeURIComponent(script)}`);

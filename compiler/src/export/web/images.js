// Pictures from outside: turned upright, weighed by alpha, and given mips.

const copyLayout = device.createBindGroupLayout({
  entries: numbered([{ texture: { sampleType: "unfilterable-float" } }]),
});
const copiers = new Map();

function copy(encoder, code, entryPoint, from, to, format = HALF, blend) {
  const key = entryPoint + code + format;
  if (!copiers.has(key)) {
    const module = device.createShaderModule({ code: effect.blit.modules[code] });
    const layout = device.createPipelineLayout({ bindGroupLayouts: [copyLayout] });
    copiers.set(
      key,
      device.createRenderPipeline({
        layout,
        vertex: { module, entryPoint: effect.blit.vertexEntryPoint },
        fragment: { module, entryPoint: effect.blit.fragmentEntryPoints[entryPoint], targets: [{ format, blend }] },
      }),
    );
  }
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view: to, loadOp: "clear", storeOp: "store" }] });
  pass.setPipeline(copiers.get(key));
  pass.setBindGroup(0, device.createBindGroup({ layout: copyLayout, entries: numbered([from], "resource") }));
  pass.draw(3);
  pass.end();
}

// By media: its texture as color, and as data.
const imagesOfMedia = new WeakMap();

function getImage(media, isData) {
  if (!imagesOfMedia.has(media)) imagesOfMedia.set(media, []);
  return (imagesOfMedia.get(media)[+isData] ??= createImage(media, isData));
}

function createImage(media, isData) {
  const { size } = media;
  const isRaw = media.source instanceof Float32Array;
  const raw = makeTexture(size, isRaw ? "rgba32float" : "rgba8unorm");
  const format = isRaw && device.features.has("float32-filterable") ? "rgba32float" : HALF;
  const texture = makeTexture(size, format, { mipLevelCount: 32 - Math.clz32(Math.max(...size)) });
  const level = (baseMipLevel) => texture.createView({ baseMipLevel, mipLevelCount: 1 });
  const transfer = isData || media.isLinear == effect.isLinear ? "none" : media.isLinear ? "to_srgb" : "to_linear";
  let version;
  // True if the texture has changed.
  const refresh = (encoder) => {
    if (version == media.version) return false;
    version = media.version;
    if (isRaw) device.queue.writeTexture({ texture: raw }, media.source, { bytesPerRow: 16 * size[0] }, size);
    else device.queue.copyExternalImageToTexture({ source: media.source }, { texture: raw }, size);
    copy(encoder, transfer, isData ? "importData" : "importColor", raw.createView(), level(0), format);
    for (let mip = 1; mip < texture.mipLevelCount; mip++) {
      copy(encoder, "none", "downsample", level(mip - 1), level(mip), format);
    }
    return true;
  };
  return { size, view: texture.createView(), refresh };
}

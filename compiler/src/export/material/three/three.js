const WRAPS = { clamp: THREE.ClampToEdgeWrapping, repeat: THREE.RepeatWrapping, mirror: THREE.MirroredRepeatWrapping };
const VECTORS = { 2: THREE.Vector2, 3: THREE.Vector3, 4: THREE.Vector4 };

// The pictures load with the module, so that the first frame has them. A server that imports it cannot load any.
const mediaOfSource = new WeakMap();
const blank = new THREE.DataTexture(new Uint8Array([128, 128, 128, 255]));
blank.needsUpdate = true;
const textures = {};
for (const [name, { file }] of Object.entries(pictures)) {
  textures[name] = globalThis.document && file ? await loadTexture(file) : blank;
}

// Draws the copies that its shaders read, and leaves the textures in its uniforms as they are.
class EffectMaterial extends THREE.ShaderMaterial {
  onBeforeRender(renderer, scene, camera, geometry, object, group) {
    const { uniforms } = this;
    // These are not enumerable, since `clone` cannot copy a render target's texture.
    const setHiddenUniform = (name, value) => {
      if (!(name in uniforms)) Object.defineProperty(uniforms, name, { value: {} });
      uniforms[name].value = value;
    };
    for (const [name, { sizeUniform }] of Object.entries(pictures)) {
      const texture = uniforms[name].value ?? blank;
      followTime(texture, uniforms.time.value);
      setHiddenUniform(sizeUniform, getSize(texture));
    }
    for (const copy of copies) {
      setHiddenUniform(copy.uniform, getCopier(renderer).getCopy(uniforms[copy.picture].value ?? blank, copy));
      this.uniformsNeedUpdate = true;
    }
    // The two passes of three.js would draw a mirrored mesh's sides in the wrong order.
    if (this.userData.drawsBackFirst) {
      setHiddenUniform("side_", -1);
      this.uniformsNeedUpdate = true;
      renderer.renderBufferDirect(camera, scene, geometry, this, object, group);
      setHiddenUniform("side_", 1);
      this.uniformsNeedUpdate = true;
    }
  }
}

// Keeps one renderer's copies up to date.
class Copier {
  // By source texture, then by entry of `copies`: a render target, and the version of the source that it holds.
  entries = new WeakMap();
  // Counts the host's calls of `render`. `lastFrame` is the renderer's own count, which includes the copies.
  hostFrame = 0;
  lastFrame = -1;
  camera = new THREE.Camera();
  quad = new THREE.Mesh(
    new THREE.PlaneGeometry(2, 2),
    new THREE.ShaderMaterial({
      vertexShader: "varying vec2 uv_; void main() { uv_ = uv; gl_Position = vec4(position, 1.0); }",
      fragmentShader: copyShader,
      uniforms: { source_: {}, transfer_: {}, flips_: {}, unpremultiplies_: {}, premultiplies_: {} },
      blending: THREE.NoBlending,
    }),
  );

  constructor(renderer) {
    this.renderer = renderer;
    this.quad.frustumCulled = false;
  }

  getCopy(texture, copy) {
    const { render } = this.renderer.info;
    if (render.frame != this.lastFrame) this.hostFrame++;
    const entry = this.getEntry(texture, copy);
    const { isRenderTargetTexture, isDepthTexture, isVideoTexture, isFramebufferTexture, isExternalTexture } = texture;
    const isLive =
      isRenderTargetTexture || isDepthTexture || isVideoTexture || isFramebufferTexture || isExternalTexture;
    const version = `${texture.version} ${texture.source.version} ${isLive && this.hostFrame}`;
    if (entry.version != version) {
      entry.version = version;
      entry.target.setSize(
        ...getSize(texture).map((side) => Math.min(side, this.renderer.capabilities.maxTextureSize)),
      );
      this.draw(texture, copy, entry.target);
    }
    this.lastFrame = render.frame;
    return entry.target.texture;
  }

  getEntry(texture, copy) {
    if (!this.entries.has(texture)) {
      const dispose = () => {
        this.entries.get(texture).forEach(({ target }) => target.dispose());
        this.entries.delete(texture);
        texture.removeEventListener("dispose", dispose);
      };
      texture.addEventListener("dispose", dispose);
      this.entries.set(texture, new Map());
    }
    const entries = this.entries.get(texture);
    if (!entries.has(copy)) {
      const isWide = texture.type == THREE.FloatType && this.renderer.extensions.has("OES_texture_float_linear");
      const target = new THREE.WebGLRenderTarget(1, 1, {
        type: isWide ? THREE.FloatType : THREE.HalfFloatType,
        wrapS: WRAPS[copy.wrap],
        wrapT: WRAPS[copy.wrap],
        magFilter: copy.nearest ? THREE.NearestFilter : THREE.LinearFilter,
        minFilter: copy.nearest ? THREE.NearestMipmapNearestFilter : THREE.LinearMipmapLinearFilter,
        generateMipmaps: true,
        depthBuffer: false,
      });
      entries.set(copy, { target });
    }
    return entries.get(copy);
  }

  draw(texture, { isData }, target) {
    const { renderer, quad } = this;
    const { isLinear, isHardwareDecoded, isPremultiplied } = describeTexels(texture);
    const { uniforms } = quad.material;
    const transfer = isData ? +isHardwareDecoded : isLinear - isLinearGraph;
    const keepsAlpha = isData || (isPremultiplied && transfer == 0);
    uniforms.source_.value = texture;
    uniforms.transfer_.value = transfer;
    uniforms.flips_.value = mediaOfSource.has(texture.source);
    uniforms.unpremultiplies_.value = isPremultiplied && !keepsAlpha;
    uniforms.premultiplies_.value = !keepsAlpha;

    // This runs inside the host's `render`, whose state has to survive it.
    const hostTarget = [renderer.getRenderTarget(), renderer.getActiveCubeFace(), renderer.getActiveMipmapLevel()];
    const hostViewport = renderer.getCurrentViewport(new THREE.Vector4());
    const hostFlags = [renderer.xr.enabled, renderer.info.autoReset];
    renderer.xr.enabled = renderer.info.autoReset = false;
    renderer.setRenderTarget(target);
    renderer.render(quad, this.camera);
    [renderer.xr.enabled, renderer.info.autoReset] = hostFlags;
    renderer.setRenderTarget(...hostTarget);
    renderer.state.viewport(hostViewport);
  }
}

// A renderer gets new `properties` when its context is restored, and has then lost the copies.
const copiers = new WeakMap();
function getCopier(renderer) {
  if (!copiers.has(renderer.properties)) copiers.set(renderer.properties, new Copier(renderer));
  return copiers.get(renderer.properties);
}

// What a shader reads from `texture`. Render targets and floats hold linear light, and untagged bytes are sRGB.
function describeTexels(texture) {
  const { colorSpace, isRenderTargetTexture } = texture;
  const media = mediaOfSource.get(texture.source);
  if (media) return { isLinear: media.isLinear, isHardwareDecoded: false, isPremultiplied: false };
  const isFloat = [THREE.FloatType, THREE.HalfFloatType].includes(texture.type);
  const isSrgb = THREE.ColorManagement.getTransfer(colorSpace) == THREE.SRGBTransfer;
  const isHardwareDecoded = isSrgb && texture.type == THREE.UnsignedByteType && !texture.isVideoTexture;
  const isTaggedLinear = !isSrgb && colorSpace != THREE.NoColorSpace;
  return {
    isLinear: Boolean(isHardwareDecoded || isTaggedLinear || isFloat || isRenderTargetTexture),
    isHardwareDecoded,
    isPremultiplied: Boolean(texture.premultiplyAlpha || isRenderTargetTexture),
  };
}

function getSize({ image }) {
  const width = image?.videoWidth || image?.displayWidth || image?.width;
  const height = image?.videoHeight || image?.displayHeight || image?.height;
  return [width || 1, height || 1];
}

/** The material of the flat picture or, in a scene, of the mesh with that index. */
export function createMaterial(values = {}, index = 0) {
  return material(parts[index], createUniforms(values));
}

/** The whole effect. */
export function createScene(values = {}) {
  const uniforms = createUniforms(values);
  const scene = new THREE.Scene();
  parts.forEach((part, index) => {
    const mesh = new THREE.Mesh(geometry(part.shape), material(part, uniforms));
    // The vertex stage moves the geometry, so its bounds say nothing.
    mesh.frustumCulled = false;
    // three.js draws opaque things first, so one list has to hold them all to keep the graph's order.
    mesh.material.transparent = true;
    mesh.renderOrder = part.shape ? index : -1;
    scene.add(mesh);
  });
  if (!view) return { scene, uniforms, camera: new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1) };
  const [width, height] = uniforms.resolution.value;
  const camera = new THREE.PerspectiveCamera(view.fov, width / height, view.near, view.far);
  camera.position.fromArray(view.eye);
  camera.up.fromArray(view.up);
  camera.lookAt(new THREE.Vector3(...view.ahead).add(camera.position));
  return { scene, uniforms, camera };
}

function createUniforms(values) {
  const uniforms = {};
  for (const [name, value] of Object.entries({ ...defaults, ...textures, ...values })) {
    if (Object.hasOwn(pictures, name)) uniforms[name] = { value };
    else if (!Object.hasOwn(defaults, name)) throw new Error(`The effect has no uniform "${name}".`);
    else uniforms[name] = { value: Array.isArray(value) ? new VECTORS[defaults[name].length](...value) : value };
  }
  return uniforms;
}

function material({ vertexShader, fragmentShader, states }, uniforms) {
  return new EffectMaterial({
    vertexShader,
    fragmentShader,
    uniforms,
    side: states.twoSided ? THREE.DoubleSide : THREE.FrontSide,
    forceSinglePass: true,
    transparent: states.blends,
    depthFunc: states.depthTest ? THREE.LessDepth : THREE.AlwaysDepth,
    depthWrite: states.depthWrite,
    userData: { drawsBackFirst: Boolean(states.drawsBackFirst) },
  });
}

function geometry(shape) {
  if (!shape) return new THREE.PlaneGeometry(2, 2);
  if (shape.plane) return new THREE.PlaneGeometry(1, 1, ...shape.plane).rotateX(-Math.PI / 2);
  const vertices = new THREE.InterleavedBuffer(new Float32Array(decodeBase64(shape.vertices).buffer), 8);
  return new THREE.BufferGeometry()
    .setIndex(new THREE.BufferAttribute(new Uint32Array(decodeBase64(shape.indices).buffer), 1))
    .setAttribute("position", new THREE.InterleavedBufferAttribute(vertices, 3, 0))
    .setAttribute("normal", new THREE.InterleavedBufferAttribute(vertices, 3, 3))
    .setAttribute("uv", new THREE.InterleavedBufferAttribute(vertices, 2, 6));
}

async function loadTexture(file) {
  const media = await loadMedia(file);
  await media.seek(defaults.time);
  const texture =
    media.source instanceof Float32Array
      ? new THREE.DataTexture(media.source, ...media.size, THREE.RGBAFormat, THREE.FloatType)
      : new THREE.Texture(media.source);
  // three.js takes the size of a plain texture from these.
  if (file.kind == "video") [media.source.width, media.source.height] = media.size;
  mediaOfSource.set(texture.source, media);
  return Object.assign(texture, {
    flipY: false,
    generateMipmaps: false,
    minFilter: THREE.NearestFilter,
    needsUpdate: true,
  });
}

// Brings one of the module's own animations or videos to `time`.
function followTime(texture, time) {
  const media = mediaOfSource.get(texture.source);
  media?.followTime(time);
  if (!media || media.version == (texture.userData.mediaVersion ?? 0)) return;
  texture.userData.mediaVersion = media.version;
  Object.assign(texture, { image: media.source, needsUpdate: true });
}

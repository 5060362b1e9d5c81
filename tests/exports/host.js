// Draws an exported module the ways that a three.js application does. Each case should show the level 128.

import * as THREE from "three";
import { EffectComposer } from "/three/examples/jsm/postprocessing/EffectComposer.js";
import { OutputPass } from "/three/examples/jsm/postprocessing/OutputPass.js";
import { RenderPass } from "/three/examples/jsm/postprocessing/RenderPass.js";
import { ShaderPass } from "/three/examples/jsm/postprocessing/ShaderPass.js";

const SIZE = 16;
const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);
const renderer = new THREE.WebGLRenderer();
renderer.setSize(SIZE, SIZE);

function createScene(material) {
  return new THREE.Scene().add(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material));
}

function createSolidScene(level) {
  return createScene(new THREE.MeshBasicMaterial({ color: `rgb(${level}, ${level}, ${level})` }));
}

function createTexture(colorSpace, level = 128) {
  const texture = new THREE.DataTexture(new Uint8Array([level, level, level, 255]));
  return Object.assign(texture, { colorSpace, needsUpdate: true });
}

function readLevel() {
  const gl = renderer.getContext();
  const pixel = new Uint8Array(4);
  gl.readPixels(SIZE / 2, SIZE / 2, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return pixel[0];
}

function drawLevel(material) {
  renderer.render(createScene(material), camera);
  return readLevel();
}

function drawToTarget(scene, target) {
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  renderer.setRenderTarget(null);
  return target.texture;
}

function compose(...passes) {
  const composer = new EffectComposer(renderer);
  for (const pass of passes) composer.addPass(pass);
  composer.render();
  return readLevel();
}

async function createVideoTexture() {
  const video = Object.assign(document.createElement("video"), { src: "/cases/gray.webm", muted: true, loop: true });
  const texture = Object.assign(new THREE.VideoTexture(video), { colorSpace: THREE.SRGBColorSpace });
  await video.play();
  await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
  return texture;
}

/** The level that each case shows, for a module that passes its parameter `image` through. */
export async function drawCases(url) {
  const { createMaterial } = await import(url);
  const createEffect = (image) => createMaterial({ image, resolution: [SIZE, SIZE] });
  const createTarget = (options) => new THREE.WebGLRenderTarget(SIZE, SIZE, options);
  const levels = {};

  const drawn = createTexture(THREE.SRGBColorSpace);
  drawLevel(new THREE.MeshBasicMaterial({ map: drawn }));
  levels.drawnTexture = drawLevel(createEffect(drawn));

  const shared = createTexture(THREE.SRGBColorSpace);
  const settings = JSON.stringify(shared);
  levels.sharedTexture = drawLevel(createEffect(shared));
  levels.hostMaterial = drawLevel(new THREE.MeshBasicMaterial({ map: shared }));
  if (JSON.stringify(shared) !== settings) throw new Error("The material changed the host's texture.");

  levels.untaggedTexture = drawLevel(createEffect(createTexture(THREE.NoColorSpace)));
  levels.linearTexture = drawLevel(createEffect(createTexture(THREE.LinearSRGBColorSpace, 55)));
  levels.videoTexture = drawLevel(createEffect(await createVideoTexture()));
  levels.clonedMaterial = drawLevel(createEffect(shared).clone());

  const changing = createTexture(THREE.SRGBColorSpace, 0);
  const effect = createEffect(changing);
  drawLevel(effect);
  changing.image.data.fill(128, 0, 3);
  changing.needsUpdate = true;
  levels.updatedTexture = drawLevel(effect);
  effect.uniforms.image.value = createTexture(THREE.NoColorSpace);
  levels.replacedTexture = drawLevel(effect);

  const targets = {
    byteTarget: {},
    srgbTarget: { colorSpace: THREE.SRGBColorSpace },
    halfTarget: { type: THREE.HalfFloatType, samples: 4 },
  };
  for (const [name, options] of Object.entries(targets)) {
    const target = createTarget(options);
    const reader = createEffect(drawToTarget(createSolidScene(0), target));
    drawLevel(reader);
    drawToTarget(createSolidScene(128), target);
    levels[`${name}Input`] = drawLevel(reader);
    const map = drawToTarget(createScene(createEffect(createTexture(THREE.NoColorSpace))), createTarget(options));
    levels[`${name}Output`] = drawLevel(new THREE.MeshBasicMaterial({ map }));
  }

  levels.beforeOutputPass = compose(new RenderPass(createScene(createEffect(shared)), camera), new OutputPass());
  const createPasses = () => [new RenderPass(createSolidScene(128), camera), new ShaderPass(createEffect(), "image")];
  levels.shaderPass = compose(...createPasses(), new OutputPass());
  levels.lastShaderPass = compose(...createPasses());
  return levels;
}

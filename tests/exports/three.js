// Draws an exported module with real three.js.

import * as THREE from "three";

const renderers = new Map();

export async function draw({ url, size, time, antialias }) {
  const { scene, camera } = (await import(url)).createScene({ time, resolution: size });
  if (!renderers.has(antialias)) renderers.set(antialias, new THREE.WebGLRenderer({ alpha: true, antialias }));
  const renderer = renderers.get(antialias);
  let problem;
  renderer.debug.onShaderError = (gl, program, ...stages) => {
    problem = gl.getProgramInfoLog(program) + stages.map((stage) => gl.getShaderInfoLog(stage)).join("");
  };
  renderer.setSize(...size);
  renderer.render(scene, camera);
  if (problem) throw new Error(problem);
  return renderer.domElement.toDataURL();
}

export async function staging({ url, size }) {
  const { scene, camera } = (await import(url)).createScene({ resolution: size });
  camera.coordinateSystem = THREE.WebGPUCoordinateSystem;
  camera.updateProjectionMatrix();
  camera.updateMatrixWorld();
  const describe = ({ geometry }) => {
    const { position, normal, uv } = geometry.attributes;
    const vertex = (_, at) =>
      [position, normal, uv].flatMap((it) => Array.from({ length: it.itemSize }, (_, k) => it.getComponent(at, k)));
    const plane = geometry.parameters && [geometry.parameters.widthSegments, geometry.parameters.heightSegments];
    return { plane, vertices: Array.from({ length: position.count }, vertex), indices: [...geometry.index.array] };
  };
  return {
    viewProjection: camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse).elements,
    camera: { eye: [...camera.position], turn: [...camera.quaternion], lens: [camera.fov, camera.near, camera.far] },
    meshes: scene.children.slice(0, -1).map(describe),
  };
}

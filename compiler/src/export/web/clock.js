// Runs the page. `?time=12&size=640x360` shows one still frame, and `data-ready` on the body says that it is drawn.

const STEP = 1 / 60;
const query = new URLSearchParams(location.search);
const size = query.get("size")?.split("x").map(Number) ?? effect.size;
const loadPageMedia = (file) => loadMedia(file, device.limits.maxTextureDimension2D);
const files = await Promise.all(effect.files.map(loadPageMedia));
const blank = new Media([1, 1], new Float32Array([0.5, 0.5, 0.5, 1]));
const button = document.querySelector("button");
let pointer = [0.5, 0.5, 0];
let isPlaying = !query.has("time");
let isStale = true;
let time = +(query.get("time") ?? effect.time);
let frameIndex = Math.max(Math.round(time * 60), 0);
let player;

const geometries = effect.geometries.map(({ vertices, indices }) => ({
  vertices: decodeBase64(vertices),
  indices: decodeBase64(indices),
}));
const host = {
  device,
  output: { format: SHOWN, blend: WEIGH },
  loopLimitFlag: overrunFlag,
  resize: (encoder, source, target) =>
    copy(encoder, "none", "resize", source.createView(), target.createView(), target.format),
  present: (encoder, source, target, transfer) =>
    copy(encoder, transfer, "present", source.createView(), target.createView(), SHOWN, WEIGH),
};

const listMedia = () => [...files, ...chosenImages.values()];
const sumVersions = () => listMedia().reduce((sum, { version }) => sum + version, 0);

function draw(time, deltaTime, frameIndex) {
  const images = player.variant.images.map(({ param, file, isData }) => {
    const media = chosenImages.get(param) ?? files[file] ?? blank;
    media.followTime(time);
    return getImage(media, isData);
  });
  const output = context.getCurrentTexture();
  const transfer = effect.isLinear ? "to_srgb" : "none";
  player.drawFrame({ time, deltaTime, frameIndex, pointer, parameters: numbers, images, output, transfer });
}

// Takes the plan that the controls ask for. Feedback starts from zeros, and runs up to the time of a still frame.
function choosePlan() {
  const isSelected = ([name, value]) => settings.get(name) == value;
  const variant = effect.variants.find((candidate) => Object.entries(candidate.settings).every(isSelected));
  report(variant ? "" : "The graph does not compile with these settings.");
  if (!variant || variant == player?.variant) return;
  player?.executor.destroyTextures();
  player = new Player(host, variant, programs[effect.variants.indexOf(variant)], geometries);
  if (player.hasFeedback && !query.has("time")) time = 0;
}

// Draws what is due after `elapsed` seconds. Feedback takes whole steps, so that it is as fast on every screen.
function advance(elapsed) {
  time += elapsed;
  // Frames are counted, as in the engine. A paused frame keeps its index when it is drawn again.
  if (elapsed > 0) frameIndex++;
  if (!player.hasFeedback) return draw(time, elapsed || STEP, frameIndex);
  while (player.frameCount <= Math.round(time / STEP)) draw(player.frameCount * STEP, STEP, player.frameCount);
}

function setPlaying(plays) {
  isPlaying = plays;
  button.textContent = plays ? "Pause" : "Play";
}

[canvas.width, canvas.height] = size;
document.title = document.querySelector("h1").textContent = effect.name;
document.querySelector("aside p").textContent = effect.help ?? "";
for (const control of effect.controls) {
  addControl(control, () => {
    choosePlan();
    // A still frame of feedback depends on all those before it.
    if (player.hasFeedback && !isPlaying && query.has("time")) player.resetFeedback();
    isStale = true;
  });
}
button.onclick = () => setPlaying(!isPlaying);
canvas.onpointerdown =
  canvas.onpointermove =
  canvas.onpointerup =
    ({ offsetX, offsetY, buttons }) => {
      pointer = [offsetX / canvas.clientWidth, 1 - offsetY / canvas.clientHeight, buttons & 1];
    };
choosePlan();
await Promise.all(listMedia().map((media) => media.seek(time)));
setPlaying(isPlaying);

// A slow device plays slowly, since waiting for each frame keeps the controls alive.
const LONGEST_STEP = 0.1;
for (let before, drawnVersion; ; ) {
  const now = await new Promise(requestAnimationFrame);
  const elapsed = isPlaying ? Math.min((now - (before ?? now)) / 1000, LONGEST_STEP) : 0;
  // A video reaches the frame of a pause a moment later.
  const isDue = isPlaying || isStale || drawnVersion != sumVersions();
  [before, isStale] = [now, false];
  if (!isDue) continue;
  try {
    advance(elapsed);
    drawnVersion = sumVersions();
    await (player.hasLoopLimit ? checkOverrun() : device.queue.onSubmittedWorkDone());
    if (canvas.hidden) report("");
    canvas.hidden = false;
    document.body.dataset.ready = "";
  } catch (error) {
    // The frame is wrong. Another time or setting may give a right one.
    canvas.hidden = true;
    player?.planner.invalidateCache();
    report(error.message);
    setPlaying(false);
  }
}

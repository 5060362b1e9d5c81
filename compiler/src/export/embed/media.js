// Loads the images, animations and videos that an export embeds. media.rs writes them.

/**
 * @typedef {object} MediaFile
 * @property {"image" | "rgba16" | "rgba32float" | "animation" | "video"} kind
 * @property {string} [data] The file, or the RGBA samples of `rgba16` and `rgba32float`, in Base64.
 * @property {string} [mediaType] The media type of `data`.
 * @property {Blob} [blob] The file, in place of `data`.
 * @property {boolean} [appliesProfile] Whether to convert from the file's color profile.
 * @property {[number, number]} [size] The size of `rgba16` and `rgba32float`.
 * @property {{ endTime: number, data: string }[]} [frames] Each frame's end in seconds, and its file.
 */

/** @param {string} text */
function decodeBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

/**
 * @param {number} time
 * @param {number} duration
 */
function wrapTime(time, duration) {
  return time - duration * Math.floor(time / duration);
}

/** An image with straight alpha, top row first. */
class Media {
  /** Changes whenever the pixels of `source` do. */
  version = 0;

  /**
   * @param {[number, number]} size
   * @param {ImageBitmap | HTMLVideoElement | Float32Array} source
   * @param {boolean} isLinear Whether it holds linear light, and not sRGB.
   */
  constructor(size, source, isLinear = false) {
    this.size = size;
    this.source = source;
    this.isLinear = isLinear;
  }

  /**
   * Moves `source` toward the frame of `_time`, without waiting for it.
   * @param {number} _time
   */
  followTime(_time) {}

  /**
   * Resolves once `source` holds the frame of `time`.
   * @param {number} time
   */
  async seek(time) {
    this.followTime(time);
  }
}

class AnimationMedia extends Media {
  /** @param {{ endTime: number, bitmap: ImageBitmap }[]} frames */
  constructor(frames) {
    super([frames[0].bitmap.width, frames[0].bitmap.height], frames[0].bitmap);
    this.frames = frames;
  }

  /** @param {number} time */
  followTime(time) {
    // A time that is a rounding error below a frame's start belongs to that frame.
    const loopTime = wrapTime(time + 1e-6, this.frames[this.frames.length - 1].endTime);
    const { bitmap } = this.frames.find(({ endTime }) => loopTime < endTime) ?? this.frames[0];
    if (bitmap !== this.source) this.version++;
    this.source = bitmap;
  }
}

/** A seek takes too long for each frame, so the video plays while the clock runs, and seeks when it drifts or stops. */
class VideoMedia extends Media {
  static MAX_DRIFT_SECONDS = 0.25;
  static PAUSE_TIMEOUT_MS = 250;
  time = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  pauseTimer;

  /** @param {HTMLVideoElement} video */
  constructor(video) {
    super([video.videoWidth, video.videoHeight], video);
    this.video = video;
    const countFrame = () => {
      this.version++;
      video.requestVideoFrameCallback(countFrame);
    };
    countFrame();
  }

  /** @param {number} time */
  followTime(time) {
    if (time === this.time) return;
    const { video } = this;
    this.time = time;
    const distance = Math.abs(wrapTime(time, video.duration) - video.currentTime);
    const drift = Math.min(distance, video.duration - distance);
    if (drift > VideoMedia.MAX_DRIFT_SECONDS && !video.seeking) video.currentTime = wrapTime(time, video.duration);
    // A pause rejects a pending `play`, and a browser that forbids it still seeks.
    if (video.paused) video.play().catch(() => {});
    clearTimeout(this.pauseTimer);
    this.pauseTimer = setTimeout(() => this.seek(time), VideoMedia.PAUSE_TIMEOUT_MS);
  }

  /** @param {number} time */
  async seek(time) {
    const { video } = this;
    this.time = time;
    video.pause();
    // Containers round the start of a frame to a millisecond.
    video.currentTime = wrapTime(time + 1e-3, video.duration);
    await new Promise((resolve) => video.addEventListener("seeked", resolve, { once: true }));
    this.version++;
  }
}

/**
 * @param {Blob} blob
 * @param {number} maxDimension
 * @param {boolean} appliesProfile
 */
async function loadBitmap(blob, maxDimension, appliesProfile = false) {
  const colorSpaceConversion = appliesProfile ? "default" : "none";
  const bitmap = await createImageBitmap(blob, { premultiplyAlpha: "none", colorSpaceConversion });
  const scale = maxDimension / Math.max(bitmap.width, bitmap.height);
  if (scale >= 1) return bitmap;
  const [resizeWidth, resizeHeight] = [bitmap.width, bitmap.height].map((dimension) => Math.max(dimension * scale, 1));
  return createImageBitmap(bitmap, { resizeWidth, resizeHeight, resizeQuality: "high", premultiplyAlpha: "none" });
}

/** @param {Blob} blob */
async function loadVideo(blob) {
  const video = Object.assign(document.createElement("video"), { loop: true, muted: true, playsInline: true });
  await new Promise((resolve, reject) => {
    video.onloadeddata = resolve;
    video.onerror = () => reject(new Error("This browser cannot play that video."));
    video.preload = "auto";
    video.src = URL.createObjectURL(blob);
  });
  return video;
}

/**
 * @param {MediaFile} file
 * @param {number} maxDimension The greatest width or height of a bitmap.
 * @returns {Promise<Media>}
 */
// biome-ignore lint/correctness/noUnusedVariables: the scripts that follow this one call it.
async function loadMedia(file, maxDimension = Infinity) {
  const { kind, data = "", mediaType, blob, appliesProfile, size = [1, 1], frames = [] } = file;
  const bytes = decodeBase64(data);
  switch (kind) {
    case "rgba32float":
      return new Media(size, new Float32Array(bytes.buffer), true);
    case "rgba16":
      return new Media(
        size,
        new Float32Array(new Uint16Array(bytes.buffer)).map((sample) => sample / 65535),
      );
    case "video":
      return new VideoMedia(await loadVideo(blob ?? new Blob([bytes], { type: mediaType })));
    case "animation": {
      const loading = frames.map(async ({ endTime, data }) => ({
        endTime,
        bitmap: await loadBitmap(new Blob([decodeBase64(data)]), maxDimension),
      }));
      return new AnimationMedia(await Promise.all(loading));
    }
    case "image": {
      const bitmap = await loadBitmap(blob ?? new Blob([bytes]), maxDimension, appliesProfile);
      return new Media([bitmap.width, bitmap.height], bitmap);
    }
  }
}

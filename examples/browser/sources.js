// Gets pixels and samples from the user's files and camera.
import { pixelsOf } from './canvas.js';
import { messageOf } from './format.js';
import { decodeSound } from './sound.js';

/**
 * @typedef {{ name: string, image: ImageData, changes?: string[] }} Picture
 * @typedef {{ name: string, channels: Float32Array[], rate: number, notice?: string }} Sound
 */

/** @param {File} file */
async function decodePicture(file) {
  // Unlike createImageBitmap, an image element also reads SVG.
  const image = new Image();
  image.src = URL.createObjectURL(file);
  try {
    await image.decode();
    return { name: file.name, ...pixelsOf(image, image) };
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/**
 * Goes by the content, since a file's name and type may be wrong.
 * @param {File} file
 * @returns {Promise<Picture | Sound>}
 */
export async function decodeFile(file) {
  try {
    return await decodePicture(file).catch(() => decodeSound(file));
  } catch (cause) {
    throw new Error(`${file.name} is not an image or a sound that this browser can read.`, {
      cause,
    });
  }
}

/**
 * Yields the camera's frames until the signal aborts or the camera goes away.
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Picture>}
 */
export async function* cameraFrames(signal) {
  if (!navigator.mediaDevices) throw new Error('The camera needs HTTPS or localhost.');
  const stream = await navigator.mediaDevices.getUserMedia({ video: true }).catch((cause) => {
    throw new Error(`The camera did not start: ${messageOf(cause)}`, { cause });
  });
  try {
    const video = document.createElement('video');
    Object.assign(video, { srcObject: stream, muted: true, playsInline: true });
    await video.play();
    while (stream.active && !signal.aborted) {
      const size = { width: video.videoWidth, height: video.videoHeight };
      yield { name: 'Camera', ...pixelsOf(video, size) };
      await new Promise(requestAnimationFrame);
    }
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}

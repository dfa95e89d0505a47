// Moves pixels to and from canvases.
import { sizeOf } from './format.js';

const LONGEST_SIDE = 1280;
const scratch = document.createElement('canvas');

/**
 * Resizes and clears a canvas.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function blank(canvas, width, height) {
  Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d', { willReadFrequently: canvas === scratch });
  if (!context) throw new Error('This browser has no 2D canvas.');
  return context;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageData} image
 */
export function paint(canvas, image) {
  const context = blank(canvas, image.width, image.height);
  context.putImageData(image, 0, 0);
  return context;
}

/** @param {ImageData} image */
function isOpaque({ data }) {
  for (let i = 3; i < data.length; i += 4) if (data[i] < 255) return false;
  return true;
}

/**
 * The opaque pixels of a picture or a video frame, shrunk if there are more than a page can show.
 * `changes` says what was done to it.
 * @param {CanvasImageSource} source
 * @param {{ width: number, height: number }} size
 */
export function pixelsOf(source, size) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(size.width, size.height));
  const width = Math.max(1, Math.round(size.width * scale));
  const height = Math.max(1, Math.round(size.height * scale));
  const changes = scale < 1 ? [`shrunk from ${sizeOf(size)}`] : [];

  const context = blank(scratch, width, height);
  context.drawImage(source, 0, 0, width, height);
  const image = context.getImageData(0, 0, width, height);
  if (isOpaque(image)) return { image, changes };

  Object.assign(context, { globalCompositeOperation: 'destination-over', fillStyle: 'white' });
  context.fillRect(0, 0, width, height);
  return {
    image: context.getImageData(0, 0, width, height),
    changes: [...changes, 'put on white'],
  };
}

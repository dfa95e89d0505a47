// Moves pixels to and from canvases.
import { sizeOf } from './format.js';

const LONGEST_SIDE = 1280;
const SHORTEST_RINGED_SIDE = 320;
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

/**
 * Paints a picture with a ring around each point. A small one is enlarged, to leave room for them.
 * @param {HTMLCanvasElement} canvas
 * @param {ImageData} image
 * @param {number[][]} points
 */
export function paintRinged(canvas, image, points) {
  const side = Math.max(image.width, image.height);
  const scale = Math.ceil(SHORTEST_RINGED_SIDE / side);
  const context = blank(canvas, scale * image.width, scale * image.height);
  context.scale(scale, scale);
  context.imageSmoothingEnabled = false;
  context.drawImage(paint(scratch, image).canvas, 0, 0);

  const radius = Math.max(1, side / 80);
  context.strokeStyle = '#5eead4';
  context.lineWidth = radius / 4;
  for (const [x, y] of points) {
    context.beginPath();
    context.arc(x + 0.5, y + 0.5, radius, 0, 2 * Math.PI);
    context.stroke();
  }
}

/**
 * Smoothing suits a canvas that the page shrinks, but smears one that it enlarges.
 * @param {HTMLCanvasElement} canvas
 */
export function chooseScaling(canvas) {
  const { width, height, clientWidth, clientHeight } = canvas;
  canvas.classList.toggle('enlarged', width < clientWidth && height < clientHeight);
}

/**
 * The pixels of a picture or a video frame, shrunk if there are more than a page can show.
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
  return { image: context.getImageData(0, 0, width, height), changes };
}

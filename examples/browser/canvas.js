// Moves pixels to and from canvases.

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

/**
 * The opaque pixels of a picture or a video frame, shrunk if there are more than a page can show.
 * @param {CanvasImageSource} source
 * @param {number} sourceWidth
 * @param {number} sourceHeight
 */
export function pixelsOf(source, sourceWidth, sourceHeight) {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(sourceWidth, sourceHeight));
  const width = Math.max(1, Math.round(sourceWidth * scale));
  const height = Math.max(1, Math.round(sourceHeight * scale));
  const context = blank(scratch, width, height);
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.drawImage(source, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

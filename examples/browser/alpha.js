// A maximum or a minimum takes each channel by itself, so it would give a faint pixel's colour to
// a solid one. Scaled by its alpha, a colour counts for as much as shows of it.
// The page shows the text of the two conversions.

/** @typedef {{ data: Uint8Array | Uint8ClampedArray }} Rgba */

/** @param {Rgba} image */
export function isOpaque({ data }) {
  for (let i = 3; i < data.length; i += 4) if (data[i] < 255) return false;
  return true;
}

/**
 * In place.
 * @template {Rgba} T
 * @param {T} image
 */
export function premultiply(image) {
  const { data } = image;
  for (let i = 0; i < data.length; i += 4) {
    for (let c = i; c < i + 3; c++) data[c] = Math.round((data[c] * data[i + 3]) / 255);
  }
  return image;
}

/**
 * In place.
 * @template {Rgba} T
 * @param {T} image
 */
export function unpremultiply(image) {
  const { data } = image;
  for (let i = 0; i < data.length; i += 4) {
    for (let c = i; c < i + 3; c++) data[c] = Math.round((data[c] * 255) / (data[i + 3] || 1));
  }
  return image;
}

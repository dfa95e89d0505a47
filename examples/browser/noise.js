// Spoils a picture for the median to mend. The page shows the text of the function.

/**
 * Turns a share of the pixels black or white, in place, and the same ones each time.
 * @template {import('./alpha.js').Rgba} T
 * @param {T} image
 * @param {number} share
 */
export function addNoise(image, share) {
  const { data } = image;
  for (let i = 0, seed = 7; i < data.length; i += 4) {
    seed = (seed * 48271) % 2147483647;
    if (seed < share * 2147483647) data.fill(seed % 2 ? 255 : 0, i, i + 3);
  }
  return image;
}

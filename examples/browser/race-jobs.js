// What the race times: jobs with poolpack and as a plain loop, and one for threads. All reuse their
// output, as code that runs on every frame would.
/** @import { Poolpack } from 'poolpack' */

/**
 * @typedef {object} Job
 * @property {string} title
 * @property {() => ArrayLike<number>} plain
 * @property {(pp: Poolpack) => () => ArrayLike<number>} poolpack Prepares a module's call.
 */

/** @returns {Job} */
function imageJob() {
  const [width, height] = [640, 480];
  const data = new Uint8Array(width * height * 4).map(() => 256 * Math.random());
  const columns = new Uint8Array(width * 4);
  const pooled = new Uint8Array((height - 2) * (width - 2) * 4);
  return {
    title: 'Max-pool 3×3, 640×480 RGBA',
    poolpack(pp) {
      const out = { data: new Uint8Array(pooled.length), shape: [height - 2, width - 2, 4] };
      return () => pp.maxPool({ data, width, height }, { window: [3, 3], strides: 1, out }).data;
    },
    plain() {
      // Down and then across takes fewer comparisons than visiting each window.
      const row = width * 4;
      for (let y = 0, next = 0; y < height - 2; y++) {
        for (let x = 0, i = y * row; x < row; x++, i++) {
          columns[x] = Math.max(data[i], data[i + row], data[i + 2 * row]);
        }
        for (let x = 0; x < row - 8; x++) {
          pooled[next++] = Math.max(columns[x], columns[x + 4], columns[x + 8]);
        }
      }
      return pooled;
    },
  };
}

/** @returns {Job} */
function featureJob() {
  const [side, channels] = [112, 64];
  const data = new Float32Array(side * side * channels).map(Math.random);
  const tensor = { data, shape: [side, side, channels] };
  const pooled = new Float32Array(data.length / 4);
  return {
    title: 'Max-pool 2×2, 112×112×64 floats',
    poolpack(pp) {
      const out = { data: new Float32Array(pooled.length), shape: [side / 2, side / 2, channels] };
      return () => pp.maxPool(tensor, { window: [2, 2], strides: 2, layout: 'nhwc', out }).data;
    },
    plain() {
      const row = side * channels;
      for (let top = 0, next = 0; top < data.length; top += 2 * row) {
        for (let left = top; left < top + row; left += 2 * channels) {
          for (let i = left, j = left + channels; i < left + channels; i++, j++) {
            pooled[next++] = Math.max(data[i], data[j], data[i + row], data[j + row]);
          }
        }
      }
      return pooled;
    },
  };
}

/** @returns {Job} */
function logitsJob() {
  const logits = new Float32Array(150_000).map(Math.random);
  return {
    title: 'Argmax, 150,000 logits',
    poolpack: (pp) => () => [pp.argMax(logits)],
    plain() {
      let index = 0;
      for (let i = 1, best = logits[0]; i < logits.length; i++) {
        if (logits[i] > best) {
          best = logits[i];
          index = i;
        }
      }
      return [index];
    },
  };
}

export const jobs = [imageJob(), featureJob(), logitsJob()];

/** Long enough to share, and on resident tensors, which every thread can reach. */
export function sharedJob() {
  const [width, height] = [1280, 720];
  const pixels = new Uint8Array(width * height * 4).map(() => 256 * Math.random());
  return {
    title: 'Median 5×5, 1280×720 RGBA, resident',
    /** @type {Job['poolpack']} */
    poolpack(pp) {
      const image = pp.alloc('uint8', [height, width, 4]);
      const out = pp.alloc('uint8', image.shape);
      image.data.set(pixels);
      return () =>
        pp.medianPool(image, {
          window: [5, 5],
          padding: 'same',
          border: 'edge',
          layout: 'nhwc',
          out,
        }).data;
    },
  };
}

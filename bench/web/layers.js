// Seeded draws of the layers that networks and image pipelines hold. Some peer can do each.
/** @import { Random } from '../../tests/js/support/random.mjs' */
/** @import { Job } from '../types.js' */
import { createRandom } from '../../tests/js/support/random.mjs';
import { pooledShape, product } from './geometry.js';

/** @typedef {{ operator: string, dtype: string, shape: number[], options: object }} Layer */

const WIDTHS = [4, 7, 8, 10, 13, 14, 16, 19, 20, 26, 28, 32, 40, 52, 56, 64, 80, 112, 160, 224];
const CHANNELS = [8, 12, 16, 17, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048];
const LENGTHS = [2, 3, 4, 5, 8, 10, 19, 21, 32, 49, 64, 80, 128, 197, 512, 1000, 4096, 32000];

/** A smaller layer would time the peers' overheads, and a larger one only take longer. */
const [LEAST_ELEMENTS, MOST_ELEMENTS, MOST_TAPS] = [16_000, 1_000_000, 16_000_000];

/** @type {(random: Random, usual: number[]) => number} */
const size = ({ chance, pick, upTo }, usual) =>
  chance(0.7) ? pick(usual) : usual[0] - 1 + upTo(usual[usual.length - 1] - usual[0] + 1);

/** @type {(random: Random, operator: string, dtype: string, spatial: number[], channels: number) => Layer} */
function pooling({ chance, int, pick }, operator, dtype, spatial, channels) {
  const most = Math.min(...spatial, spatial.length === 3 ? 4 : 15);
  const taps = chance(0.6) ? Math.min(pick([2, 2, 3, 3, 3, 5]), most) : int(2, most);
  // Only OpenCV has minima, and only those of a centred window.
  const isErosion = operator === 'minPool';
  const side = isErosion ? taps | 1 : taps;
  const strides = isErosion ? 1 : Math.min(pick([1, 1, 1, 2, 2, 2, 3, 4]), side);
  const isCentred = side % 2 === 1 && (strides === 1 || chance(0.6));
  const layout = pick(['nhwc', 'nchw']);
  return {
    operator,
    dtype,
    shape: layout === 'nhwc' ? [1, ...spatial, channels] : [1, channels, ...spatial],
    options: {
      window: spatial.map(() => side),
      strides,
      padding: isCentred ? side >> 1 : 0,
      layout,
    },
  };
}

/** @type {(random: Random, spatial: number[]) => Layer} */
function features(random, spatial) {
  const operator = random.pick(['maxPool', 'maxPool', 'maxPool', 'averagePool', 'averagePool']);
  const isQuantised = operator === 'maxPool' && spatial.length < 3 && random.chance(0.2);
  const dtype = isQuantised ? random.pick(['uint8', 'int8']) : 'float32';
  return pooling(random, operator, dtype, spatial, size(random, CHANNELS));
}

/** @type {(random: Random) => number[]} */
function plane(random) {
  const width = size(random, WIDTHS);
  return [random.chance(0.8) ? width : size(random, WIDTHS), width];
}

/** @type {(random: Random) => Layer} */
const featureMap = (random) => features(random, plane(random));

/** @type {(random: Random) => Layer} */
const sequence = (random) => features(random, [15 + random.upTo(16_000)]);

/** @type {(random: Random) => Layer} */
const volume = (random) => features(random, [random.pick([4, 8, 16, 32]), ...plane(random)]);

/** @type {(random: Random) => Layer} */
function picture(random) {
  const { pick } = random;
  const channels = pick([1, 1, 2, 3, 3, 4, 4, 5, 6, 7]);
  const operator = pick(['maxPool', 'averagePool', ...(channels <= 4 ? ['minPool'] : [])]);
  return pooling(random, operator, pick(['uint8', 'float32']), plane(random), channels);
}

/** @type {(random: Random) => Layer} */
function alongAxis(random) {
  const { chance, pick, upTo } = random;
  const operator = pick(['reduceMax', 'reduceMin', 'reduceMean', 'argMax', 'softmax', 'topK']);
  const length = size(random, LENGTHS);
  const shape =
    operator === 'topK' || chance(0.6)
      ? [upTo(MOST_ELEMENTS / length), length]
      : [pick([1, 1, 4]), length, chance(0.5) ? size(random, CHANNELS) : product(plane(random))];
  const options = {
    [operator.startsWith('reduce') ? 'axes' : 'axis']: 1,
    ...(operator === 'topK' && { k: Math.min(pick([1, 2, 3, 5, 10, 50]), length) }),
  };
  return { operator, dtype: 'float32', shape, options };
}

/** @type {[kind: (random: Random) => Layer, share: number][]} */
const KINDS = [
  [featureMap, 8],
  [picture, 3],
  [sequence, 2],
  [volume, 1],
  [alongAxis, 6],
];
const DRAWS = KINDS.flatMap(([kind, share]) => Array.from({ length: share }, () => kind));

/** @param {Job} job */
function isWorthTiming(job) {
  const elements = product(job.shape);
  const { window } = job.options;
  const taps = window ? product(pooledShape(job)) * product(window) : elements;
  return elements >= LEAST_ELEMENTS && elements <= MOST_ELEMENTS && taps <= MOST_TAPS;
}

/** @param {Job} job */
function describe({ operator, dtype, shape, options: { window, strides, padding, layout, k } }) {
  const how = window ? [layout, `w${window.join('x')}`, `s${strides}`, `p${padding}`] : [];
  return [operator, dtype, shape.join('x'), ...how, ...(k ? [`k${k}`] : [])].join('-');
}

/**
 * A layer depends only on the seed and its number, so a longer run starts with a shorter one.
 * @type {(draw: { seed: number, count: number }) => Job[]}
 */
export const randomLayers = ({ seed, count }) =>
  Array.from({ length: count }, (_, i) => {
    const random = createRandom(seed, i);
    const kind = random.pick(DRAWS);
    for (;;) {
      const job = /** @type {Job} */ (kind(random));
      if (isWorthTiming(job)) return { ...job, name: `${i + 1}-${describe(job)}` };
    }
  });

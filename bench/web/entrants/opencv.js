// OpenCV.js, on one image of up to four channels. Its matrices are made once, so that a round trip
// pays only for the two copies.
/** @import { Attempt, Elements, Entrant, Job, Numbers } from '../../types.js' */
import { channelsLast, spatialAxes } from '../geometry.js';

/** @typedef {typeof import('@techstark/opencv-js')} OpenCv */
/** @typedef {InstanceType<OpenCv['Mat']>} Mat */

/** @returns {Promise<OpenCv>} */
async function start() {
  if (!import.meta.url.startsWith('http')) {
    const { createRequire } = await import('node:module');
    return createRequire(import.meta.url)('@techstark/opencv-js');
  }
  await new Promise((onload, onerror) => {
    const src = '/bench/node_modules/@techstark/opencv-js/dist/opencv.js';
    document.head.append(Object.assign(document.createElement('script'), { src, onload, onerror }));
  });
  return Reflect.get(globalThis, 'cv');
}

/**
 * It is 13 MB, so it waits for a job that it can do.
 * @type {Promise<OpenCv> | undefined}
 */
let started;

/** @param {Job} job */
function methodOf(job) {
  const { operator, shape, options } = job;
  if (options.window?.length !== 2 || options.dilations) return undefined;
  if (shape[0] > 1 || shape[options.layout === 'nchw' ? 1 : 3] > 4) return undefined;
  const axes = spatialAxes(job);
  if (axes.every(({ taps, stride, padding }) => stride === 1 && taps === 2 * padding + 1)) {
    return { maxPool: 'dilate', minPool: 'erode', averagePool: 'blur', medianPool: 'median' }[
      operator
    ];
  }
  const tiles = axes.every(
    ({ taps, stride, size, pooled }) => taps === stride && pooled * taps === size,
  );
  return tiles && operator === 'averagePool' ? 'resize' : undefined;
}

/**
 * OpenCV's blur reflects the image at its borders, so only the inside can be compared.
 * @type {(job: Job, output: Numbers) => Numbers}
 */
function inside(job, output) {
  const [y, x] = spatialAxes(job);
  const pixel = job.options.layout === 'nhwc' ? job.shape[3] : 1;
  const kept = new Float64Array(output.length);
  for (let plane = 0; plane < output.length; plane += y.size * x.size * pixel) {
    for (let row = y.padding; row < y.size - y.padding; row++) {
      const first = plane + (row * x.size + x.padding) * pixel;
      kept.set(output.subarray(first, first + (x.size - 2 * x.padding) * pixel), first);
    }
  }
  return kept;
}

/** @type {(resident: boolean) => Entrant} */
const entrant = (resident) => async (job, input, expected) => {
  const method = methodOf(job);
  if (!method) return [];
  const cv = await (started ??= start());
  const depth = { uint8: '8U', uint16: '16U', int16: '16S' }[/** @type {string} */ (job.dtype)];
  const { data, shape, pooled, restore } = channelsLast(job, depth ? input.data : input.values);
  const type = Reflect.get(cv, `CV_${depth ?? '32F'}C${shape[3]}`);
  const [source, target] = [shape, pooled].map(
    ([, rows, columns]) => new cv.Mat(rows, columns, type),
  );
  /** @type {(matrix: Mat) => Elements} */
  const elementsOf = (matrix) =>
    Reflect.get(matrix, depth === '8U' ? 'data' : `data${depth ?? '32F'}`);

  const window = new cv.Size(job.options.window[1], job.options.window[0]);
  const brush = cv.getStructuringElement(
    job.options.footprint ? cv.MORPH_ELLIPSE : cv.MORPH_RECT,
    window,
  );
  const size = new cv.Size(pooled[2], pooled[1]);
  /** @type {Record<string, () => void>} */
  const methods = {
    dilate: () => cv.dilate(source, target, brush),
    erode: () => cv.erode(source, target, brush),
    blur: () => cv.blur(source, target, window),
    median: () => cv.medianBlur(source, target, window.width),
    resize: () => cv.resize(source, target, size, 0, 0, cv.INTER_AREA),
  };
  const compute = methods[method];
  const roundTrip = () => {
    elementsOf(source).set(data);
    compute();
    return elementsOf(target).slice();
  };
  const compared = (/** @type {Numbers} */ output) =>
    method === 'blur' ? inside(job, output) : output;
  /** @type {Attempt} */
  const attempt = {
    run: resident ? compute : roundTrip,
    outputs: () => [compared(restore(roundTrip()))],
    expected: expected.map(compared),
    // It divides integers by a rounded reciprocal.
    slack: depth ? 0.5 : 0,
    dispose: () => [source, target, brush].forEach((matrix) => matrix.delete()),
  };
  return [attempt];
};

export const roundTrip = entrant(false);
export const resident = entrant(true);

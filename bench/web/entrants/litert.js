// LiteRT.js on the processor, where it runs a current XNNPACK. It gets its own layout, element type
// and padding for free.
/** @import { Entrant, Job, Numbers } from '../../types.js' */
/** @import { Field, Operator, TensorType } from './tflite.js' */
import { loadAndCompile, loadLiteRt, Tensor } from '@litertjs/core';
import { axisOf, channelsLast, spatialAxes } from '../geometry.js';
import { encodeModel, TYPE_CODES } from './tflite.js';

/** Its loader knows only pages and workers, so for a moment Node looks like a worker. */
async function startInNode() {
  const { readFileSync } = await import('node:fs');
  const { createRequire } = await import('node:module');
  const { join } = await import('node:path');
  const { compileFunction } = await import('node:vm');
  const require = createRequire(import.meta.url);
  const folder = join(require.resolve('@litertjs/core'), '../../wasm');
  const self = { ModuleFactory: undefined, Module: { print() {}, printErr() {} } };
  /** @param {string} file */
  const importScripts = (file) => {
    const body = `${readFileSync(file, 'utf8')}; return ModuleFactory;`;
    self.ModuleFactory = compileFunction(body, ['require', '__dirname'])(require, folder);
  };
  Object.assign(globalThis, { self, importScripts });
  // It would also print a stack trace about the missing WebGPU.
  const { warn } = console;
  console.warn = () => {};
  await loadLiteRt(folder).finally(() => {
    console.warn = warn;
    Reflect.deleteProperty(globalThis, 'self');
    Reflect.deleteProperty(globalThis, 'importScripts');
  });
}

await (import.meta.url.startsWith('http')
  ? loadLiteRt('/bench/node_modules/@litertjs/core/wasm/')
  : startInNode());

/** @type {(job: Job, input: TensorType, pooled: number[]) => Operator | undefined} */
function poolingOf({ operator, options: { window, strides, padding, dilations } }, input, pooled) {
  const code = { maxPool: 17, averagePool: 1 }[operator];
  if (!code || window.length > 2 || dilations) return undefined;
  const isRow = window.length === 1;
  const asImage = (/** @type {number[]} */ shape) => (isRow ? shape.toSpliced(1, 0, 1) : shape);
  const [height, width] = isRow ? [1, window[0]] : window;
  const sizes = [strides, isRow ? 1 : strides, width, height];
  /** @type {Field[]} */
  const options = [
    ['Int8', padding ? 0 : 1],
    ...sizes.map((n) => /** @type {Field} */ (['Int32', n])),
  ];
  return {
    code,
    optionsType: 5,
    options,
    input: { ...input, shape: asImage(input.shape) },
    outputs: [{ ...input, shape: asImage(pooled) }],
  };
}

/** @type {(job: Job, input: TensorType) => Operator | undefined} */
function reductionOf(job, input) {
  const axis = axisOf(job);
  const along = (/** @type {number[]} */ ...size) => job.shape.toSpliced(axis, 1, ...size);
  const code = { reduceMax: 82, reduceMin: 89, reduceMean: 40 }[job.operator];
  if (code) {
    const [argument, output] = [
      { value: axis, shape: [1] },
      { ...input, shape: along(1) },
    ];
    return { code, optionsType: 27, options: [['Int8', 1]], input, argument, outputs: [output] };
  }
  if (job.operator === 'argMax') {
    return {
      code: 56,
      optionsType: 40,
      options: [['Int8', TYPE_CODES.int32]],
      input,
      argument: { value: axis, shape: [] },
      outputs: [{ dtype: 'int32', shape: along() }],
    };
  }
  if (axis < job.shape.length - 1) return undefined;
  if (job.operator === 'softmax') {
    return { code: 25, optionsType: 9, options: [['Float32', 1]], input, outputs: [input] };
  }
  if (job.operator !== 'topK') return undefined;
  const shape = along(job.options.k);
  return {
    code: 48,
    optionsType: 34,
    options: [],
    input,
    argument: { value: job.options.k, shape: [] },
    outputs: [
      { ...input, shape },
      { dtype: 'int32', shape },
    ],
  };
}

/** @type {(resident: boolean) => Entrant} */
const entrant = (resident) => async (original, input, _, solve) => {
  const isPooling = original.operator.endsWith('Pool');
  // It pads by SAME or not at all, which may shift the windows by a pixel.
  const job = { ...original, padsSame: original.options.padding > 0 };
  const isShifted =
    isPooling && JSON.stringify(spatialAxes(job)) !== JSON.stringify(spatialAxes(original));
  const dtype = job.dtype === 'uint8' ? 'uint8' : 'float32';
  const elements = /** @type {Float32Array<ArrayBuffer>} */ (
    dtype === 'uint8' ? input.data : input.values
  );
  const image = isPooling ? channelsLast(job, elements) : undefined;
  const operator = image
    ? poolingOf(job, { dtype, shape: image.shape }, image.pooled)
    : reductionOf(job, { dtype, shape: job.shape });
  if (!operator) return [];

  const model = await loadAndCompile(encodeModel(operator), {
    accelerator: 'wasm',
    cpuOptions: { numThreads: 1 },
  });
  const upload = () => new Tensor(image ? image.data : elements, operator.input.shape);
  const kept = upload();
  /** @type {(x: Tensor) => Promise<Numbers[]>} */
  async function download(x) {
    const results = await model.run([x]);
    const arrays = results.map((result) => result.toTypedArray());
    for (const tensor of [x, ...results]) tensor.delete();
    return arrays;
  }
  const stay = async () => (await model.run([kept])).forEach((result) => result.delete());
  return [
    {
      run: resident ? stay : () => download(upload()),
      outputs: async () =>
        (await download(upload())).map((output) => image?.restore(output) ?? output),
      expected: isShifted ? solve({ ...job, dtype }, elements) : undefined,
      dispose: () => [kept, model].forEach((owned) => owned.delete()),
    },
  ];
};

export const roundTrip = entrant(false);
export const resident = entrant(true);

// ONNX Runtime Web, on models of one node. It gets its own layout and element type for free.
/** @import { Attempt, Elements, Entrant, Job, Numbers } from '../../types.js' */
import onnxProto from 'onnx-proto';
import * as ort from 'onnxruntime-web';
import { axisOf, pooledShape, product, toLayout } from '../geometry.js';

const { AttributeProto, ModelProto, TensorProto } = onnxProto.onnx;
const { FLOAT, UINT8, INT8, INT64 } = TensorProto.DataType;

if (import.meta.url.startsWith('http')) {
  ort.env.wasm.wasmPaths = '/bench/node_modules/onnxruntime-web/dist/';
}

/** @param {number} threads */
export function start(threads) {
  return (ort.env.wasm.numThreads = globalThis.crossOriginIsolated ? threads : 1);
}

/**
 * @typedef {object} Node
 * @property {string} opType
 * @property {Record<string, number | number[]>} attributes
 * @property {('values' | 'indices')[]} [outputs]
 * @property {string} [domain]
 * @property {number} [k]
 */

/** @type {(job: Job) => Node | undefined} */
function nodeOf(job) {
  const { window = [], strides, padding, dilations, k } = job.options;
  const axis = axisOf(job);
  const pooling = {
    kernel_shape: window,
    strides: window.map(() => strides),
    pads: [...window, ...window].map(() => padding),
    ...(dilations && { dilations: window.map(() => dilations) }),
  };
  const reduction = { axes: [axis], keepdims: 0 };
  /** @type {Record<string, Node>} */
  const nodes = {
    maxPool: { opType: 'MaxPool', attributes: pooling },
    averagePool: { opType: 'AveragePool', attributes: pooling },
    argMaxPool: { opType: 'MaxPool', attributes: pooling, outputs: ['values', 'indices'] },
    reduceMax: { opType: 'ReduceMax', attributes: reduction },
    reduceMin: { opType: 'ReduceMin', attributes: reduction },
    reduceMean: { opType: 'ReduceMean', attributes: reduction },
    argMax: { opType: 'ArgMax', attributes: { axis, keepdims: 0 }, outputs: ['indices'] },
    softmax: { opType: 'Softmax', attributes: { axis } },
    topK: { opType: 'TopK', attributes: { axis }, outputs: ['values', 'indices'], k },
  };
  return nodes[job.operator];
}

/** @type {(node: Node, elemType: number, shape: number[]) => Uint8Array} */
function encodeModel({ opType, domain, attributes, outputs = ['values'], k }, elemType, shape) {
  const { INT, INTS } = AttributeProto.AttributeType;
  const attribute = Object.entries(attributes).map(([name, value]) =>
    Array.isArray(value) ? { name, type: INTS, ints: value } : { name, type: INT, i: value },
  );
  const initializer = k ? [{ name: 'k', dataType: INT64, dims: [1], int64Data: [k] }] : [];
  const dim = shape.map((dimValue) => ({ dimValue }));
  const graph = {
    name: opType,
    node: [{ opType, domain, attribute, input: k ? ['x', 'k'] : ['x'], output: outputs }],
    initializer,
    input: [{ name: 'x', type: { tensorType: { elemType, shape: { dim } } } }],
    output: outputs.map((name) => ({
      name,
      type: { tensorType: { elemType: name === 'indices' ? INT64 : elemType } },
    })),
  };
  const opsetImport = [{ version: 17 }, { domain: 'com.microsoft', version: 1 }];
  return ModelProto.encode({ irVersion: 8, opsetImport, graph }).finish();
}

/**
 * @param {Node} node
 * @param {{ data: Elements, shape: number[] }} input
 * @param {(output: Numbers, n: number) => Numbers} restore puts an output in the job's form
 * @returns {Promise<Attempt>}
 */
async function attempt(node, { data, shape }, restore = (output) => output) {
  const type =
    data instanceof Uint8Array ? 'uint8' : data instanceof Int8Array ? 'int8' : 'float32';
  const model = encodeModel(node, { uint8: UINT8, int8: INT8, float32: FLOAT }[type], shape);
  const session = await ort.InferenceSession.create(model, { executionProviders: ['wasm'] });
  const run = () => session.run({ x: new ort.Tensor(type, data, shape) });
  const outputs = async () => {
    const result = await run();
    return session.outputNames.map((name, n) => {
      const elements = /** @type {Numbers | BigInt64Array} */ (result[name].data);
      return restore(
        elements instanceof BigInt64Array ? Float64Array.from(elements, Number) : elements,
        n,
      );
    });
  };
  return { run, outputs, dispose: () => session.release() };
}

/** @type {(job: Job, node: Node, data: Elements, layout: 'nhwc' | 'nchw') => Promise<Attempt>} */
function poolingAttempt(job, node, data, layout) {
  const transposed = job.options.layout !== layout;
  const input = transposed ? toLayout(data, job.shape, layout) : { data, shape: job.shape };
  const pooled = pooledShape({ ...job, shape: input.shape, options: { ...job.options, layout } });
  const plane = product(input.shape.slice(2));
  return attempt(node, input, (output, n) => {
    const planar = n === 1 ? output.map((index) => index % plane) : output;
    return transposed ? toLayout(planar, pooled, job.options.layout).data : planar;
  });
}

/** @type {(...args: Parameters<Entrant>) => Promise<Attempt[]>} */
export async function roundTrip(job, input) {
  const node = nodeOf(job);
  if (!node) return [];
  const keepsBytes = input.data.BYTES_PER_ELEMENT === 1 && job.operator !== 'averagePool';
  const data = keepsBytes ? input.data : input.values;
  if (!job.operator.endsWith('Pool')) return [await attempt(node, { data, shape: job.shape })];

  const attempts = [await poolingAttempt(job, node, data, 'nchw')];
  if (keepsBytes && job.operator === 'maxPool') {
    // The kernel that its optimiser picks for quantised models.
    const channelsLast = { ...node, opType: 'NhwcMaxPool', domain: 'com.microsoft' };
    attempts.push(await poolingAttempt(job, channelsLast, data, 'nhwc'));
  }
  return attempts;
}

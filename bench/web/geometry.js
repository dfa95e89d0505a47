/** @import { Job } from '../types.js' */

/** @param {number[]} sizes */
export const product = (sizes) => sizes.reduce((a, b) => a * b, 1);

/**
 * A shape seen as [outer, length, inner] around one axis.
 * @param {number[]} shape
 * @param {number} axis
 */
export function around(shape, axis) {
  const outer = product(shape.slice(0, axis));
  return { outer, length: shape[axis], inner: product(shape.slice(axis + 1)) };
}

/** @param {Job} job */
export const axisOf = ({ options, shape }) => options.axis ?? options.axes ?? shape.length - 1;

/**
 * The spatial axes of a pooling job, outermost first.
 * @param {Job} job
 */
export function spatialAxes({ shape, options, padsSame }) {
  const { window, strides: stride, dilations: dilation = 1, layout } = options;
  return window.map((taps, i) => {
    const axis = i + (layout === 'nchw' ? 2 : 1);
    const size = shape[axis];
    const span = (taps - 1) * dilation + 1;
    const margins = padsSame ? Math.max(0, span - 1 - ((size - 1) % stride)) : 2 * options.padding;
    const pooled = Math.floor((size + margins - span) / stride) + 1;
    return { axis, size, pooled, taps, stride, padding: margins >> 1, dilation };
  });
}

/** @typedef {ReturnType<typeof spatialAxes>[number]} SpatialAxis */

/**
 * The first tap of a window that is inside the input, and the bound of its last one.
 * @param {SpatialAxis} axis
 * @param {number} position the window's position in the output
 */
export function windowSpan({ size, taps, stride, padding, dilation }, position) {
  const origin = position * stride - padding;
  const start = origin + Math.max(0, Math.ceil(-origin / dilation)) * dilation;
  return { start, end: Math.min(size, origin + taps * dilation), step: dilation };
}

/** @param {Job} job */
export function pooledShape(job) {
  const shape = [...job.shape];
  for (const { axis, pooled } of spatialAxes(job)) shape[axis] = pooled;
  return shape;
}

/**
 * Moves a batch of images from the other layout into `layout`.
 * @template {import('../types.js').Numbers} T
 * @param {T} data
 * @param {number[]} shape
 * @param {'nhwc' | 'nchw'} layout
 */
export function toLayout(data, shape, layout) {
  const [batch, ...rest] = shape;
  const split = layout === 'nhwc' ? 1 : -1;
  const [head, tail] = [rest.slice(0, split), rest.slice(split)];
  const [rows, columns] = [product(head), product(tail)];
  const moved = /** @type {T} */ (data.slice());
  for (let base = 0; base < data.length; base += rows * columns) {
    for (let r = 0; r < rows; r++) {
      for (let c = 0; c < columns; c++) moved[base + c * rows + r] = data[base + r * columns + c];
    }
  }
  return { data: moved, shape: [batch, ...tail, ...head] };
}

/**
 * A pooling job's input with its channels last, and the way from an output back to the job's layout.
 * @template {import('../types.js').Numbers} T
 * @param {Job} job
 * @param {T} elements
 */
export function channelsLast(job, elements) {
  const transposed = job.options.layout === 'nchw';
  const { data, shape } = transposed
    ? toLayout(elements, job.shape, 'nhwc')
    : { data: elements, shape: job.shape };
  const pooled = pooledShape({ ...job, shape, options: { ...job.options, layout: 'nhwc' } });
  /** @param {import('../types.js').Numbers} output */
  const restore = (output) => (transposed ? toLayout(output, pooled, 'nchw').data : output);
  return { data: /** @type {T} */ (data), shape, pooled, restore };
}

/**
 * The elements from one position to the next along each axis of a dense tensor.
 * @param {number[]} shape
 */
export const denseSteps = (shape) => shape.map((_, axis) => product(shape.slice(axis + 1)));

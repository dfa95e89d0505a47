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
export function spatialAxes({ shape, options }) {
  const { window, strides: stride, padding, dilations: dilation = 1, layout } = options;
  return window.map((taps, i) => {
    const axis = i + (layout === 'nchw' ? 2 : 1);
    const size = shape[axis];
    const pooled = Math.floor((size + 2 * padding - (taps - 1) * dilation - 1) / stride) + 1;
    return { axis, size, pooled, taps, stride, padding, dilation };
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

// Lays dense tensors out as views, and reads them back. It uses nothing of its host.

/** What lies between a view's elements. */
const FILLER = 0xa5;

/** Ways to place a shape in a wider row-major one. */
export const VIEWS = [
  { name: 'a crop', margin: 1 },
  { name: 'one channel', channels: 3 },
  { name: 'a transposed tensor', transposed: true },
  { name: 'a reversed tensor', reversed: true },
  { name: 'a reversed crop of one channel', margin: 1, channels: 2, reversed: true },
  { name: 'a transposed crop with one axis reversed', margin: 1, transposed: true, flipped: 1 },
  { name: 'a tensor whose last axis lies outermost', planar: true, flipped: 0 },
];

/** The position in `data` of each element, in row-major order. */
export function positionsOf({ shape, strides, offset }) {
  let positions = [offset];
  for (const [axis, size] of shape.entries()) {
    const starts = positions;
    positions = [];
    for (const start of starts) {
      for (let i = 0; i < size; i++) positions.push(start + i * strides[axis]);
    }
  }
  return positions;
}

/** The same memory as integers, since numbers lose a NaN's payload. */
function bitsOf(data) {
  const Bits = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: BigUint64Array };
  return new Bits[data.BYTES_PER_ELEMENT](data.buffer, data.byteOffset, data.length);
}

export function asView({ data, shape, dtype }, how) {
  const { margin = 0, channels = 1, transposed, planar } = how;
  const strides = [];
  let [length, offset] = [channels, channels - 1];
  const axes = shape.map((_, axis) => axis);
  if (!transposed) axes.reverse();
  if (planar) axes.push(...axes.splice(0, 1));
  for (const [i, axis] of axes.entries()) {
    const reversed = how.reversed || axis === how.flipped;
    // Margins on two axes are enough, and keep tensors of many axes small.
    const around = i < 2 ? margin : 0;
    strides[axis] = reversed ? -length : length;
    offset += length * (around + (reversed ? shape[axis] - 1 : 0));
    length *= shape[axis] + 2 * around;
  }
  const view = { data: new data.constructor(length), shape, dtype, strides, offset };
  new Uint8Array(view.data.buffer).fill(FILLER);
  const [from, to] = [bitsOf(data), bitsOf(view.data)];
  positionsOf(view).forEach((position, i) => (to[position] = from[i]));
  return view;
}

/** A view that repeats a tensor's first elements along some axes, and its dense copy. */
export function broadcast(x, axes) {
  const view = asView(x, {});
  for (const axis of axes) view.strides[axis] = 0;
  const data = new x.data.constructor(x.data.length);
  const [from, to] = [bitsOf(view.data), bitsOf(data)];
  positionsOf(view).forEach((position, i) => (to[i] = from[position]));
  return { view, dense: { ...x, data } };
}

/** Gives a view's elements as a dense tensor, and throws if anything between them was written. */
export function gathered(view) {
  const positions = positionsOf(view);
  const data = new view.data.constructor(positions.length);
  const [from, to] = [bitsOf(view.data), bitsOf(data)];
  const rest = new Uint8Array(from.slice().buffer);
  const size = data.BYTES_PER_ELEMENT;
  positions.forEach((position, i) => {
    to[i] = from[position];
    rest.fill(FILLER, position * size, (position + 1) * size);
  });
  if (rest.some((byte) => byte !== FILLER)) throw new Error('memory outside a view was written');
  return { data, shape: view.shape, dtype: view.dtype };
}

// Compares a result with the reference's answer: bit for bit, or within the bounds of a float sum.

export const ARRAYS = {
  float32: Float32Array,
  float16: Uint16Array,
  float64: Float64Array,
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
};

export function fromHalf(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  if (exponent === 31 && fraction !== 0) return NaN;
  const size = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  return (bits >> 15 ? -1 : 1) * (exponent === 31 ? Infinity : size);
}

const numberAt = ({ data, dtype }, i) => (dtype === 'float16' ? fromHalf(data[i]) : data[i]);

/** Numbers lose a NaN's payload, and === loses the sign of zero. */
function bitsOf({ data, dtype }) {
  const Bits = { float32: Uint32Array, float64: BigUint64Array }[dtype];
  return Bits ? new Bits(data.buffer, data.byteOffset, data.length) : data;
}

const show = (number) => (Object.is(number, -0) ? '-0' : String(number));

function outOfBounds(number, { values, highest = values }, i) {
  const [low, high] = [numberAt(values, i), numberAt(highest, i)];
  // A float64 sum may overflow, to either infinity or to both.
  if (low === -Infinity && high === Infinity) return undefined;
  const within = Object.is(Math.min(Math.max(number, low), high), number);
  if (within && Number.isNaN(number) === Number.isNaN(low)) return undefined;
  return `element ${i} is ${show(number)}, not ${show(low)} to ${show(high)}`;
}

/** Describes the first difference, if there is one. */
export function difference(actual, expected) {
  const { values, highest } = expected;
  if (typeof actual === 'number' && values.shape.length === 0) {
    return outOfBounds(actual, expected, 0);
  }
  const form = ({ dtype, shape, data }) => `${dtype}[${shape}] of ${data?.length} elements`;
  if (form(actual) !== form(values)) return `${form(actual)}, not ${form(values)}`;

  const [got, wanted] = [bitsOf(actual), bitsOf(values)];
  for (let i = 0; i < wanted.length; i++) {
    if (got[i] === wanted[i]) continue;
    const found = highest
      ? outOfBounds(numberAt(actual, i), expected, i)
      : `element ${i} is ${show(numberAt(actual, i))} (0x${got[i].toString(16)}), ` +
        `not ${show(numberAt(values, i))} (0x${wanted[i].toString(16)})`;
    if (found) return found;
  }
}

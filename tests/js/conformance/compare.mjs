// Compares a result with the corpus's answer, bit for bit.

export const ARRAYS = {
  float32: Float32Array,
  float16: Uint16Array,
  bfloat16: Uint16Array,
  float64: Float64Array,
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
};

export function fromHalf(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  if (exponent === 31 && fraction !== 0) return NaN;
  const size = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  return (bits >> 15 ? -1 : 1) * (exponent === 31 ? Infinity : size);
}

export const fromBfloat = (bits) => new Float32Array(Uint32Array.of(bits << 16).buffer)[0];

const DECODERS = { float16: fromHalf, bfloat16: fromBfloat };
const numberAt = ({ data, dtype }, i) => DECODERS[dtype]?.(data[i]) ?? data[i];

/** Numbers lose a NaN's payload, and === loses the sign of zero. */
function bitsOf({ data, dtype }) {
  const Bits = { float32: Uint32Array, float64: BigUint64Array }[dtype];
  return Bits ? new Bits(data.buffer, data.byteOffset, data.length) : data;
}

const show = (number) => (Object.is(number, -0) ? '-0' : String(number));

/** Describes the first difference, if there is one. */
export function difference(actual, values) {
  if (typeof actual !== 'object' && values.shape.length === 0) {
    const wanted = numberAt(values, 0);
    return Object.is(actual, wanted) ? undefined : `${show(actual)}, not ${show(wanted)}`;
  }
  const form = ({ dtype, shape, data }) => `${dtype}[${shape}] of ${data?.length} elements`;
  if (form(actual) !== form(values)) return `${form(actual)}, not ${form(values)}`;

  const [got, wanted] = [bitsOf(actual), bitsOf(values)];
  for (let i = 0; i < wanted.length; i++) {
    if (got[i] === wanted[i]) continue;
    return (
      `element ${i} is ${show(numberAt(actual, i))} (0x${got[i].toString(16)}), ` +
      `not ${show(numberAt(values, i))} (0x${wanted[i].toString(16)})`
    );
  }
}

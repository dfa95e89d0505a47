// Element types, and the typed arrays that hold them.

/** The members that all typed arrays share, as far as this package uses them. */
export interface Elements extends ArrayBufferView {
  readonly [Symbol.toStringTag]: string;
  readonly BYTES_PER_ELEMENT: number;
  readonly length: number;
  readonly [index: number]: number;
  keys(): unknown;
  fill(value: number): this;
  set(source: Elements, offset?: number): void;
}

export interface ElementsClass {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): Elements;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Elements;
}

/** In the order of the core's `DataType`. */
export const CORE_TYPES: readonly string[] = [
  'float32',
  'float16',
  'uint8',
  'int8',
  'int16',
  'int32',
  'uint32',
  'int64',
];

/** The types of values, as opposed to those that only indices and masks have. */
export const VALUE_TYPES = CORE_TYPES.slice(0, 6);

export interface Kind {
  readonly dtype: string;
  /** This realm's class, and never a subclass such as `Buffer`. */
  readonly Class: ElementsClass;
}

const kind = (dtype: string, name: string): [string, Kind] => [
  name,
  { dtype, Class: Reflect.get(globalThis, name) as ElementsClass },
];

const KINDS = new Map([
  kind('float32', 'Float32Array'),
  kind('float16', 'Float16Array'),
  kind('uint8', 'Uint8Array'),
  kind('uint8', 'Uint8ClampedArray'),
  kind('int8', 'Int8Array'),
  kind('int16', 'Int16Array'),
  kind('uint16', 'Uint16Array'),
  kind('int32', 'Int32Array'),
  kind('uint32', 'Uint32Array'),
  kind('int64', 'BigInt64Array'),
  kind('uint64', 'BigUint64Array'),
]);

/** Goes by the array's tag, since `instanceof` fails for another realm's. */
export const kindOf = (data: unknown) =>
  ArrayBuffer.isView(data) ? KINDS.get((data as Elements)[Symbol.toStringTag]) : undefined;

const CLASSES = [Float32Array, Uint16Array, Uint8Array, Int8Array, Int16Array, Int32Array];

/** The class for a type where no input sets one. `float16` is bit patterns on every runtime. */
export const classOf = (dtype: string): ElementsClass => CLASSES[CORE_TYPES.indexOf(dtype)];

export function halfToNumber(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return (sign * (exponent ? (1024 + fraction) * (1 << exponent) : 2 * fraction)) / 2 ** 25;
}

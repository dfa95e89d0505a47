// Reads every form of tensor that users bring.
import * as check from './checks.js';
import { type Elements, kindOf, VALUE_TYPES } from './elements.js';
import { className, oneOf, show, wrongKind, wrongValue } from './errors.js';
import type { Heap, Operand } from './heap.js';
import { ResidentTensor } from './resident.js';

/** The element types that an argument may have, each with the core's type to pass it as. */
export type Role = ReadonlyMap<string, string>;

const role = (dtypes: readonly string[], others: Record<string, string> = {}): Role =>
  new Map([...dtypes.map((dtype) => [dtype, dtype] as const), ...Object.entries(others)]);

export const VALUES = role(VALUE_TYPES);
export const INDICES = role(['int32', 'uint32', 'int64']);
// A mask is only compared with zero, so any type of the same size will do.
export const MASK = role(['uint8', 'int8', 'int16', 'int32', 'uint32', 'int64'], {
  uint16: 'int16',
  uint64: 'int64',
  bool: 'uint8',
});

/** Types that have no array class everywhere, and the arrays that hold them. */
const HELD_AS = new Map([
  ['float16', 'uint16'],
  ['bool', 'uint8'],
]);

export const isImage = (value: unknown) =>
  check.isObject(value) &&
  'width' in value &&
  value.shape === undefined &&
  value.dims === undefined;

function unsupported(name: string, data: unknown, dtype: string | undefined, accepted: Role) {
  const Class = accepted === VALUES ? 'Float32Array' : 'Int32Array';
  if (dtype === 'uint16' && accepted === VALUES) {
    return new TypeError(
      `${name} is a Uint16Array: pass { data, shape, dtype: 'float16' } if it holds float16 bits, ` +
        `or convert it with ${Class}.from(data)`,
    );
  }
  if (!dtype && !check.isList(data)) {
    const forms = 'a typed array, or an object with one as in { data, shape }';
    return wrongKind(name, forms, data);
  }
  // Which value types an operator takes is for the core to say.
  const types =
    accepted === VALUES
      ? "'float32', or another that the operator takes"
      : oneOf([...accepted.keys()]);
  return new TypeError(
    `${name} must be of type ${types}, got ` +
      `${dtype ? `'${dtype}'` : Array.isArray(data) ? 'a plain array' : show(data)}; ` +
      `convert it with ${Class}.from(data, Number)`,
  );
}

function shapeOf(tensor: Record<string, unknown>, name: string, dtype: string): number[] {
  if (!isImage(tensor)) return check.shape(tensor.shape ?? tensor.dims, `${name}.shape`);
  if (dtype !== 'uint8') throw wrongKind(`${name}.data`, 'RGBA bytes in an image', tensor.data);
  return check.shape([tensor.height, tensor.width, 4], `${name}: [height, width, 4]`);
}

/** An `ndarray` has the members of a tensor, but is often a transposed view. */
function checkRowMajor(stride: ArrayLike<unknown>, shape: number[], name: string): void {
  const dense = shape.map((_, axis) => check.elementCount(shape.slice(axis + 1)));
  if (dense.some((step, axis) => shape[axis] > 1 && stride[axis] !== step)) {
    throw wrongValue(`${name}.stride`, `${show(dense)}, which is dense and row-major`, stride);
  }
}

function isDetached(data: Elements): boolean {
  try {
    data.keys();
    return false;
  } catch {
    return true;
  }
}

export function toOperand(value: unknown, name: string, heap: Heap, accepted = VALUES): Operand {
  const tensor = check.isObject(value) && !ArrayBuffer.isView(value) ? value : undefined;
  const resident = tensor && ResidentTensor.operand(tensor, heap, name);
  if (resident) {
    if (accepted.has(resident.dtype)) return resident;
    throw unsupported(name, resident.data, resident.dtype, accepted);
  }

  const data = (tensor?.data ?? value) as Elements;
  const kind = kindOf(data);
  if (!kind) throw unsupported(data === value ? name : `${name}.data`, data, undefined, accepted);

  let { dtype } = kind;
  const stated = tensor?.dtype ?? tensor?.type;
  if (stated !== undefined && stated !== dtype) {
    const claimed = typeof stated === 'string' ? stated.toLowerCase() : '';
    if (claimed !== dtype && HELD_AS.get(claimed) !== dtype) {
      throw wrongKind(`${name}.dtype`, `that of its ${className(data)}`, stated);
    }
    dtype = claimed;
  }
  const coreType = accepted.get(dtype);
  if (!coreType) throw unsupported(name, data, dtype, accepted);

  const shape = tensor ? shapeOf(tensor, name, dtype) : [data.length];
  const { length } = data;
  if (length === 0 && isDetached(data)) {
    throw new TypeError(
      `${name} has a detached buffer; if it is a resident tensor's view, read .data afresh`,
    );
  }
  if (length > check.MAX_ELEMENTS) throw wrongValue(`${name}'s length`, 'below 2^31', length);
  const count = check.elementCount(shape);
  if (length !== count) {
    throw wrongValue(`${name}.data.length`, `${count} for the shape ${show(shape)}`, length);
  }
  if (check.isList(tensor?.stride)) checkRowMajor(tensor.stride, shape, name);

  const inHeap = length > 0 && data.buffer === heap.buffer;
  if (inHeap && !heap.holds(data)) {
    throw new TypeError(`${name} is a view of a disposed tensor; it must be of a live one`);
  }
  return { dtype: coreType, Class: kind.Class, data, shape, address: inHeap ? data.byteOffset : 0 };
}

export function overlap({ data: a }: Operand, { data: b }: Operand): boolean {
  if (!a?.length || !b?.length || a.buffer !== b.buffer) return false;
  return a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength;
}

export const coincide = (a: Operand, b: Operand) =>
  a.dtype === b.dtype && a.data?.byteOffset === b.data?.byteOffset;

// Reads every form of tensor that users bring.
import * as check from './checks.js';
import { type Elements, type Kind, typeName, type Types } from './elements.js';
import { className, oneOf, show, wrongKind, wrongValue } from './errors.js';
import type { Heap } from './heap.js';
import { Operand } from './operand.js';
import { OWNER, ResidentTensor } from './resident.js';
import { applyStrides } from './strides.js';

type Members = Record<PropertyKey, unknown>;

/** What an argument is for. */
export interface Role {
  readonly accepts: (kind: Kind) => boolean;
  /** The type of a `Uint16Array` that states none. Without one, that is an error. */
  readonly uint16Means: string | undefined;
  /** The fastest way to an accepted type that loses nothing, from a plain array or a typed one. */
  readonly conversion: (data: unknown) => string;
}

function toFloat64(data: unknown): string {
  if (!Array.isArray(data)) {
    return 'new Float64Array(data.length).map((_, i) => Number(data[i])), exact up to 2^53';
  }
  const flat = Array.isArray(data[0]) ? 'data.flat(Infinity)' : 'data';
  // The constructor would turn a gap into a zero.
  const hasGaps = data.length < 2 ** 24 && data.includes(null);
  return `new Float64Array(${flat}${hasGaps ? '.map((x) => x ?? NaN)' : ''})`;
}

export const VALUES: Role = {
  accepts: (kind) => kind.isValue,
  uint16Means: undefined,
  conversion: toFloat64,
};
export const VALUES_OR_MASK: Role = { ...VALUES, accepts: () => true };
export const OUT: Role = { ...VALUES, accepts: () => true, uint16Means: 'uint16' };
export const FLOAT16_OUT: Role = { ...OUT, uint16Means: 'float16' };
export const INDICES: Role = {
  accepts: (kind) => kind.isIndex,
  uint16Means: 'uint16',
  conversion: () => 'new Int32Array(data)',
};
export const MASK: Role = {
  accepts: (kind) => kind.isInteger,
  uint16Means: 'uint16',
  conversion: () => 'new Uint8Array(data.length).map((_, i) => (data[i] ? 1 : 0))',
};

function hasOnlyDataAndType(tensor: Members): boolean {
  for (const key in tensor) {
    const isKnown = key === 'data' || key === 'dtype' || key === 'type';
    if (!isKnown && tensor[key] !== undefined) return false;
  }
  return true;
}

function imageShape(image: Members, { name, kind, length, data }: Operand): number[] {
  const { height, width, channels } = image;
  const shapeWith = (count: unknown) =>
    check.shape([height, width, count], `${name}: [height, width, channels]`);
  // Some decoders give RGBA, and the file's own number of channels beside it.
  if (
    kind.name === 'uint8' &&
    (channels === undefined || length === 4 * Number(height) * Number(width))
  ) {
    return shapeWith(4);
  }
  if (channels === undefined) {
    throw wrongKind(`${name}.data`, 'RGBA bytes in an image without channels', data);
  }
  return shapeWith(channels);
}

function readShape(tensor: Members, operand: Operand): void {
  const sizes = tensor.shape ?? tensor.dims;
  const hasWidth = 'width' in tensor;
  if (sizes === undefined && hasWidth) {
    operand.shape = imageShape(tensor, operand);
    operand.isImage = true;
  } else if (sizes === undefined && hasOnlyDataAndType(tensor)) {
    operand.isBare = true;
  } else {
    const shape = (operand.shape = check.shape(sizes, `${operand.name}.shape`));
    operand.isImage =
      hasWidth && shape.length === 3 && shape[0] === tensor.height && shape[1] === tensor.width;
  }
}

function readStrides(tensor: Members, operand: Operand): void {
  const { strides } = tensor;
  // transformers.js has a method called `stride`.
  const list = check.isList(strides) ? strides : tensor.stride;
  if (check.isList(list)) return applyStrides(operand, list, tensor.offset);

  const { name, shape, length } = operand;
  const count = check.elementCount(shape);
  if (length === count) return;
  const hint = operand.isImage && tensor.channels === undefined ? ' (or state its channels)' : '';
  throw wrongValue(`${name}.data.length`, `${count} for the shape ${show(shape)}${hint}`, length);
}

export class TensorReader {
  constructor(
    readonly heap: Heap,
    readonly types: Types,
  ) {}

  /** Runs the user's getters, so the operand must still be located afterwards. */
  read(value: unknown, name: string, role: Role): Operand {
    if (!check.isObject(value) || ArrayBuffer.isView(value) || Array.isArray(value)) {
      const operand = this.#elements(value, undefined, name, '', role);
      operand.isBare = true;
      return operand;
    }
    const tensor: Members = value;
    const resident = ResidentTensor.operand(tensor[OWNER] ?? tensor, this.heap, name);
    if (resident) this.#checkRole(resident.kind, resident.data, name, role);
    if (resident && !tensor[OWNER]) return resident;

    const data = resident?.data ?? tensor.data ?? tensor;
    const member = data === tensor ? '' : '.data';
    const operand =
      resident ?? this.#elements(data, tensor.dtype ?? tensor.type, name, member, role);
    readShape(tensor, operand);
    readStrides(tensor, operand);
    return operand;
  }

  /** Reads a typed array as one axis. */
  #elements(value: unknown, stated: unknown, name: string, member: string, role: Role): Operand {
    let kind = this.types.of(value);
    if (!kind) {
      if (Array.isArray(value)) throw this.#wrongType(name + member, 'a plain array', value, role);
      throw wrongKind(
        name + member,
        'a typed array, or an object with one as in { data, shape }',
        value,
      );
    }
    const data = value as Elements;
    const isAmbiguous = kind.Class === Uint16Array;
    if (isAmbiguous) stated ??= role.uint16Means;
    if (isAmbiguous && stated === undefined) {
      throw new TypeError(
        `${name} is a Uint16Array, which needs its type stated: { data, dtype: 'uint16' } for ` +
          "integers, or { data, dtype: 'float16' } for the bits of halves",
      );
    }
    if (stated !== undefined && stated !== kind.name) {
      const claimed = typeof stated === 'string' && typeName(stated);
      if (isAmbiguous && claimed === 'float16') kind = this.types.named(claimed);
      if (claimed !== kind.name) {
        throw wrongKind(`${name}.dtype`, `that of its ${className(data)}`, stated);
      }
    }
    this.#checkRole(kind, data, name, role);
    Operand.checkAttached(data, name);
    const { length } = data;
    if (length > check.MAX_ELEMENTS) throw wrongValue(`${name}'s length`, 'below 2^31', length);
    return new Operand(name, kind, data, [length]);
  }

  #checkRole(kind: Kind, data: Elements, name: string, role: Role): void {
    if (!role.accepts(kind)) throw this.#wrongType(name, `'${kind.name}'`, data, role);
  }

  #wrongType(name: string, got: string, data: unknown, role: Role): TypeError {
    const types = oneOf(this.types.namesWhere(role.accepts));
    return new TypeError(
      `${name} must be of type ${types}, got ${got}; convert it with ${role.conversion(data)}`,
    );
  }
}

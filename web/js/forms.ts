// Reads every form of tensor that users bring.
import * as check from './checks.js';
import { type Elements, isHalf, isHalfBits, type Kind, typeName, type Types } from './elements.js';
import { className, oneOf, show, wrongKind, wrongValue } from './errors.js';
import type { Heap } from './heap.js';
import { DEPTHS, imageShape, reinterpret } from './images.js';
import { fromList } from './lists.js';
import { Operand } from './operand.js';
import { OWNER, ResidentTensor } from './resident.js';
import type { Role } from './roles.js';
import { applyStrides } from './strides.js';

type Members = Record<PropertyKey, unknown>;

/** What a bare array says about itself. */
const NO_MEMBERS: Members = {};

function hasOnlyDataAndType(tensor: Members): boolean {
  for (const key in tensor) {
    const isKnown = key === 'data' || key === 'dtype' || key === 'type';
    if (!isKnown && tensor[key] !== undefined) return false;
  }
  return true;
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

/** transformers.js has a method called `stride`, and NumPy gives null for dense strides. */
const statedIn = (member: unknown) =>
  typeof member === 'function' || member === null ? undefined : member;

function readStrides(tensor: Members, operand: Operand): void {
  const strides = statedIn(tensor.strides) ?? statedIn(tensor.stride);
  if (strides !== undefined) return applyStrides(operand, strides, tensor.offset);

  const { name, shape, length, kind, isImage } = operand;
  const count = check.elementCount(shape);
  if (length === count) return;
  if (!isImage)
    throw wrongValue(`${name}.data.length`, `${count} for the shape ${show(shape)}`, length);
  throw new RangeError(
    `${name}.data must hold ${count} elements of ${kind.name} for the shape ${show(shape)}, got ` +
      `${length}; its channels, depth and stride must say how the pixels are stored`,
  );
}

function checkLength({ length }: ArrayLike<unknown>, name: string): void {
  if (length > check.MAX_ELEMENTS) throw wrongValue(`${name}'s length`, 'below 2^31', length);
}

export class TensorReader {
  constructor(
    readonly heap: Heap,
    readonly types: Types,
  ) {}

  /** Runs the user's getters, so the operand must still be located afterwards. */
  read(value: unknown, name: string, role: Role): Operand {
    const operand = this.#read(value, name, role);
    operand.given = value;
    return operand;
  }

  #read(value: unknown, name: string, role: Role): Operand {
    if (!check.isObject(value) || ArrayBuffer.isView(value) || Array.isArray(value)) {
      const operand = this.#elements(value, NO_MEMBERS, name, '', role);
      operand.isBare = true;
      return operand;
    }
    const tensor: Members = value;
    if (role.isWritten && tensor.readonly) {
      throw new TypeError(`${name} is readonly; it must be a tensor that may be written to`);
    }
    const resident = ResidentTensor.operand(tensor[OWNER] ?? tensor, this.heap, name);
    if (resident) this.#checkRole(resident.kind, name, role, true);
    if (resident && !tensor[OWNER]) return resident;

    const data = resident?.data ?? tensor.data ?? tensor;
    const member = data === tensor ? '' : '.data';
    const operand = resident ?? this.#elements(data, tensor, name, member, role);
    readShape(tensor, operand);
    readStrides(tensor, operand);
    return operand;
  }

  /** Reads an array as one axis, of the type that `tensor` states. */
  #elements(value: unknown, tensor: Members, name: string, member: string, role: Role): Operand {
    const stated = tensor.dtype ?? tensor.type;
    let kind = this.types.of(value);
    if (!kind) return this.#list(value, stated, name, member, role);
    let data = value as Elements;
    Operand.checkAttached(data, name);

    const { depth } = tensor;
    const ofDepth = depth === undefined ? undefined : DEPTHS.get(depth);
    if (ofDepth && ofDepth !== 'uint8' && kind.name === 'uint8') {
      kind = this.types.named(ofDepth);
      data = reinterpret(data, kind, name + member, !role.isInPlace);
    }
    if (kind.Class === Uint16Array) {
      const unstated = ofDepth === 'uint16' ? ofDepth : role.uint16Means;
      kind = this.#kindOfUint16(stated ?? unstated, name, role);
    }
    if (stated !== undefined && stated !== kind.name) {
      if (typeof stated !== 'string' || typeName(stated) !== kind.name) {
        const source = data === value ? className(data) : `depth, '${kind.name}'`;
        throw wrongKind(`${name}.dtype`, `that of its ${source}`, stated);
      }
    }
    this.#checkRole(kind, name, role, data === value);
    checkLength(data, name);
    const operand = new Operand(name, kind, data, [data.length]);
    if (data !== value) operand.bytes = value as Elements;
    return operand;
  }

  #list(value: unknown, stated: unknown, name: string, member: string, role: Role): Operand {
    if (!Array.isArray(value)) {
      const array = role.listAs ? 'an array' : 'a typed array';
      throw wrongKind(
        name + member,
        `${array}, or an object with one as in { data, shape }`,
        value,
      );
    }
    checkLength(value, name);
    const { kind, data, copy } = fromList(value, stated, name + member, role, this.types);
    this.#checkRole(kind, name, role, false);
    const operand = new Operand(name, kind, data, [data.length]);
    operand.copyList = copy;
    return operand;
  }

  #kindOfUint16(stated: unknown, name: string, role: Role): Kind {
    const uint16 = this.types.named('uint16');
    if (stated === undefined) {
      const forIntegers = role.accepts(uint16)
        ? "{ data, dtype: 'uint16' } for integers"
        : `for 'uint16' integers convert it with ${role.conversion?.(uint16)}`;
      const forHalves = role.accepts(this.types.named('float16'))
        ? "{ data, dtype: 'float16' } or 'bfloat16' for the bits of those floats"
        : "the bits of 'float16' or 'bfloat16' will not do";
      throw new TypeError(
        `${name} is a Uint16Array, which needs its type stated: ${forHalves}; ${forIntegers}`,
      );
    }
    const type = typeof stated === 'string' ? typeName(stated) : '';
    return isHalf(type) ? this.types.named(type) : uint16;
  }

  /** A conversion is advised only if the user's `data` `holdsElements` that read as numbers. */
  #checkRole(kind: Kind, name: string, role: Role, holdsElements: boolean): void {
    if (role.accepts(kind)) return;
    const types = oneOf(this.types.namesWhere(role.accepts));
    const conversion = holdsElements && !isHalfBits(kind) && role.conversion?.(kind);
    const advice = conversion ? `; convert it with ${conversion}` : '';
    throw new TypeError(`${name} must be of type ${types}, got '${kind.name}'${advice}`);
  }
}

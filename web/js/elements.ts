// Element types, as the module's table lists them, and the typed arrays that hold them.
import type { TypeRow } from './glue.js';

/** The members that all typed arrays share, as far as this package uses them. */
export interface Elements extends ArrayBufferView {
  readonly [Symbol.toStringTag]: string;
  readonly length: number;
  readonly [index: number]: number;
  keys(): unknown;
  set(source: Elements, offset?: number): void;
}

export interface ElementsClass {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): Elements;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Elements;
}

/** An element type, together with a class of array that holds it. */
export interface Kind extends Omit<TypeRow, 'isBuilt'> {
  /** The core's `DataType`. */
  readonly code: number;
  /** This realm's class, and never a subclass such as `Buffer`. */
  readonly Class: ElementsClass;
  readonly size: number;
}

/** What other libraries call our types. */
const SYNONYMS = new Map([
  ['bool', 'uint8'],
  ['uint8_clamped', 'uint8'],
  ['buffer', 'uint8'],
  ['bigint64', 'int64'],
  ['biguint64', 'uint64'],
]);

export function typeName(stated: string): string {
  const name = stated.toLowerCase();
  return SYNONYMS.get(name) ?? name;
}

export const isHalf = (type: string) => type === 'float16' || type === 'bfloat16';
export const isBigInt = (kind: Kind) => kind.isInteger && kind.size === 8;

const arrayTag = (name: string) =>
  `${name.endsWith('int64') ? 'Big' : ''}${name[0].toUpperCase()}${name.slice(1)}Array`;

function kind(row: Omit<TypeRow, 'isBuilt'>, code: number, tag: string): Kind {
  // Not every runtime has Float16Array, and one that lacks it never asks for this kind.
  const Class = (Reflect.get(globalThis, tag) ?? Uint16Array) as ElementsClass;
  const { name, isInteger, isIndex } = row;
  return { name, isInteger, isIndex, code, Class, size: Class.BYTES_PER_ELEMENT };
}

export class Types {
  readonly #byName = new Map<string, Kind>();
  readonly #byTag = new Map<string, Kind>();
  // Most arrays are of the same class as the one before.
  #latestTag = '';
  #latest: Kind | undefined = undefined;

  constructor(table: readonly TypeRow[]) {
    table.forEach((row, code) => {
      const tag = arrayTag(row.name);
      const own = kind(row, code, tag);
      this.#byTag.set(tag, own);
      this.#byName.set(row.name, isHalf(row.name) ? kind(row, code, 'Uint16Array') : own);
    });
    const uint8 = this.named('uint8');
    this.#byTag.set('Uint8ClampedArray', kind(uint8, uint8.code, 'Uint8ClampedArray'));
  }

  /** The kind for a type where no input sets the class. Halves are bits on every runtime. */
  named(name: string): Kind {
    return this.#byName.get(name)!;
  }

  /** Goes by the array's tag, since `instanceof` fails for another realm's. */
  of(data: unknown): Kind | undefined {
    if (!ArrayBuffer.isView(data)) return undefined;
    const tag = (data as Elements)[Symbol.toStringTag];
    if (tag !== this.#latestTag) {
      const found = this.#byTag.get(tag);
      this.#latestTag = tag;
      this.#latest = found;
    }
    return this.#latest;
  }

  namesWhere(test: (kind: Kind) => boolean): string[] {
    return [...this.#byName.values()].filter(test).map(({ name }) => name);
  }
}

function halfToNumber(bits: number): number {
  const sign = bits >> 15 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return (sign * (exponent ? (1024 + fraction) * (1 << exponent) : 2 * fraction)) / 2 ** 25;
}

/** Whether its arrays hold bit patterns, and not the numbers themselves. */
export const isHalfBits = ({ isInteger, Class }: Kind) => !isInteger && Class === Uint16Array;

const singleBits = new Uint32Array(1);
const single = new Float32Array(singleBits.buffer);

/** It is a `bigint` for 64-bit integers. */
export function firstNumber(data: Elements, kind: Kind): number {
  if (!isHalfBits(kind)) return data[0];
  if (kind.name === 'float16') return halfToNumber(data[0]);
  singleBits[0] = data[0] << 16;
  return single[0];
}

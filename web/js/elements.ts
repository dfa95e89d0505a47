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
export interface Kind extends TypeRow {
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

const arrayTag = (name: string) =>
  `${name.endsWith('int64') ? 'Big' : ''}${name[0].toUpperCase()}${name.slice(1)}Array`;

function kind(row: TypeRow, code: number, tag: string): Kind {
  // Not every runtime has Float16Array, and one that lacks it never asks for this kind.
  const Class = (Reflect.get(globalThis, tag) ?? Uint16Array) as ElementsClass;
  const { name, isInteger, isValue, isIndex } = row;
  return { name, isInteger, isValue, isIndex, code, Class, size: Class.BYTES_PER_ELEMENT };
}

export class Types {
  readonly #byName = new Map<string, Kind>();
  readonly #byTag = new Map<string, Kind>();

  constructor(table: readonly TypeRow[]) {
    table.forEach((row, code) => {
      const tag = arrayTag(row.name);
      const own = kind(row, code, tag);
      this.#byTag.set(tag, own);
      this.#byName.set(row.name, row.name === 'float16' ? kind(row, code, 'Uint16Array') : own);
    });
    const [uint8, int64] = [this.named('uint8'), this.named('int64')];
    this.#byTag.set('Uint8ClampedArray', kind(uint8, uint8.code, 'Uint8ClampedArray'));
    // Only a mask may have this type, and a mask is only compared with zero.
    const uint64 = { ...int64, name: 'uint64', isIndex: false };
    this.#byTag.set('BigUint64Array', kind(uint64, int64.code, 'BigUint64Array'));
  }

  /** The kind for a type where no input sets the class. `float16` is bits on every runtime. */
  named(name: string): Kind {
    return this.#byName.get(name)!;
  }

  /** Goes by the array's tag, since `instanceof` fails for another realm's. */
  of(data: unknown): Kind | undefined {
    if (!ArrayBuffer.isView(data)) return undefined;
    return this.#byTag.get((data as Elements)[Symbol.toStringTag]);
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

export const firstNumber = (data: Elements, kind: Kind): number =>
  isHalfBits(kind) ? halfToNumber(data[0]) : data[0];

// Copies a flat plain array into a typed one. An entry is never coerced: it fits, or is refused.
import { isList } from './checks.js';
import { type Elements, isBigInt, isHalf, typeName, type Types } from './elements.js';
import { oneOf, show, wrongKind, wrongValue } from './errors.js';
import type { Role } from './roles.js';

type List = readonly unknown[];
type Writable = Elements & Record<number, number>;

function wrongEntry(name: string, index: number, need: string, entry: unknown): TypeError {
  let advice = '';
  if (Array.isArray(entry)) advice = '; nested lists go in flat, as { data, shape }';
  else if (isList(entry)) advice = '; pass one of these arrays at a time';
  return new TypeError(`${name}[${index}] must be ${need}, got ${show(entry)}${advice}`);
}

function integerAt(list: List, index: number, name: string): number {
  const entry = list[index];
  if (Number.isInteger(entry) || typeof entry === 'boolean' || typeof entry === 'bigint') {
    return Number(entry);
  }
  throw wrongEntry(name, index, 'an integer or a boolean', entry);
}

function copyFloats(list: List, data: Writable, name: string): void {
  for (let i = 0; i < data.length; i++) {
    const entry = list[i] ?? NaN;
    if (typeof entry !== 'number') throw wrongEntry(name, i, 'a number or null', entry);
    data[i] = entry;
  }
}

function copyIntegers(list: List, data: Writable, name: string, type: string): void {
  for (let i = 0; i < data.length; i++) {
    const entry = (data[i] = integerAt(list, i, name));
    if (data[i] !== entry) throw wrongValue(`${name}[${i}]`, `within the range of ${type}`, entry);
  }
}

function copyBigInts(list: List, data: BigInt64Array, name: string, type: string): void {
  for (let i = 0; i < data.length; i++) {
    const given = list[i];
    const entry = (data[i] = typeof given === 'bigint' ? given : BigInt(integerAt(list, i, name)));
    if (data[i] !== entry) throw wrongValue(`${name}[${i}]`, `within the range of ${type}`, given);
  }
}

function copyMask(list: List, data: Writable, name: string): void {
  for (let i = 0; i < data.length; i++) data[i] = integerAt(list, i, name) === 0 ? 0 : 1;
}

function valueType(stated: unknown, otherwise: string, name: string, types: Types): string {
  // This is `ndarray`'s name for a plain array.
  if (stated === undefined || stated === 'array') return otherwise;
  // Numbers said to be halves could be values or their bit patterns.
  const choices = types.namesWhere((kind) => !isHalf(kind.name));
  const type = typeof stated === 'string' ? typeName(stated) : '';
  if (choices.includes(type)) return type;
  throw wrongKind(`${name}'s stated type`, `${oneOf(choices)} for a plain array`, stated);
}

export function fromList(list: List, stated: unknown, name: string, role: Role, types: Types) {
  const { listAs } = role;
  if (!listAs)
    throw new TypeError(`${name} must be a typed array to be written to, got a plain array`);
  const type =
    { mask: 'uint8', indices: 'int32', length: 'float64' }[listAs as string] ??
    valueType(stated, listAs, name, types);
  const kind = types.named(type);
  const data = new kind.Class(list.length) as Writable;
  function copy(): void {
    if (list.length !== data.length) {
      throw new TypeError(`${name} was resized from ${data.length} entries to ${list.length}`);
    }
    if (listAs === 'mask') copyMask(list, data, name);
    else if (isBigInt(kind)) copyBigInts(list, data as unknown as BigInt64Array, name, type);
    else if (kind.isInteger) copyIntegers(list, data, name, type);
    else if (listAs !== 'length') copyFloats(list, data, name);
  }
  copy();
  return { kind, data, copy };
}

// Checks the kinds of options, and that integers fit the core. The core checks their values.
import { oneOf, show, wrongKind, wrongValue } from './errors.js';
import { meaningOf } from './spelling.js';

export const MAX_RANK = 8;
export const MAX_ELEMENTS = 2 ** 31 - 1;

/** Where checked options have a tensor, and a list of any length. The frame takes neither for an option. */
export const TENSOR = Symbol('tensor');
export const LONG_LIST = Symbol('long list');

export type Checked = Record<string, unknown> & { [TENSOR]?: unknown; [LONG_LIST]?: Float64Array };

/** Returns an option in the form that the bindings read, or throws. */
export type Check<T = unknown> = (value: unknown, name: string, checked: Checked) => T;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);

export const unchecked: Check = (value) => value;

/** It is read once all options are. */
export const tensor: Check = (value, _name, checked) => void (checked[TENSOR] = value);

export function flag(value: unknown, name: string): boolean {
  if (typeof value !== 'boolean') throw wrongKind(name, 'true or false', value);
  return value;
}

export function number(value: unknown, name: string): number {
  if (typeof value !== 'number') throw wrongKind(name, 'a number', value);
  return value;
}

const fits = (value: unknown): value is number =>
  typeof value === 'number' && value === (value | 0);

export function integer(value: unknown, name: string): number {
  if (typeof value !== 'number') throw wrongKind(name, 'an integer', value);
  if (!fits(value)) {
    throw wrongValue(name, Number.isInteger(value) ? 'within ±(2^31 - 1)' : 'an integer', value);
  }
  return value | 0;
}

/** For labels and positions. Libraries with 64-bit integers hand them out as `bigint`. */
export function wideInteger(value: unknown, name: string): number {
  const converted = typeof value === 'bigint' ? Number(value) : value;
  if (typeof converted !== 'number') throw wrongKind(name, 'an integer', value);
  if (Number.isSafeInteger(converted)) return converted + 0;
  throw wrongValue(name, Number.isInteger(converted) ? 'within ±(2^53 - 1)' : 'an integer', value);
}

/** Copies a list, so that the caller's code cannot change it or run during the call. */
export function list<T>(
  value: ArrayLike<unknown>,
  name: string,
  check: (entry: unknown, name: string) => T,
  fewest = 1,
  most = MAX_RANK,
): T[] {
  const { length } = value;
  if (length < fewest || length > most) {
    const count = fewest === most ? most : `${fewest} to ${most}`;
    throw new RangeError(`${name} must have ${count} entries, got ${length}`);
  }
  const entries = new Array<T>(length);
  for (let i = 0; i < length; i++) entries[i] = check(value[i], name);
  return entries;
}

const entry = (value: unknown, name: string) =>
  fits(value) ? value : integer(value, `${name}: each entry`);

export function integers(value: unknown, name: string): number[] {
  if (!isList(value)) throw wrongKind(name, 'a list with one integer for each axis', value);
  return list(value, name, entry);
}

export const perAxis = (value: unknown, name: string) =>
  isList(value) ? list(value, name, entry) : integer(value, name);

export const axes = (value: unknown, name: string) =>
  isList(value) ? list(value, name, entry) : [integer(value, name)];

export function shape(value: unknown, name: string): number[] {
  if (!isList(value)) throw wrongKind(name, 'a list of sizes', value);
  const sizes = list(value, name, entry, 0);
  for (const size of sizes) if (size < 0) throw wrongValue(name, 'free of negative sizes', sizes);
  if (elementCount(sizes) > MAX_ELEMENTS) {
    throw wrongValue(name, 'of at most 2^31 - 1 elements', sizes);
  }
  return sizes;
}

export function elementCount(sizes: readonly number[]): number {
  let count = 1;
  for (let axis = 0; axis < sizes.length; axis++) count *= sizes[axis];
  return count;
}

export function bounds(value: unknown, name: string): number[] {
  if (!isList(value)) throw wrongKind(name, '[low, high]', value);
  return list(value, name, number, 2, 2);
}

/** A plain array of this unbounded length could exhaust the engine's heap, which is fatal. */
function longList(
  value: ArrayLike<unknown>,
  name: string,
  checked: Checked,
  check: typeof number,
): undefined {
  const entries = new Float64Array(value.length);
  for (let i = 0; i < entries.length; i++) entries[i] = check(value[i], name);
  checked[LONG_LIST] = entries;
}

export function colour(value: unknown, name: string, checked: Checked): number | undefined {
  if (typeof value === 'number') return value;
  if (!isList(value)) throw wrongKind(name, 'a number or a list of numbers', value);
  if (value.length === 0) throw wrongValue(name, 'a number or a list that is not empty', value);
  return longList(value, name, checked, number);
}

export const manyIntegers =
  (fewest: number): Check =>
  (value, name, checked) => {
    if (!isList(value)) throw wrongKind(name, 'a list of integers', value);
    if (value.length < fewest) {
      throw new RangeError(`${name} must have ${fewest} or more entries, got ${value.length}`);
    }
    return longList(value, `${name}: each entry`, checked, wideInteger);
  };

const padOfAxis = (pad: unknown, name: string) =>
  isList(pad) ? list(pad, `${name}: [before, after]`, entry, 2, 2) : entry(pad, name);

/** Gives before, after, before, after… */
export function pads(value: unknown, name: string, _checked: Checked, fewest = 0): number[] {
  if (!isList(value)) {
    throw wrongKind(name, 'a list with a number or [before, after] for each axis', value);
  }
  const amounts: number[] = [];
  for (const pair of list(value, name, padOfAxis, fewest)) {
    if (typeof pair === 'number') amounts.push(pair, pair);
    else amounts.push(pair[0], pair[1]);
  }
  return amounts;
}

export function word<Word extends string>(words: readonly Word[], value: unknown, name: string) {
  if (typeof value !== 'string') throw wrongKind(name, oneOf(words), value);
  if (words.includes(value as Word)) return value as Word;
  const found = words.find((x) => x === value.toLowerCase());
  if (!found) throw wrongValue(name, oneOf(words), value);
  return found;
}

/** Gives the number of a C++ enumerator, counting from `first`. */
export const enumerator =
  (words: readonly string[], first = 0) =>
  (value: unknown, name: string) =>
    first + words.indexOf(word(words, value, name));

function unknownOption(caller: string, key: string, keys: readonly string[]): TypeError {
  const meant = meaningOf(key, keys);
  const advice = meant ? `did you mean '${meant}'?` : `it takes ${oneOf(keys)}`;
  return new TypeError(`${caller}: unknown option ${show(key)}; ${advice}`);
}

/** What a checker gives where none are stated. */
export const NO_OPTIONS: Checked = Object.freeze({});

/** Returns a function that checks the options of `caller`, and gives those that are defined. */
export function optionChecker(
  caller: string,
  checks: Record<string, Check>,
  required: readonly string[] = [],
): (options: unknown) => Checked {
  const keys = Object.keys(checks);
  const rules = keys.map((key) => ({ key, check: checks[key], name: `${caller}: ${key}` }));
  // A set of options has a bit for each.
  const bits = new Map(keys.map((key, i) => [key, 1 << i]));
  const all = 2 ** keys.length - 1;
  const needed = required.reduce((set, key) => set | bits.get(key)!, 0);

  /** Those that an object may have. To ask for one that it lacks takes longer than to check one. */
  function candidatesOf(options: Record<string, unknown>): number {
    const isLiteral = options.constructor === Object;
    if (!isLiteral && Symbol.iterator in options) throw notOptions(options);
    let listed = 0;
    let count = 0;
    for (const key in options) {
      const bit = bits.get(key);
      if (bit === undefined) throw unknownOption(caller, key, keys);
      listed |= bit;
      count++;
    }
    // A class's getters are not listed, nor are some of an object's own.
    return isLiteral && Object.getOwnPropertyNames(options).length === count ? listed : all;
  }

  const notOptions = (got: unknown) =>
    wrongKind(`${caller}: options`, `an object such as { ${keys[0]} }`, got);

  return (options = NO_OPTIONS) => {
    if (!isObject(options)) throw notOptions(options);
    let left = options === NO_OPTIONS ? needed : needed | candidatesOf(options);
    if (left === 0) return NO_OPTIONS;
    const checked: Checked = {};
    for (let bit; left !== 0; left ^= bit) {
      bit = left & -left;
      const { key, check, name } = rules[31 - Math.clz32(bit)];
      const value = options[key];
      // No check accepts undefined, and each says what it needs.
      if (value === undefined && !(needed & bit)) continue;
      const result = check(value, name, checked);
      if (result !== undefined) checked[key] = result;
    }
    return checked;
  };
}

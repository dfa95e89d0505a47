// The tensors that users give to be written to.
import { type Checked, isObject } from './checks.js';
import type { Elements } from './elements.js';
import type { TensorReader } from './forms.js';
import type { Operand } from './operand.js';
import { coincide, overlap } from './strides.js';

/** A list has no members that count: the frame would take it for an option's values. */
export const memberOf = (object: unknown, key: string) =>
  isObject(object) && !Array.isArray(object) ? object[key] : undefined;

/** Sets a member, on a copy if the object will not have it. */
export function withMember(object: unknown, key: string, value: unknown): unknown {
  const members = object as Checked;
  if (members[key] === value || Reflect.set(members, key, value)) return object;
  return { ...members, [key]: value };
}

/** Returns a written tensor as it was given, with a live array for one that growth has emptied. */
export function revived(written: Operand, { heap, types }: TensorReader): unknown {
  const { given, data, block, address, kind, length } = written;
  if (block || !address || data.length === length) return given;
  // With a `depth`, the user's array is not of the operand's kind.
  const emptied = ArrayBuffer.isView(given) ? given : (given as Checked).data;
  const own = types.of(emptied);
  if (!own || (emptied as Elements).length > 0) return given;
  const live = heap.view(own.Class, address, (length * kind.size) / own.size);
  return given === emptied ? live : withMember(given, 'data', live);
}

const overlapping = (out: Operand, other: string) =>
  new RangeError(`${out.name} overlaps ${other}; it needs memory of its own`);

/** All must be located. An out that `mayBeInput` may be exactly that. */
export function checkApart(
  outs: readonly Operand[],
  input: Operand,
  extra: Operand | undefined,
  mayBeInput: boolean,
): void {
  for (let i = 0; i < outs.length; i++) {
    const out = outs[i];
    const hitsInput = overlap(out, input) && !(mayBeInput && coincide(out, input));
    if (hitsInput || (extra && overlap(out, extra))) throw overlapping(out, 'an input');
    for (let j = 0; j < i; j++) {
      if (overlap(out, outs[j])) throw overlapping(out, outs[j].name.replace(/.*: /, ''));
    }
  }
}

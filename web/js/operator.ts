// Turns a signature and a binding into the function that users call. A call first reads all of the
// user's objects, whose getters may do anything; then locates its tensors; and only then runs.
import * as check from './checks.js';
import type { Checked } from './checks.js';
import { type Content, ELEMENTS } from './contents.js';
import type { Elements, Kind } from './elements.js';
import { wrongKind, wrongValue } from './errors.js';
import type { TensorReader } from './forms.js';
import type { Frame } from './frame.js';
import { applyImageDefaults, asImage } from './images.js';
import { Operand } from './operand.js';
import { INDICES, MASK, outRole, VALUES } from './roles.js';
import { indexing, INDEXINGS } from './signatures/pooling.js';
import { CHANNELS_LAST, type Members, type Signature } from './signatures/signature.js';
import { coincide, overlap } from './strides.js';

/** A list has no members that count: the frame would take it for an option's values. */
const memberOf = (object: unknown, key: string) =>
  check.isObject(object) && !Array.isArray(object) ? object[key] : undefined;

/** Sets a member, on a copy if the object will not have it. */
function withMember(object: unknown, key: string, value: unknown): unknown {
  const members = object as Checked;
  if (members[key] === value || Reflect.set(members, key, value)) return object;
  return { ...members, [key]: value };
}

/** Records on the result of `argMaxPool` how its indices count. A reused `out` may say otherwise. */
function withIndexing(result: unknown, code: unknown): unknown {
  if (code) return withMember(result, 'indexing', INDEXINGS[code as number]);
  Reflect.deleteProperty(result as object, 'indexing');
  return withMember(result, 'indexing', undefined);
}

/** Makes the `indexing` that a pooled result records an option of `maxUnpool`. */
function adoptIndexing(recorded: unknown, options: Checked): void {
  if (recorded === undefined) return;
  const code = indexing(recorded, 'maxUnpool: input.indexing');
  if ((options.indexing ??= code) === code) return;
  const need = `left out or '${INDEXINGS[code]}', which the indices were made with`;
  throw wrongValue('maxUnpool: indexing', need, INDEXINGS[options.indexing as number]);
}

/** Returns a written tensor as it was given, with a live array for one that growth has emptied. */
function revived(given: unknown, written: Operand, { heap, types }: TensorReader) {
  const { data, block, address, kind, length } = written;
  if (block || data.length === length) return given;
  // With a `depth`, the user's array is not of the operand's kind.
  const emptied = ArrayBuffer.isView(given) ? given : (given as Checked).data;
  const own = types.of(emptied);
  if (!own || (emptied as Elements).length > 0) return given;
  const live = heap.view(own.Class, address, (length * kind.size) / own.size);
  return given === emptied ? live : withMember(given, 'data', live);
}

export function createOperator(
  operator: string,
  signature: Signature,
  binding: () => number,
  reader: TensorReader,
  frame: Frame,
) {
  const { heap, types } = reader;
  const { maskOption, listOption, axisOption, spatialOption, inPlace, members } = signature;
  const inputRole = signature.input ?? VALUES;
  const takesAlpha = 'alpha' in signature.options;
  const recordsIndexing = operator === 'argMaxPool' || operator === 'argMinPool';
  const single: Members = { keys: [], contents: [signature.result ?? ELEMENTS] };
  const checkOptions = check.optionChecker(operator, signature.options, signature.required);
  const named = (argument: string) => `${operator}: ${argument}`;
  const inputName = named(operator === 'maxUnpool' ? 'values' : 'input');
  const extraName = named(maskOption ?? listOption ?? 'indices');
  const float64 = types.named('float64');

  function readInput(x: unknown, options: Checked): Operand {
    if (operator !== 'maxUnpool') return reader.read(x, inputName, inputRole);
    if (!check.isObject(x) || !('indices' in x)) {
      throw wrongKind(named('input'), '{ values, indices }', x);
    }
    adoptIndexing(x.indexing, options);
    return reader.read(x.values, inputName, inputRole);
  }

  /** The one tensor or long list that an operator may read beside its input. */
  function readExtra(x: unknown, options: Checked): Operand | undefined {
    if (operator === 'maxUnpool') return reader.read((x as Checked).indices, extraName, INDICES);
    if (maskOption && options[maskOption] !== undefined) {
      const mask = reader.read(options[maskOption], extraName, MASK);
      // The frame would take a plain array for an option's values.
      options[maskOption] = undefined;
      return mask;
    }
    const list = listOption && options[listOption];
    if (!check.isObject(list)) return undefined;
    const entries = list as unknown as Elements;
    return new Operand(extraName, float64, entries, [entries.length]);
  }

  function resultKind(content: Content, { kind }: Operand, options: Checked): Kind {
    const type = content.type(kind, options, operator);
    return type === kind.name ? kind : types.named(type);
  }

  function readOut(
    part: unknown,
    name: string,
    content: Content,
    input: Operand,
    options: Checked,
  ) {
    const wanted = resultKind(content, input, options).name;
    const out = reader.read(part, name, outRole(wanted));
    const { outStandsFor } = content;
    if (out.kind.name === wanted || (outStandsFor && options[outStandsFor] === undefined))
      return out;
    throw wrongKind(name, `of type '${wanted}'`, out.kind.name);
  }

  function checkApart(
    outs: Operand[],
    input: Operand,
    extra: Operand | undefined,
    keys: readonly string[],
  ): void {
    const refuse = (out: Operand, other: string) =>
      new RangeError(`${out.name} overlaps ${other}; it needs memory of its own`);
    for (let i = 0; i < outs.length; i++) {
      const out = outs[i];
      const hitsInput = overlap(out, input) && !(inPlace && coincide(out, input));
      if (hitsInput || (extra && !listOption && overlap(out, extra))) throw refuse(out, 'an input');
      for (let j = 0; j < i; j++) if (overlap(out, outs[j])) throw refuse(out, `out.${keys[j]}`);
    }
  }

  const pooledAxes = (options: Checked) =>
    spatialOption ? (options[spatialOption] as number[]).length : 0;

  /** Whether the results for an image are images. */
  const keepsImage = (options: Checked) =>
    operator === 'pad' || (pooledAxes(options) === 2 && options.layout === CHANNELS_LAST);

  function begin(options: Checked, input: Operand, extra: Operand | undefined): void {
    input.locate(heap);
    extra?.locate(heap);
    frame.begin(options, input, extra, operator === 'fill');
  }

  function runIntoOut(
    options: Checked,
    input: Operand,
    extra: Operand | undefined,
    results: Members,
  ) {
    const { contents, keys } = results;
    let { out } = options;
    const parts: unknown[] = [];
    const outs: Operand[] = [];
    for (let i = 0; i < contents.length; i++) {
      const part = members ? memberOf(out, keys[i]) : out;
      if (part === undefined) {
        throw wrongKind(named('out'), `{ ${keys.join(', ')} }`, out);
      }
      parts.push(part);
      outs.push(
        readOut(part, named(members ? `out.${keys[i]}` : 'out'), contents[i], input, options),
      );
    }

    begin(options, input, extra);
    for (const each of outs) each.locate(heap);
    checkApart(outs, input, extra, keys);
    for (let i = 0; i < outs.length; i++) frame.wantOut(i, outs[i]);
    frame.run(operator, binding);
    for (let i = 0; i < outs.length; i++) frame.takeOut(i, outs[i]);
    for (let i = 0; i < outs.length; i++) {
      const part = revived(parts[i], outs[i], reader);
      if (part !== parts[i]) out = members ? withMember(out, keys[i], part) : part;
    }
    return out;
  }

  function call(x: unknown, options: Checked): unknown {
    const input = readInput(x, options);
    const extra = readExtra(x, options);
    if (input.isImage) applyImageDefaults(options, input, takesAlpha ? pooledAxes(options) : 0);
    const results = members?.(options) ?? single;
    const { contents, keys } = results;

    if (axisOption && options[axisOption] === undefined && options.keepDims === undefined) {
      if (options.out !== undefined) {
        throw new TypeError(
          named(`out needs ${axisOption} or keepDims, or the result is a number`),
        );
      }
      const kind = resultKind(contents[0], input, options);
      begin(options, input, extra);
      frame.wantNumber(kind);
      frame.run(operator, binding);
      return frame.takeNumber(kind);
    }
    if (options.out !== undefined) return runIntoOut(options, input, extra, results);

    begin(options, input, extra);
    for (let i = 0; i < contents.length; i++)
      frame.wantNew(i, resultKind(contents[i], input, options));
    frame.run(operator, binding);
    if (operator === 'fill') return revived(x, input, reader);
    const givesImages = input.isImage && keepsImage(options);
    const take = (i: number) => (givesImages ? asImage(frame.takeNew(i)) : frame.takeNew(i));
    return members ? Object.fromEntries(keys.map((key, i) => [key, take(i)])) : take(0);
  }

  return (x: unknown, userOptions?: unknown): unknown => {
    const options = checkOptions(userOptions);
    const result = call(x, options);
    return recordsIndexing ? withIndexing(result, options.indexing) : result;
  };
}

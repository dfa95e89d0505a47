// Turns a signature and a binding into the function that users call. A call first reads all of the
// user's objects, whose getters may do anything; then locates its tensors; and only then runs.
import * as check from './checks.js';
import type { Checked } from './checks.js';
import type { Elements, Kind } from './elements.js';
import { wrongKind } from './errors.js';
import { FLOAT16_OUT, INDICES, MASK, OUT, type TensorReader, VALUES } from './forms.js';
import type { Frame } from './frame.js';
import type { OperatorName } from './glue.js';
import type { Heap } from './heap.js';
import { Operand } from './operand.js';
import { CHANNELS_LAST, type Content, type Results, SIGNATURES } from './signatures.js';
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

/** Returns a written tensor as it was given, with a live array for one that growth has emptied. */
function revived(given: unknown, { data, block, address, kind, length }: Operand, heap: Heap) {
  if (block || data.length === length) return given;
  const live = heap.view(kind.Class, address, length);
  if (given === data) return live;
  return (given as Checked).data === data ? withMember(given, 'data', live) : given;
}

export function createOperator(
  operator: OperatorName,
  binding: () => number,
  reader: TensorReader,
  frame: Frame,
) {
  const { heap, types } = reader;
  const signature = SIGNATURES[operator];
  const { maskOption, listOption, axisOption, inPlace, resultsWithIndices } = signature;
  const usualResults: Results = signature.results ?? { contents: ['values'] };
  const checkOptions = check.optionChecker(operator, signature.options, signature.required);
  const named = (argument: string) => `${operator}: ${argument}`;
  const inputName = named(operator === 'maxUnpool' ? 'values' : 'input');
  const extraName = named(maskOption ?? listOption ?? 'indices');
  const keys = Object.keys((resultsWithIndices ?? usualResults).pack?.() ?? {});
  const outNames = keys.length > 0 ? keys.map((key) => named(`out.${key}`)) : [named('out')];
  const [int32, float64] = [types.named('int32'), types.named('float64')];

  function readInput(x: unknown): Operand {
    if (operator !== 'maxUnpool') return reader.read(x, inputName, VALUES);
    if (!check.isObject(x) || !('indices' in x)) {
      throw wrongKind(named('input'), '{ values, indices }', x);
    }
    return reader.read(x.values, inputName, VALUES);
  }

  /** The one tensor or long list that an operator may read beside its input. */
  function readExtra(x: unknown, options: Checked): Operand | undefined {
    if (operator === 'maxUnpool') return reader.read((x as Checked).indices, extraName, INDICES);
    const mask = maskOption && options[maskOption];
    if (mask !== undefined) return reader.read(mask, extraName, MASK);
    const list = listOption && options[listOption];
    if (!check.isObject(list)) return undefined;
    const entries = list as unknown as Elements;
    return new Operand(extraName, float64, entries, [entries.length]);
  }

  const askedType = (content: Content, options: Checked) =>
    (content === 'indices' ? options.indexType : options.resultType) as string | undefined;

  function resultKind(content: Content, { kind }: Operand, options: Checked): Kind {
    const asked = askedType(content, options);
    if (content === 'indices') return asked ? types.named(asked) : int32;
    if (content === 'means' && kind.isInteger) return float64;
    if (!asked || asked === kind.name) return kind;
    if (kind.name === 'float16') return types.named(asked);
    throw wrongKind(named('resultType'), `left out for ${kind.name} input`, asked);
  }

  function readOut(
    part: unknown,
    name: string,
    content: Content,
    input: Operand,
    options: Checked,
  ) {
    const wanted = resultKind(content, input, options).name;
    const out = reader.read(part, name, wanted === 'float16' ? FLOAT16_OUT : OUT);
    if (askedType(content, options) && out.kind.name !== wanted) {
      throw wrongKind(name, `of type '${wanted}'`, out.kind.name);
    }
    return out;
  }

  function checkApart(outs: Operand[], input: Operand, extra: Operand | undefined): void {
    const refuse = (out: Operand, other: string) =>
      new RangeError(`${out.name} overlaps ${other}; it needs memory of its own`);
    for (let i = 0; i < outs.length; i++) {
      const out = outs[i];
      const hitsInput = overlap(out, input) && !(inPlace && coincide(out, input));
      if (hitsInput || (extra && !listOption && overlap(out, extra))) throw refuse(out, 'an input');
      for (let j = 0; j < i; j++) if (overlap(out, outs[j])) throw refuse(out, `out.${keys[j]}`);
    }
  }

  function begin(options: Checked, input: Operand, extra: Operand | undefined): void {
    input.locate(heap);
    extra?.locate(heap);
    frame.begin(options, input, extra, operator === 'fill');
  }

  function runIntoOut(
    options: Checked,
    input: Operand,
    extra: Operand | undefined,
    results: Results,
  ) {
    const { contents, pack } = results;
    let { out } = options;
    const parts: unknown[] = [];
    const outs: Operand[] = [];
    for (let i = 0; i < contents.length; i++) {
      const part = pack ? memberOf(out, keys[i]) : out;
      if (part === undefined) {
        throw wrongKind(named('out'), `{ ${keys.slice(0, contents.length).join(', ')} }`, out);
      }
      parts.push(part);
      outs.push(readOut(part, outNames[i], contents[i], input, options));
    }

    begin(options, input, extra);
    for (const each of outs) each.locate(heap);
    checkApart(outs, input, extra);
    for (let i = 0; i < outs.length; i++) frame.wantOut(i, outs[i]);
    frame.run(operator, binding);
    for (let i = 0; i < outs.length; i++) frame.takeOut(i, outs[i]);
    for (let i = 0; i < outs.length; i++) {
      const part = revived(parts[i], outs[i], heap);
      if (part !== parts[i]) out = pack ? withMember(out, keys[i], part) : part;
    }
    return out;
  }

  return (x: unknown, userOptions?: unknown): unknown => {
    const options = checkOptions(userOptions);
    const input = readInput(x);
    const extra = readExtra(x, options);
    if (input.isImage) options.layout ??= CHANNELS_LAST;
    const results = resultsWithIndices && options.indices ? resultsWithIndices : usualResults;
    const { contents, pack } = results;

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
    if (operator === 'fill') return revived(x, input, heap);
    return pack ? pack(...contents.map((_, i) => frame.takeNew(i))) : frame.takeNew(0);
  };
}

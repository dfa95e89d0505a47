// A signature and a binding together. A call first reads all of the user's objects, whose getters
// may do anything; then locates its tensors; and only then runs.
import * as check from './checks.js';
import type { Checked } from './checks.js';
import { type Content, ELEMENTS } from './contents.js';
import type { Elements, Kind } from './elements.js';
import { wrongKind } from './errors.js';
import type { TensorReader } from './forms.js';
import type { Frame, Result } from './frame.js';
import { applyImageDefaults, asImage } from './images.js';
import { adoptIndexing, withIndexing } from './indexing.js';
import { Operand } from './operand.js';
import { checkApart, memberOf, revived, withMember } from './outs.js';
import { INDICES, MASK, outRole, type Role, VALUES } from './roles.js';
import { CHANNELS_LAST, type Members, type Signature } from './signatures/signature.js';

/**
 * Plans the call that is in the frame into the `Prepared` at an address, or for 0, does the call.
 * Returns the core's `StatusCode`.
 */
export type Binding = (prepared: number) => number;

/** A call's arguments, but for `out`. */
export interface Request {
  readonly options: Checked;
  readonly input: Operand;
  /** The one tensor or long list that an operator may read beside its input. */
  readonly extra: Operand | undefined;
  readonly results: Members;
  /** That of the result, if it is a number. */
  readonly numberKind: Kind | undefined;
}

export class Operator {
  /** Whether it changes its input, and has no result. */
  readonly isInPlace: boolean;
  /** Whether its extra is a tensor that is read as it runs, and not an option. */
  readonly readsExtra: boolean;
  /** Whether `out` may be the input itself. */
  readonly mayOverwrite: boolean;
  // Signatures have many shapes, which makes their members slow to read.
  readonly #inputRole: Role;
  readonly #members: Signature['members'];
  readonly #axisOption: Signature['axisOption'];
  readonly #spatialOption: Signature['spatialOption'];
  readonly #takesAlpha: boolean;
  /** Whether it gives a number for an input alone. */
  readonly #reducesBare: boolean;
  readonly #checkOptions: (options: unknown) => Checked;
  readonly #onlyResult: Members;
  readonly #unpools: boolean;
  readonly #recordsIndexing: boolean;
  readonly #inputName: string;
  readonly #extraName: string;
  readonly #outName: string;
  readonly #outNames = new Map<string, string>();

  constructor(
    readonly name: string,
    readonly signature: Signature,
    readonly binding: Binding,
    readonly reader: TensorReader,
    readonly frame: Frame,
  ) {
    const { options, required, extraOption = 'indices', result = ELEMENTS } = signature;
    this.#inputRole = signature.input ?? VALUES;
    this.#members = signature.members;
    this.#axisOption = signature.axisOption;
    this.#spatialOption = signature.spatialOption;
    this.#reducesBare = !!signature.axisOption && !required?.length;
    this.#takesAlpha = 'alpha' in options;
    this.mayOverwrite = !!signature.inPlace;
    this.#unpools = name === 'maxUnpool';
    this.#recordsIndexing = 'indexing' in options && !this.#unpools;
    this.isInPlace = !!signature.input?.isWritten;
    this.readsExtra = this.#unpools || extraOption === 'mask';
    this.#checkOptions = check.optionChecker(name, options, required);
    this.#onlyResult = { keys: [], contents: [result] };
    this.#inputName = `${name}: ${this.#unpools ? 'values' : 'input'}`;
    this.#extraName = `${name}: ${extraOption}`;
    this.#outName = `${name}: out`;
  }

  call(x: unknown, userOptions: unknown): unknown {
    const { frame } = this;
    const options = this.#checkOptions(userOptions);
    if (options === check.NO_OPTIONS && this.#reducesBare) {
      const number = this.#reduceBare(x);
      if (number !== undefined) return number;
    }
    const request = this.#request(x, options);
    const { out } = request.options;
    if (out !== undefined) {
      const outs = this.readOuts(request, out);
      this.locate(request, outs);
      this.layOut(request, outs);
      frame.run(this.name, this.binding, 0);
      for (let i = 0; i < outs.length; i++) frame.takeOut(i, outs[i]);
      return this.finish(request, out, outs);
    }
    this.locate(request);
    this.layOut(request);
    frame.run(this.name, this.binding, 0);
    if (request.numberKind) return frame.takeNumber(request.numberKind);
    if (!this.isInPlace) return this.takeNew(request, true);
    frame.takeChanged(request.input);
    return revived(request.input, this.reader);
  }

  read(x: unknown, userOptions: unknown): Request {
    return this.#request(x, this.#checkOptions(userOptions));
  }

  #request(x: unknown, checked: Checked): Request {
    // The input may add to the options.
    const options = checked === check.NO_OPTIONS ? {} : checked;
    const input = this.#readInput(x, options);
    const extra = this.#readExtra(x, options);
    if (input.isImage) {
      applyImageDefaults(options, input, this.#takesAlpha ? this.#pooledAxes(options) : 0);
    }
    const results = this.#members?.(options) ?? this.#onlyResult;

    let numberKind;
    if (this.#axisOption && (options.axes ?? options.axis ?? options.keepDims) === undefined) {
      if (options.out !== undefined) {
        const need = `${this.#axisOption} or keepDims, or the result is a number`;
        throw new TypeError(`${this.#outName} needs ${need}`);
      }
      numberKind = this.#kindOf(results.contents[0], input.kind, options);
    }
    return { options, input, extra, results, numberKind };
  }

  /** Gives an operand for each result. */
  readOuts({ options, input, results: { keys, contents } }: Request, out: unknown): Operand[] {
    const outs: Operand[] = [];
    for (let i = 0; i < contents.length; i++) {
      const part = keys.length > 0 ? memberOf(out, keys[i]) : out;
      if (part === undefined) throw wrongKind(this.#outName, `{ ${keys.join(', ')} }`, out);
      const name = keys.length > 0 ? this.#nameOfOut(keys[i]) : this.#outName;
      const { outStandsFor } = contents[i];
      const wanted = this.#kindOf(contents[i], input.kind, options).name;
      const operand = this.reader.read(part, name, outRole(wanted));
      if (operand.kind.name !== wanted && !(outStandsFor && options[outStandsFor] === undefined)) {
        throw wrongKind(name, `of type '${wanted}'`, operand.kind.name);
      }
      outs.push(operand);
    }
    return outs;
  }

  locate({ input, extra }: Request, outs?: readonly Operand[]): void {
    const { heap } = this.reader;
    input.locate(heap);
    extra?.locate(heap);
    if (!outs) return;
    for (const out of outs) out.locate(heap);
    checkApart(outs, input, extra, this.mayOverwrite);
  }

  /** Puts a located call into the frame. Without `outs`, its results are new. */
  layOut({ options, input, extra, results, numberKind }: Request, outs?: readonly Operand[]): void {
    const { frame } = this;
    const { contents } = results;
    frame.begin(options, input, extra, this.isInPlace, contents.length);
    if (numberKind) return frame.wantNumber(numberKind);
    for (let i = 0; i < contents.length; i++) {
      if (outs) frame.wantOut(i, outs[i]);
      else frame.wantNew(i, this.#kindOf(contents[i], input.kind, options));
    }
  }

  /** The new results in the frame, in the form that users get. Unless `isFilled`, they are zeros. */
  takeNew(request: Request, isFilled: boolean): unknown {
    const { keys } = request.results;
    if (keys.length === 0) return this.#takeNew(request, 0, isFilled);
    const members: Checked = {};
    for (let i = 0; i < keys.length; i++) members[keys[i]] = this.#takeNew(request, i, isFilled);
    const { indexing } = request.options;
    return this.#recordsIndexing && indexing ? withIndexing(members, indexing) : members;
  }

  /** Gives `out` back, with live arrays for those that growth has emptied. */
  finish({ options, results: { keys } }: Request, out: unknown, outs: readonly Operand[]): unknown {
    for (let i = 0; i < outs.length; i++) {
      const part = revived(outs[i], this.reader);
      if (keys.length === 0) return part;
      if (part !== outs[i].given) out = withMember(out, keys[i], part);
    }
    return this.#recordsIndexing ? withIndexing(out, options.indexing) : out;
  }

  /** A small typed array with no options has nothing to read or to locate. Else gives nothing. */
  #reduceBare(x: unknown): number | undefined {
    const { frame, reader } = this;
    const kind = reader.types.of(x);
    if (!kind || kind.Class === Uint16Array || reader.heap.contains(x as Elements))
      return undefined;
    if (!frame.beginBare(kind, x as Elements)) return undefined;
    const numberKind = this.#kindOf(this.#onlyResult.contents[0], kind, check.NO_OPTIONS);
    frame.wantNumber(numberKind);
    frame.run(this.name, this.binding, 0);
    return frame.takeNumber(numberKind);
  }

  #readInput(x: unknown, options: Checked): Operand {
    if (this.#unpools) {
      if (!check.isObject(x) || !('indices' in x)) {
        throw wrongKind(`${this.name}: input`, '{ values, indices }', x);
      }
      adoptIndexing(x.indexing, options);
      x = x.values;
    }
    return this.reader.read(x, this.#inputName, this.#inputRole);
  }

  #readExtra(x: unknown, options: Checked): Operand | undefined {
    const { reader } = this;
    if (this.#unpools) return reader.read((x as Checked).indices, this.#extraName, INDICES);
    const mask = options[check.TENSOR];
    if (mask !== undefined) return reader.read(mask, this.#extraName, MASK);
    const entries = options[check.LONG_LIST];
    if (!entries) return undefined;
    return new Operand(this.#extraName, reader.types.named('float64'), entries, [entries.length]);
  }

  /** Strings that are put together at each call would cost as much as a small kernel. */
  #nameOfOut(key: string): string {
    let name = this.#outNames.get(key);
    if (name === undefined) this.#outNames.set(key, (name = `${this.#outName}.${key}`));
    return name;
  }

  #kindOf(content: Content, kind: Kind, options: Checked): Kind {
    const type = content.type(kind, options, this.name);
    return type === kind.name ? kind : this.reader.types.named(type);
  }

  #pooledAxes(options: Checked): number {
    return this.#spatialOption ? (options[this.#spatialOption] as number[]).length : 0;
  }

  #takeNew({ input, options }: Request, which: number, isFilled: boolean): Result {
    const result = this.frame.takeNew(which, isFilled);
    if (!input.isImage) return result;
    const poolsImage = this.#pooledAxes(options) === 2 && options.layout === CHANNELS_LAST;
    return poolsImage || this.name === 'pad' ? asImage(result) : result;
  }
}

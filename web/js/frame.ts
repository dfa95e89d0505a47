// Lays out a call in the Wasm memory, so that it takes one crossing. Mirrors web/bindings/frame.hpp.
import { type Checked, elementCount } from './checks.js';
import { type Elements, firstNumber, type Kind } from './elements.js';
import { show, translate } from './errors.js';
import type { Facts } from './glue.js';
import type { Heap } from './heap.js';
import { Operand } from './operand.js';
import { Room } from './room.js';
import { Passage } from './transfer.js';

export const enum Slot {
  input,
  extra,
  firstResult,
}

const SLOT_COUNT = Slot.firstResult + 7;

const enum Form {
  absent,
  dense,
  strided,
  bare,
  unsized,
  number,
}

/** The members of a `Description`, in words, with room for 8 axes. */
const enum Member {
  form,
  type,
  isShared,
  address,
  rank,
  shape,
  strides = shape + 8,
  end = strides + 8,
}

const INVALID_TYPE = 1;

export interface Result {
  data: Elements;
  shape: readonly number[];
  dtype: string;
}

const hashes = new Map<string, number>();

/** The bindings' `Key`. */
function hashOf(key: string): number {
  let hash = hashes.get(key);
  if (hash === undefined) {
    hash = [...key].reduce((bits, letter) => (31 * bits + letter.charCodeAt(0)) >>> 0, 0);
    hashes.set(key, hash);
  }
  return hash;
}

/** A call is: `begin`, one `want…` for each result, `run`, then one `take…` for each result. */
export class Frame {
  readonly #heap: Heap;
  readonly #facts: Facts;
  /** By slot: the ways to the arrays that the core reads or writes by transfers, until the call ends. */
  readonly #passages = new Array<Passage | undefined>(SLOT_COUNT).fill(undefined);
  #hasPassages = false;
  /** By slot: the new results that are too large for their rooms, until they are taken. */
  readonly #large: (Elements | undefined)[] = [];
  /** By slot: the kinds of new results. */
  readonly #kinds: Kind[] = [];
  readonly #rooms: readonly Room[];
  #operator = '';

  constructor(heap: Heap, facts: Facts) {
    this.#heap = heap;
    this.#facts = facts;
    const { rooms, roomBytes } = facts;
    this.#rooms = Array.from(
      { length: SLOT_COUNT },
      (_, slot) => new Room(heap, rooms + slot * roomBytes, roomBytes),
    );
  }

  /** The operands must be located. An input that `isWritten` is not copied whole if other threads could be writing to it too. */
  begin(
    options: Checked,
    input: Operand,
    extra: Operand | undefined,
    isWritten: boolean,
    results: number,
  ): void {
    const { words } = this.#heap.views;
    const after = Slot.firstResult + results;
    if (after < SLOT_COUNT) words[this.#wordOf(after) + Member.form] = Form.absent;
    this.#writeOptions(options);
    if (this.#describe(Slot.input, input, isWritten)) this.#copyIn(Slot.input, input);
    if (!extra) words[this.#wordOf(Slot.extra) + Member.form] = Form.absent;
    else if (this.#describe(Slot.extra, extra, false)) this.#copyIn(Slot.extra, extra);
  }

  /** The same for one result, of an array with no options, if that is small and not empty. */
  beginBare(kind: Kind, data: Elements): boolean {
    const { length } = data;
    if (length === 0 || length * kind.size > this.#facts.roomBytes) return false;
    const { words, doubles } = this.#heap.views;
    const at = this.#writeHead(Slot.input, Form.bare, kind, this.#rooms[Slot.input].address, 1);
    words[at + Member.shape] = length;
    words[this.#wordOf(Slot.extra) + Member.form] = Form.absent;
    words[this.#wordOf(Slot.firstResult + 1) + Member.form] = Form.absent;
    doubles[this.#facts.options >> 3] = 0;
    this.#rooms[Slot.input].whole(kind).set(data);
    return true;
  }

  wantNew(which: number, kind: Kind): void {
    this.#kinds[Slot.firstResult + which] = kind;
    this.#writeHead(Slot.firstResult + which, Form.unsized, kind, 0, 0);
  }

  wantNumber(kind: Kind): void {
    this.#writeHead(Slot.firstResult, Form.number, kind, this.#rooms[Slot.firstResult].address, 0);
  }

  wantOut(which: number, out: Operand): void {
    this.#describe(Slot.firstResult + which, out, false);
  }

  /** Gives the next run its way to an array outside the Wasm memory. */
  attach(slot: number, passage: Passage): void {
    this.#heap.views.words[this.#wordOf(slot) + Member.isShared] = passage.isShared ? 1 : 0;
    this.#hasPassages = true;
    this.#passages[slot] = passage;
  }

  /** Throws the core's failure as `operator`'s. */
  run(operator: string, binding: (argument: number) => number, argument: number): void {
    this.#operator = operator;
    const status = this.#heap.enter(binding, argument);
    if (this.#hasPassages) this.#passages.fill(undefined);
    this.#hasPassages = false;
    if (status !== 0) this.#fail(status);
  }

  /** Unless it `isFilled`, the result is left zero. */
  takeNew(which: number, isFilled: boolean): Result {
    const slot = Slot.firstResult + which;
    const kind = this.#kinds[slot];
    const shape = this.#shapeOf(slot);
    let data;
    if (this.#isInRoom(slot)) {
      data = new kind.Class(elementCount(shape));
      if (isFilled) this.#copyOut(slot, kind, data);
    } else {
      data = this.#large[slot]!;
      this.#large[slot] = undefined;
    }
    return { data, shape, dtype: kind.name };
  }

  /** Where a result that is a number lies, until the memory grows. */
  numberRoom(kind: Kind): Elements {
    return this.#rooms[Slot.firstResult].whole(kind);
  }

  takeNumber(kind: Kind): number {
    return firstNumber(this.numberRoom(kind), kind);
  }

  takeOut(which: number, out: Operand): void {
    const slot = Slot.firstResult + which;
    if (this.#isInRoom(slot)) this.#copyOut(slot, out.kind, out.data);
  }

  /** Delivers an input that was written to. */
  takeChanged(input: Operand): void {
    if (this.#isInRoom(Slot.input)) this.#copyOut(Slot.input, input.kind, input.data);
  }

  // The bindings' imports.

  /** Gives an array to a result that is too large for its room. */
  createResult(slot: number): void {
    const [kind, shape] = [this.#kinds[slot], this.#shapeOf(slot)];
    let data;
    try {
      data = new kind.Class(elementCount(shape));
    } catch (cause) {
      const message = `${this.#operator}: out of memory for a result of shape ${show(shape)}`;
      throw new RangeError(message, { cause });
    }
    this.#large[slot] = data;
    this.attach(slot, new Passage(new Operand('', kind, data, shape), data));
  }

  transfer(slot: number, address: number, inward: number): void {
    this.#passages[slot]!.transfer(this.#heap.views, address, inward !== 0);
  }

  #fail(status: number): never {
    this.#large.length = 0;
    // The core speaks ASCII, and worklets have no `TextDecoder`.
    const { bytes } = this.#heap.views;
    const { message } = this.#facts;
    const text = String.fromCharCode(...bytes.subarray(message, bytes.indexOf(0, message)));
    throw new (status === INVALID_TYPE ? TypeError : RangeError)(translate(this.#operator, text));
  }

  /** Takes the options that are numbers, flags or lists. */
  #writeOptions(options: Checked): void {
    const { doubles } = this.#heap.views;
    let at = this.#facts.options >> 3;
    for (const key in options) {
      const value = options[key];
      if (typeof value === 'number' || typeof value === 'boolean') {
        doubles[at++] = hashOf(key);
        doubles[at++] = -1;
        doubles[at++] = +value;
      } else if (Array.isArray(value)) {
        doubles[at++] = hashOf(key);
        doubles[at++] = value.length;
        for (let i = 0; i < value.length; i++) doubles[at++] = value[i] as number;
      }
    }
    doubles[at] = 0;
  }

  /** Returns whether the operand passes through its room. */
  #describe(slot: number, operand: Operand, isChanged: boolean): boolean {
    const { kind, shape, strides } = operand;
    const isSmall = operand.length * kind.size <= this.#facts.roomBytes;
    const usesRoom =
      isSmall &&
      !operand.address &&
      !operand.isPlaced &&
      operand.isWhole &&
      !(isChanged && operand.isShared);
    let address = 0;
    if (usesRoom) address = this.#rooms[slot].address;
    else if (operand.address) address = operand.address + operand.offset * kind.size;

    const form = strides ? Form.strided : operand.isBare ? Form.bare : Form.dense;
    const at = this.#writeHead(slot, form, kind, address, shape.length);
    const { words } = this.#heap.views;
    // A prepared call attaches its own at each run.
    if (!address && !operand.isPlaced) this.attach(slot, new Passage(operand, operand.data));
    for (let axis = 0; axis < shape.length; axis++) {
      words[at + Member.shape + axis] = shape[axis];
      if (strides) words[at + Member.strides + axis] = strides[axis];
    }
    return usesRoom;
  }

  #writeHead(slot: number, form: Form, kind: Kind, address: number, rank: number): number {
    const { words } = this.#heap.views;
    const at = this.#wordOf(slot);
    words[at + Member.form] = form;
    words[at + Member.type] = kind.code;
    words[at + Member.address] = address;
    words[at + Member.rank] = rank;
    return at;
  }

  #shapeOf(slot: number): number[] {
    const { words } = this.#heap.views;
    const at = this.#wordOf(slot);
    const shape = new Array<number>(words[at + Member.rank]);
    for (let axis = 0; axis < shape.length; axis++) shape[axis] = words[at + Member.shape + axis];
    return shape;
  }

  #copyIn(slot: number, { kind, data, length }: Operand): void {
    if (length > 0) this.#rooms[slot].whole(kind).set(data);
  }

  #copyOut(slot: number, kind: Kind, data: Elements): void {
    if (data.length > 0) data.set(this.#rooms[slot].start(kind, data.length));
  }

  #isInRoom(slot: number): boolean {
    return (
      this.#heap.views.words[this.#wordOf(slot) + Member.address] === this.#rooms[slot].address
    );
  }

  #wordOf(slot: number): number {
    return (this.#facts.tensors >> 2) + slot * Member.end;
  }
}

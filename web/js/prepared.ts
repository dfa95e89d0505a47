// `pp.prepare`: a call that is checked and planned once. A run checks only what can have changed.
import type { Block } from './blocks.js';
import { type Elements, firstNumber } from './elements.js';
import { Slot } from './frame.js';
import type { Views } from './heap.js';
import type { Operand } from './operand.js';
import type { Operator, Request } from './operator.js';
import { checkApart, revived } from './outs.js';
import { Port, Use } from './port.js';
import { DISPOSE } from './resident.js';

/** The exports for web/bindings/prepared.hpp. */
export interface PreparedBindings {
  /** Gives an address, or 0. */
  readonly newPrepared: () => number;
  /** Returns the core's `StatusCode`. */
  readonly runPrepared: (address: number) => number;
}

/** One of the core's plans, and the way to its input. */
interface Plan {
  readonly address: number;
  readonly input: Port;
}

class PreparedCall {
  readonly #operator: Operator;
  readonly #bindings: PreparedBindings;
  readonly #request: Request;
  readonly #out: unknown;
  readonly #outs: readonly Operand[];
  readonly #outPorts: readonly Port[];
  readonly #extraPort: Port | undefined;
  readonly #plan: Plan;
  /** For `run(data)`. It is another plan if the first reads a resident tensor where that lies. */
  readonly #otherPlan: Plan;
  /** The plain outs whose buffers are large enough to hold an input. */
  readonly #roomyOuts: readonly Operand[];
  /** Arrays that share a buffer with an out, and have been found not to overlap it. */
  readonly #neighbours = new WeakSet<Elements>();
  /** Empty once it is disposed. */
  #blocks: Block[] = [];
  /** Those of the heap, when this last made its own. */
  #views: Views | undefined = undefined;
  #number: Elements | undefined = undefined;
  #result: unknown = undefined;

  constructor(operator: Operator, bindings: PreparedBindings, x: unknown, options: unknown) {
    const { reader, isInPlace } = operator;
    this.#operator = operator;
    this.#bindings = bindings;
    const request = (this.#request = operator.read(x, options));
    const { input, extra } = request;
    let { out } = request.options;
    let outs = out === undefined ? [] : operator.readOuts(request, out);
    operator.locate(request, outs);

    try {
      if (out === undefined && !request.numberKind && !isInPlace) {
        // Only planning tells the shape of the results.
        this.#planBy(() => operator.layOut(request));
        out = operator.takeNew(request, false);
        outs = operator.readOuts(request, out);
        this.dispose();
      }
      this.#out = out;
      this.#outs = outs;
      this.#outPorts = outs.map(
        (each, i) => new Port(each, reader, Slot.firstResult + i, Use.written),
      );
      this.#extraPort =
        extra && operator.readsExtra ? new Port(extra, reader, Slot.extra, Use.read) : undefined;
      const inputBytes = input.length * input.kind.size;
      this.#roomyOuts = outs.filter(
        (each) => !each.address && each.buffer.byteLength >= inputBytes,
      );

      const use = isInPlace ? Use.changed : Use.read;
      const port = new Port(input, reader, Slot.input, use);
      this.#otherPlan = this.#plan = this.#planFor(port);
      if (port.isResident)
        this.#otherPlan = this.#planFor(new Port(input, reader, Slot.input, use, true));
      this.#renewViews();
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  run(data: unknown): unknown {
    const { name, frame, reader, isInPlace } = this.#operator;
    const { input, extra, numberKind } = this.#request;
    const extraPort = this.#extraPort;
    const outPorts = this.#outPorts;
    // These may run the user's code, so they come before the checks.
    if (data === undefined) input.copyList?.();
    if (extraPort) extra!.copyList?.();
    while (reader.heap.views !== this.#views) this.#renewViews();

    if (this.#blocks.length === 0) {
      throw new TypeError(`${name}: this prepared call is disposed; prepare it again`);
    }
    const plan = data === undefined ? this.#plan : this.#otherPlan;
    if (data === undefined) plan.input.check();
    else this.#checkOther(data);
    extraPort?.check();
    for (let i = 0; i < outPorts.length; i++) outPorts[i].check();

    plan.input.open(frame, (data as Elements | undefined) ?? plan.input.array);
    extraPort?.open(frame, extraPort.array);
    for (let i = 0; i < outPorts.length; i++) outPorts[i].open(frame, outPorts[i].array);
    frame.run(name, this.#bindings.runPrepared, plan.address);
    if (numberKind) return firstNumber(this.#number!, numberKind);
    for (let i = 0; i < outPorts.length; i++) outPorts[i].close();
    return isInPlace && data !== undefined ? data : this.#result;
  }

  dispose(): void {
    const blocks = this.#blocks;
    this.#blocks = [];
    this.#operator.reader.heap.forget(blocks);
  }

  #planFor(input: Port): Plan {
    const request = this.#request;
    const address = this.#planBy(() => {
      const extra = this.#extraPort?.place() ?? request.extra;
      const outs = this.#outPorts.map((port) => port.place());
      this.#operator.layOut({ ...request, input: input.place(), extra }, outs);
    });
    return { address, input };
  }

  /** Plans the call that `layOut` puts into the frame, and keeps all the memory that this takes. */
  #planBy(layOut: () => void): number {
    const { name, frame, reader, binding } = this.#operator;
    const outOfMemory = () => new RangeError(`${name}: out of memory for its plan`);
    let address = 0;
    frame.run(
      name,
      () => {
        address = this.#bindings.newPrepared();
        if (!address) throw outOfMemory();
        layOut();
        return binding(address);
      },
      0,
    );
    if (!reader.heap.keepBorrowed(this.#blocks)) throw outOfMemory();
    return address;
  }

  #renewViews(): void {
    const operator = this.#operator;
    const { input, numberKind } = this.#request;
    const { views } = operator.reader.heap;
    const ports = [this.#plan.input, this.#otherPlan.input, this.#extraPort, ...this.#outPorts];
    for (const port of ports) port?.renewViews();
    if (numberKind) this.#number = operator.frame.numberRoom(numberKind);
    else if (operator.isInPlace) this.#result = revived(input, operator.reader);
    else this.#result = operator.finish(this.#request, this.#out, this.#outs);
    this.#views = views;
  }

  #checkOther(data: unknown): void {
    const port: Port = this.#otherPlan.input;
    port.checkOther(data);
    const { reader, mayOverwrite } = this.#operator;
    const { input } = this.#request;
    const address = input.addressOf(data, reader.heap);
    let mayOverlap = address !== 0;
    for (let i = 0; i < this.#roomyOuts.length; i++) {
      const out = this.#roomyOuts[i];
      mayOverlap ||= out.buffer === data.buffer || out.isShared;
    }
    if (!mayOverlap || this.#neighbours.has(data)) return;
    checkApart(this.#outs, input.over(data, address), undefined, mayOverwrite);
    this.#neighbours.add(data);
  }
}

export function prepare(
  operator: Operator,
  bindings: PreparedBindings,
  x: unknown,
  options: unknown,
) {
  if (operator.signature.isUnsized) {
    throw new RangeError(
      `prepare: ${operator.name} cannot be prepared, since the size of its result depends on the data`,
    );
  }
  const call = new PreparedCall(operator, bindings, x, options);
  const dispose = () => call.dispose();
  return Object.assign((data?: unknown) => call.run(data), { dispose, [DISPOSE]: dispose });
}

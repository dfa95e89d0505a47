// Gives an instance the operators that its module exports, and `prepare`.
import type { OperatorName } from '../poolpack.js';
import { oneOf, wrongKind, wrongValue } from './errors.js';
import type { TensorReader } from './forms.js';
import type { Frame } from './frame.js';
import { type Binding, Operator } from './operator.js';
import { prepare, type PreparedBindings } from './prepared.js';
import { FILLING } from './signatures/filling.js';
import { FUSED } from './signatures/fused.js';
import { POOLING } from './signatures/pooling.js';
import { REDUCTION } from './signatures/reduction.js';
import type { Signature } from './signatures/signature.js';

const SIGNATURES: Record<OperatorName, Signature> = {
  ...POOLING,
  ...REDUCTION,
  ...FUSED,
  ...FILLING,
};

export type Bindings = Partial<Record<OperatorName, Binding>> & PreparedBindings;

function refuse(name: string): never {
  throw new TypeError(`${name} was left out of this build; the whole of 'poolpack' has it`);
}

export function addOperators(pp: object, glue: Bindings, reader: TensorReader, frame: Frame): void {
  const operators = new Map<string, Operator>();
  const add = (name: string, value: unknown, enumerable: boolean) =>
    Object.defineProperty(pp, name, { value, enumerable, writable: true, configurable: true });

  for (const [name, signature] of Object.entries(SIGNATURES)) {
    const binding = glue[name as OperatorName];
    if (binding) {
      const operator = new Operator(name, signature, binding, reader, frame);
      operators.set(name, operator);
      add(name, (x: unknown, options?: unknown) => operator.call(x, options), true);
    } else {
      add(name, () => refuse(name), false);
    }
  }

  function named(name: unknown): Operator {
    if (typeof name !== 'string')
      throw wrongKind('prepare: name', "an operator's name, such as 'maxPool'", name);
    const operator = operators.get(name);
    if (operator) return operator;
    if (Object.hasOwn(SIGNATURES, name)) refuse(name);
    throw wrongValue('prepare: name', oneOf([...operators.keys()]), name);
  }
  add(
    'prepare',
    (name: unknown, x: unknown, options?: unknown) => prepare(named(name), glue, x, options),
    true,
  );
}

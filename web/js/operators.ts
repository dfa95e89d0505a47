// Gives an instance the operators that its module exports.
import type { TensorReader } from './forms.js';
import type { Frame } from './frame.js';
import { createOperator } from './operator.js';
import { FILLING } from './signatures/filling.js';
import { FUSED } from './signatures/fused.js';
import { POOLING } from './signatures/pooling.js';
import { REDUCTION } from './signatures/reduction.js';
import type { Signature } from './signatures/signature.js';

const SIGNATURES = { ...POOLING, ...REDUCTION, ...FUSED, ...FILLING };

export type OperatorName = keyof typeof SIGNATURES;

/** Each returns the core's `StatusCode`. */
export type Bindings = Partial<Record<OperatorName, () => number>>;

const leftOut = (name: string) =>
  new TypeError(`${name} was left out of this build; the whole of 'poolpack' has it`);

export function addOperators(pp: object, glue: Bindings, reader: TensorReader, frame: Frame): void {
  for (const [name, signature] of Object.entries<Signature>(SIGNATURES)) {
    const binding = glue[name as OperatorName];
    const refuse = () => {
      throw leftOut(name);
    };
    Object.defineProperty(pp, name, {
      value: binding ? createOperator(name, signature, binding, reader, frame) : refuse,
      enumerable: !!binding,
      writable: true,
      configurable: true,
    });
  }
}

// What a result holds decides its type.
import type { Checked } from './checks.js';
import { isBigInt, isHalf, type Kind } from './elements.js';
import { wrongKind } from './errors.js';

export interface Content {
  /** `operator` starts the message if the options ask for a type that the input cannot give. */
  readonly type: (input: Kind, options: Checked, operator: string) => string;
  /** The option that the type of an `out` stands in for. */
  readonly outStandsFor?: string;
}

/** What `resultType` asks for, or else the usual type for the input. */
const chosen = (usual: (input: Kind, options: Checked) => string): Content => ({
  type: (input, options) => (options.resultType as string | undefined) ?? usual(input, options),
});

export const LINEAR = 0;

export const ELEMENTS: Content = { type: (input) => input.name };
export const INTEGERS: Content = { type: () => 'int32' };
export const PROBABILITIES: Content = { type: () => 'float32' };
export const AVERAGES = chosen((input) => (isBigInt(input) ? 'float64' : input.name));
export const MEANS = chosen((input) => (input.isInteger ? 'float64' : input.name));
export const STATISTICS = chosen((input) =>
  input.isInteger || input.size === 8 ? 'float64' : 'float32',
);
export const QUANTILES = chosen((input, { method = LINEAR }) =>
  isBigInt(input) && method === LINEAR ? 'float64' : input.name,
);

export const POSITIONS: Content = {
  type: (_, options) => (options.indexType as string | undefined) ?? 'int32',
  outStandsFor: 'indexType',
};

/** The input's type, or `float32` for halves. */
export const WIDENED: Content = {
  type(input, { resultType = input.name }, operator) {
    if (resultType === input.name) return input.name;
    if (isHalf(input.name) && resultType === 'float32') return resultType;
    const need = isHalf(input.name) ? "'float32' or left out" : 'left out';
    throw wrongKind(`${operator}: resultType`, `${need} for ${input.name} input`, resultType);
  },
  outStandsFor: 'resultType',
};

import type { AxisPadding, BorderOption, ViewOptions } from './options.js';
import type { AsImage, Given, Signature, Values } from './results.js';
import type { Input, ValueArray } from './tensors.js';

export interface FillOptions extends ViewOptions {
  /** A number, or a colour: one number for each element of the last axis. */
  value: number | ArrayLike<number>;
}

export interface PadOptions extends BorderOption {
  /** One entry for each axis. */
  padding: readonly AxisPadding[];
  /** 0 by default. It does not go with a `border`. */
  value?: FillOptions['value'] | undefined;
}

export interface FillingSignatures<X, O> {
  /** Fills a tensor or a box of it, in place. */
  fill: Signature<FillOptions, X, never, Input<ValueArray>>;
  pad: Signature<PadOptions, Given<O, Values<X> & AsImage<X>>>;
}

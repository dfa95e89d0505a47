// The options of more than one family of operators.

export type Sizes = readonly number[];
export type AnyCase<Word extends string> = Word | Uppercase<Word>;
export type IndexType = 'int32' | 'uint8';

export type Layout = AnyCase<'nhwc' | 'nchw'>;

/** The same amount on both sides of an axis, or `[before, after]`. */
export type AxisPadding = number | Sizes;

export interface IgnoreOption {
  /** `NaN` or a no-data value. Elements equal to it take no part. */
  ignore?: number | undefined;
}

export interface ResultTypeOption {
  resultType?: 'float32' | 'float64' | undefined;
}

export interface SpreadOption {
  /** The divisor is the count less this: 0 as in NumPy, or 1 as in pandas. */
  ddof: 0 | 1;
}

export interface MethodOption {
  /** What to give between two elements. The default is `'linear'`. */
  method?: AnyCase<'linear' | 'lower' | 'higher'> | undefined;
}

export interface QuantileOption extends MethodOption {
  /** From 0 to 1. */
  q: number;
}

export interface BorderOption {
  /**
   * What the padding holds: nothing, which is the default; `'edge'` (a a a | a b c); `'symmetric'`
   * (c b a | a b c); `'mirror'` (d c b | a b c); or `'wrap'`.
   */
  border?: AnyCase<'none' | 'edge' | 'symmetric' | 'mirror' | 'wrap'> | undefined;
}

export interface ViewOptions {
  /** The box's corner: the origin by default. */
  start?: Sizes | undefined;
  /** Everything from `start` on, by default. */
  size?: Sizes | undefined;
}

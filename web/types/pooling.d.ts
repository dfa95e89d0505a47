import type {
  AnyCase,
  AxisPadding,
  BorderOption,
  IgnoreOption,
  Layout,
  MethodOption,
  QuantileOption,
  ResultTypeOption,
  Sizes,
  SpreadOption,
} from './options.js';
import type {
  AsImage,
  Averages,
  Given,
  Indices,
  Quantiles,
  Ranked,
  Signature,
  Statistics,
  Values,
} from './results.js';
import type { IndexInput, Input, MaskInput, Output } from './tensors.js';

export interface WindowOptions {
  /** One size for each spatial axis, one to three of them. */
  window: Sizes;
  /** Required, except with `'same'`, `'same-lower'` or `'causal'` padding, where it is 1. */
  strides?: number | Sizes | undefined;
  dilations?: number | Sizes | undefined;
  /** `'causal'` gives a trailing window. */
  padding?:
    | number
    | readonly AxisPadding[]
    | AnyCase<'valid' | 'same' | 'same-lower' | 'causal'>
    | undefined;
  /** Rounds the output size up, then drops a last window that would start past the input. */
  ceilMode?: boolean | undefined;
  /** Required if there is a channel axis, except for an image. */
  layout?: Layout | undefined;
  /** A window with fewer elements gives `ignore`, or else NaN. */
  minCount?: number | undefined;
}

export interface PoolOptions extends WindowOptions, BorderOption, IgnoreOption {
  /** `[low, high]` on the result. */
  clamp?: readonly number[] | undefined;
}

export interface FootprintOption {
  /** The taps that take part: a mask of the window's shape, or a round brush. */
  footprint?: MaskInput | AnyCase<'ellipse'> | undefined;
}

export interface ExtremePoolOptions extends PoolOptions, FootprintOption {}

export interface AlphaOption {
  /**
   * Weights the colours of RGBA bytes by their alpha. That is the default for such an image, unless
   * `ignore` or `resultType` is given.
   */
  alpha?: boolean | undefined;
}

export interface AveragePoolOptions extends ExtremePoolOptions, AlphaOption, ResultTypeOption {
  /** Whether declared padding counts in the divisor. */
  countPadding?: boolean | undefined;
}

export interface ArgMaxPoolOptions extends WindowOptions, IgnoreOption {
  /** A position among the spatial axes (the default), in the whole input, or in the window. */
  indexing?: AnyCase<'plane' | 'flat' | 'window'> | undefined;
}

export interface MaxUnpoolOptions extends Partial<ArgMaxPoolOptions> {
  /** The spatial size before pooling. */
  outputSize: Sizes;
  fill?: number | undefined;
}

export interface AdaptivePoolOptions extends IgnoreOption {
  outputSize: Sizes;
  layout?: Layout | undefined;
}

export type MorphologyOptions = Pick<
  ExtremePoolOptions,
  'window' | 'dilations' | 'footprint' | 'layout' | 'ignore'
>;

export interface ModePoolOptions
  extends WindowOptions, BorderOption, FootprintOption, IgnoreOption {}
export interface SumPoolOptions extends ModePoolOptions, ResultTypeOption {}
export interface MedianPoolOptions extends SumPoolOptions, MethodOption {}
export interface QuantilePoolOptions extends SumPoolOptions, QuantileOption {}
export interface VariancePoolOptions extends Omit<SumPoolOptions, 'footprint'>, SpreadOption {}

export interface PoolingSignatures<X, O> {
  maxPool: Pool<ExtremePoolOptions, X, O, Values<X>>;
  minPool: Pool<ExtremePoolOptions, X, O, Values<X>>;
  averagePool: Pool<AveragePoolOptions, X, O, Averages<X, O>>;
  /** The square root of the sum of squares. */
  l2Pool: Pool<WindowOptions & BorderOption, X, O, Values<X, 'float32'>>;
  argMaxPool: ArgPool<X, O>;
  argMinPool: ArgPool<X, O>;
  /** Scatters the result of `argMaxPool` or `argMinPool` back, by the `indexing` that it names. */
  maxUnpool: Signature<
    MaxUnpoolOptions,
    Given<O, X extends { values: infer V } ? Values<V> & AsImage<V> : never>,
    Output,
    Ranked<Input, IndexInput> & Pick<ArgMaxPoolOptions, 'indexing'>
  >;
  /** Minima and then maxima, which removes bright specks and shifts nothing. */
  opening: Pool<MorphologyOptions, X, O, Values<X>>;
  /** Maxima and then minima, which fills dark specks and shifts nothing. */
  closing: Pool<MorphologyOptions, X, O, Values<X>>;
  adaptiveMaxPool: Pool<AdaptivePoolOptions, X, O, Values<X>>;
  adaptiveMinPool: Pool<AdaptivePoolOptions, X, O, Values<X>>;
  adaptiveAveragePool: Pool<
    AdaptivePoolOptions & AlphaOption & ResultTypeOption,
    X,
    O,
    Averages<X, O>
  >;
}

export interface WindowStatisticSignatures<X, O> {
  sumPool: Pool<SumPoolOptions, X, O, Statistics<X, O>>;
  variancePool: Pool<VariancePoolOptions, X, O, Statistics<X, O>>;
  stdPool: Pool<VariancePoolOptions, X, O, Statistics<X, O>>;
  medianPool: Pool<MedianPoolOptions, X, O, Quantiles<X, O>>;
  quantilePool: Pool<QuantilePoolOptions, X, O, Quantiles<X, O>>;
  /** The most common of some integers; among equally common ones, the least. */
  modePool: Pool<ModePoolOptions, X, O, Values<X, 'int32'>>;
}

type Pool<Options, X, O, Result> = Signature<Options, Given<O, Result & AsImage<X>>>;

type ArgPool<X, O> = Signature<
  ArgMaxPoolOptions,
  Given<O, Ranked<Values<X> & AsImage<X>, Indices & AsImage<X>>> & {
    /** How the indices count, unless that is `'plane'`. */
    indexing?: 'flat' | 'window';
  },
  Ranked<Output, Output>
>;

export {};

import type {
  IgnoreOption,
  IndexType,
  MethodOption,
  QuantileOption,
  ResultTypeOption,
  Sizes,
  SpreadOption,
} from './options.js';
import type {
  Chosen,
  Given,
  Indices,
  Means,
  Option,
  Quantiles,
  Ranked,
  Reduced,
  Signature,
  Statistics,
  Typed,
  Values,
} from './results.js';
import type { MaskInput, Output } from './tensors.js';

export interface ReduceOptions extends IgnoreOption {
  /** All axes by default. */
  axes?: number | Sizes | undefined;
  keepDims?: boolean | undefined;
  /** Goes with a single axis. Elements whose entry is 0 are left out. */
  mask?: MaskInput | undefined;
}

export interface ArgOptions<Type extends IndexType = IndexType> extends IgnoreOption {
  /** By default the index is into the whole input. */
  axis?: number | undefined;
  keepDims?: boolean | undefined;
  /** `'uint8'` suits an axis of at most 256. */
  indexType?: Type | undefined;
}

export interface SoftmaxOptions<Type extends ResultType = ResultType> extends AlongAxis<Type> {
  /** Divides the input first. From 1e-30 to 1e30. */
  temperature?: number | undefined;
}

export interface TopKOptions<Type extends ResultType = ResultType>
  extends AlongAxis<Type>, IgnoreOption {
  k: number;
  /** True by default. */
  largest?: boolean | undefined;
}

export type EnvelopeOptions<WithIndices extends boolean = false> = IgnoreOption & {
  axis?: number | undefined;
  /** Adds `minIndices` and `maxIndices`. */
  indices?: WithIndices | undefined;
  /** Further members of the result. */
  statistics?: readonly BucketStatistic[] | undefined;
} & (
    | { buckets: number; bucketSize?: undefined; edges?: undefined }
    | { bucketSize: number; buckets?: undefined; edges?: undefined }
    | { edges: ArrayLike<number> | BigInt64Array; buckets?: undefined; bucketSize?: undefined }
  );

export interface TopPOptions extends IgnoreOption {
  /** The probability to reach: above 0, and 1 keeps all. */
  p: number;
  /** Only the best so many take part. */
  k?: number | undefined;
  temperature?: SoftmaxOptions['temperature'];
}

export interface AxisSignatures<X, O> {
  reduceMax: Reduction<unknown, O, Values<X>>;
  reduceMin: Reduction<unknown, O, Values<X>>;
  /** The mean of integers is a `float64`. */
  reduceMean: Reduction<ResultTypeOption, O, Means<X, O>>;
  reduceSum: Reduction<ResultTypeOption, O, Statistics<X, O>>;
  reduceVariance: Reduction<ResultTypeOption & SpreadOption, O, Statistics<X, O>>;
  reduceStd: Reduction<ResultTypeOption & SpreadOption, O, Statistics<X, O>>;
  argMax: Signature<ArgOptions, Reduced<O, 'axis', Indices<O>>>;
  argMin: Signature<ArgOptions, Reduced<O, 'axis', Indices<O>>>;
  /** Best first. NaN ranks above every number. */
  topK: Signature<
    TopKOptions,
    Given<O, Ranked<Chosen<O, Values<X>>, Indices>>,
    Ranked<Output, Output>
  >;
  /** The likeliest tokens of one row of logits, until their probabilities reach `p`. */
  topP: Signature<TopPOptions, Ranked<Typed<'float32'>, Indices>, never>;
  softmax: Signature<SoftmaxOptions, Given<O, Chosen<O, Values<X, 'float32'>>>>;
  logSoftmax: Signature<SoftmaxOptions, Given<O, Chosen<O, Values<X, 'float32'>>>>;
  /** The minimum and maximum of each bucket, in one pass. */
  envelope: Signature<
    EnvelopeOptions<boolean>,
    Given<O, Envelope<X, O>>,
    Record<'min' | 'max', Output> &
      Partial<Record<'minIndices' | 'maxIndices' | BucketStatistic, Output>>
  >;
}

export interface AxisRankSignatures<X, O> {
  reduceMedian: Reduction<ResultTypeOption & MethodOption, O, Quantiles<X, O>>;
  reduceQuantile: Reduction<ResultTypeOption & QuantileOption, O, Quantiles<X, O>>;
}

type Reduction<Own, O, Result> = Signature<ReduceOptions & Own, Reduced<O, 'axes', Result>>;

type ResultType = 'float32' | undefined;
type BucketStatistic = 'mean' | 'rms' | 'count';

interface AlongAxis<Type> {
  /** The last by default. */
  axis?: number | undefined;
  /** Widens the result for `float16` or `bfloat16` input. */
  resultType?: Type;
}

type Envelope<X, O> = { min: Values<X>; max: Values<X> } & Positions<Option<O, 'indices'>> & {
    [Key in EntryOf<Option<O, 'statistics'>>]: Key extends 'count'
      ? Typed<'int32'>
      : Statistics<X, never>;
  };

type EntryOf<List> = List extends readonly (infer Entry extends string)[] ? Entry : never;

type Positions<Flag, Members = Record<'minIndices' | 'maxIndices', Indices>> = true extends Flag
  ? false extends Flag
    ? Partial<Members>
    : Members
  : unknown;

export {};

// The public API. It is written by hand, so that it serves `import` and `require` alike and needs
// neither the DOM's types nor Node's. web/js is checked against it.
import type { Instance, OperatorName, Operators } from './types/instance.js';
import type { LoadSyncOptions, ModuleOptions, Target } from './types/loading.js';

export type * from './types/common.js';
export type { FillOptions, PadOptions } from './types/filling.js';
export type { FindPeaksOptions, LabelMapOptions } from './types/fused.js';
export type { OperatorName } from './types/instance.js';
export type {
  AdaptivePoolOptions,
  AlphaOption,
  ArgMaxPoolOptions,
  AveragePoolOptions,
  ExtremePoolOptions,
  MaxUnpoolOptions,
  MedianPoolOptions,
  ModePoolOptions,
  MorphologyOptions,
  PoolOptions,
  QuantilePoolOptions,
  SumPoolOptions,
  VariancePoolOptions,
  WindowOptions,
} from './types/pooling.js';
export type {
  ArgOptions,
  EnvelopeOptions,
  ReduceOptions,
  SoftmaxOptions,
  TopKOptions,
  TopPOptions,
} from './types/reduction.js';

export interface LoadOptions extends ModuleOptions {
  /**
   * How many threads may share a call, the caller's included: 1 by default. A number that cannot be
   * had rejects, where `'auto'` makes do with 1. A page must be cross-origin isolated.
   */
  threads?: number | 'auto' | 'AUTO' | undefined;
}

export interface Poolpack extends Instance<OperatorName>, Operators<OperatorName> {}

/** Starts an independent instance of the best module that this engine can run. */
export function load(options?: LoadOptions): Promise<Poolpack>;

/** Starts an instance with no `await`, for worklets and edge runtimes. */
export function loadSync(options?: LoadSyncOptions): Poolpack;

/** The target that `load` would try first. */
export function detectTarget(): Target;

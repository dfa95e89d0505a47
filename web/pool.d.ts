// `poolpack/pool`: the poolings, `fill` and `pad`.
import type { Instance, Operators } from './types/instance.js';
import type { LoadSyncOptions, ModuleOptions, Target } from './types/loading.js';
import type { FillingSignatures } from './types/filling.js';
import type { PoolingSignatures } from './types/pooling.js';

export type * from './types/common.js';
export type { FillOptions, PadOptions } from './types/filling.js';
export type {
  AdaptivePoolOptions,
  AlphaOption,
  ArgMaxPoolOptions,
  AveragePoolOptions,
  ExtremePoolOptions,
  MaxUnpoolOptions,
  MorphologyOptions,
  PoolOptions,
  WindowOptions,
} from './types/pooling.js';

export type OperatorName =
  keyof PoolingSignatures<never, never> | keyof FillingSignatures<never, never>;
export type LoadOptions = ModuleOptions;
export interface Poolpack extends Instance<OperatorName>, Operators<OperatorName> {}

/** Starts an independent instance of the best module that this engine can run. */
export function load(options?: LoadOptions): Promise<Poolpack>;

/** Starts an instance with no `await`, for worklets and edge runtimes. */
export function loadSync(options?: LoadSyncOptions): Poolpack;

/** The target that `load` would try first. */
export function detectTarget(): Target;

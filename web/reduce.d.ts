// `poolpack/reduce`: the operators along an axis, but for medians and quantiles.
import type { Instance, Operators } from './types/instance.js';
import type { LoadSyncOptions, ModuleOptions, Target } from './types/loading.js';
import type { AxisSignatures } from './types/reduction.js';

export type * from './types/common.js';
export type {
  ArgOptions,
  EnvelopeOptions,
  ReduceOptions,
  SoftmaxOptions,
  TopKOptions,
  TopPOptions,
} from './types/reduction.js';

export type OperatorName = keyof AxisSignatures<never, never>;
export type LoadOptions = ModuleOptions;
export interface Poolpack extends Instance<OperatorName>, Operators<OperatorName> {}

/** Starts an independent instance of the best module that this engine can run. */
export function load(options?: LoadOptions): Promise<Poolpack>;

/** Starts an instance with no `await`, for worklets and edge runtimes. */
export function loadSync(options?: LoadSyncOptions): Poolpack;

/** The target that `load` would try first. */
export function detectTarget(): Target;

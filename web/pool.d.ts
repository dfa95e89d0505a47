// `poolpack/pool`: the operators that pool and fill.
import type * as Whole from './poolpack.js';

export * from './poolpack.js';

type Operators =
  | 'maxPool'
  | 'minPool'
  | 'averagePool'
  | 'l2Pool'
  | 'argMaxPool'
  | 'argMinPool'
  | 'maxUnpool'
  | 'adaptiveMaxPool'
  | 'adaptiveMinPool'
  | 'adaptiveAveragePool'
  | 'opening'
  | 'closing'
  | 'fill'
  | 'pad';

export type Poolpack = Whole.Only<Operators>;
export type LoadOptions = Omit<Whole.LoadOptions, 'threads'>;

/** Starts an independent instance of the best module that this engine can run. */
export function load(options?: LoadOptions): Promise<Poolpack>;

/** Starts an instance with no `await`, for worklets and edge runtimes. */
export function loadSync(options?: Whole.LoadSyncOptions): Poolpack;

// The rest is not exported.
export {};

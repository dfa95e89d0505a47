import type { AnyCase, IgnoreOption, IndexType, Layout, Sizes } from './options.js';
import type { Given, Indices, Signature, Values } from './results.js';

export interface FindPeaksOptions extends IgnoreOption {
  /** One odd size for each spatial axis. */
  window: Sizes;
  layout?: Layout | undefined;
  /** Peaks are strictly above it, and valleys below. */
  threshold?: number | undefined;
  /** The most peaks to give, over all batches and channels. */
  limit?: number | undefined;
  /** `'first'` drops an element if an equal one comes before it in its window. */
  plateaus?: AnyCase<'all' | 'first'> | undefined;
  /** `false` finds valleys. */
  largest?: boolean | undefined;
}

export interface LabelMapOptions<Type extends IndexType = IndexType> {
  /** `[height, width]`. */
  size: Sizes;
  /** Required, except for an image. */
  layout?: Layout | undefined;
  alignCorners?: boolean | undefined;
  indexType?: Type | undefined;
  /** What to write for each channel, in place of its index. */
  labels?: ArrayLike<number> | undefined;
  /** A pixel whose best value is not above it gets `background`. Give both or neither. */
  threshold?: number | undefined;
  background?: number | undefined;
}

export interface FusedSignatures<X, O> {
  /** Local maxima, highest first, shaped `[n]` and `[n, rank]`. */
  findPeaks: Signature<FindPeaksOptions, { values: Values<X>; coordinates: Indices }, never>;
  /** Resizes every channel bilinearly, and gives the best channel of each pixel. */
  labelMap: Signature<LabelMapOptions, Given<O, Indices<O>>>;
}

// Every operator as docs/semantics.md defines it, one element at a time and in float64.
// Results are `{ numbers, shape, dtype }`; float sums add the `slack` that each element may have.
// Nothing is worked out until it is read, and `at` reads one element, for the benchmark's large jobs.
// 64-bit integers are read as doubles, so it is exact only for those that a double holds.
import { ALONG_AXES } from './reference/axes.mjs';
import { FILLING } from './reference/filling.mjs';
import { FUSED } from './reference/fused.mjs';
import { POOLING } from './reference/pooling.mjs';

export const reference = { ...POOLING, ...ALONG_AXES, ...FUSED, ...FILLING };

// A result of `argMaxPool` says how its indices count, and `maxUnpool` goes by that.
import type { Checked } from './checks.js';
import { wrongValue } from './errors.js';
import { withMember } from './outs.js';
import { indexing, INDEXINGS } from './signatures/pooling.js';

/** A reused `out` may say otherwise. */
export function withIndexing(result: unknown, code: unknown): unknown {
  if (code) return withMember(result, 'indexing', INDEXINGS[code as number]);
  if (!('indexing' in (result as object))) return result;
  Reflect.deleteProperty(result as object, 'indexing');
  return withMember(result, 'indexing', undefined);
}

export function adoptIndexing(recorded: unknown, options: Checked): void {
  if (recorded === undefined) return;
  const code = indexing(recorded, 'maxUnpool: input.indexing');
  if ((options.indexing ??= code) === code) return;
  const need = `left out or '${INDEXINGS[code]}', which the indices were made with`;
  throw wrongValue('maxUnpool: indexing', need, INDEXINGS[options.indexing as number]);
}

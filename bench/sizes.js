// The two measures that are not times.
/** @import { SizeRow } from './types.js' */
/** @import { Instance, Library } from './web/entrants/poolpack.js' */
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

import { MODULES } from './web/sets.js';

const MIB = 2 ** 20;

/**
 * Zeros and one spike: the answers are known, and untouched pages cost the machine nothing.
 * @type {(length: number, position: number) => Float32Array}
 */
const spike = (length, position) => new Float32Array(length).fill(1, position, position + 1);

/** @type {(bytes: number) => (pp: Instance) => void} */
const reduceMaxOf = (bytes) => (pp) =>
  assert.equal(pp.reduceMax(spike(bytes / 4, bytes / 4 - 1)), 1);

/** @type {Record<string, (pp: Instance) => void>} */
const BIG_JOBS = {
  'reduceMax of 600 MiB': reduceMaxOf(600 * MIB),
  'reduceMax of 2.5 GiB, more than Wasm can hold': reduceMaxOf(2560 * MIB),
  'envelope of 600 MiB': (pp) => {
    const { max } = pp.envelope(spike(150 * MIB, 100 * MIB), { buckets: 1200 });
    assert.deepEqual(max.data, spike(1200, 800));
  },
  'argMax of [1,150,1024,1024] along axis 1': (pp) => {
    const scores = { data: spike(150 * MIB, 149 * MIB + 7), shape: [1, 150, 1024, 1024] };
    assert.deepEqual(pp.argMax(scores, { axis: 1 }).data, new Int32Array(MIB).fill(149, 7, 8));
  },
  '15×15 maxPool of a 16384×16384 mask': (pp) => {
    const side = 16384;
    const [data, expected] = [new Uint8Array(side * side), Buffer.alloc(side * side)];
    data[9000 * side + 9000] = 1;
    for (let y = 8993; y <= 9007; y++) expected.fill(1, y * side + 8993, y * side + 9008);
    const dilated = pp.maxPool(
      { data, shape: [side, side] },
      { window: [15, 15], padding: 'same' },
    );
    assert.ok(expected.equals(dilated.data), 'the dilated mask is wrong');
  },
};

/**
 * The size of a fresh instance's memory after each big job.
 * @type {(library: Library, progress: (line: string) => void) => Promise<SizeRow[]>}
 */
export async function measureMemory(library, progress) {
  const rows = [];
  for (const [name, job] of Object.entries(BIG_JOBS)) {
    progress(`memory: ${name}`);
    const pp = await library.load();
    job(pp);
    rows.push({ name, bytes: pp.memory().bytes });
  }
  return rows;
}

/**
 * What a page downloads, for each module that has been built.
 * @type {(dist: string) => SizeRow[]}
 */
export function measureDownload(dist) {
  const gzipped = (/** @type {string} */ file) => gzipSync(readFileSync(file), { level: 9 }).length;
  const script = gzipped(join(dist, 'browser.js'));
  return MODULES.flatMap((target) => {
    const file = join(dist, 'wasm', `${target}.wasm`);
    return existsSync(file)
      ? [{ name: `JavaScript and ${target}`, bytes: script + gzipped(file) }]
      : [];
  });
}

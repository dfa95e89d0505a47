// The two measures that are not times. `node bench/sizes.js [DIST]` prints the table of downloads.
/** @import { SizeRow } from './types.js' */
/** @import { Instance, Library } from './web/entrants/poolpack.js' */
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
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

/** The folder of each entry point within dist. */
const ENTRIES = { poolpack: '.', 'poolpack/reduce': 'reduce', 'poolpack/pool': 'pool' };

/**
 * What a page downloads for one entry point, gzipped: the script with each module, and the inline
 * script. What has not been built is left out.
 * @type {(folder: string) => [string, number][]}
 */
function downloadsOf(folder) {
  const gzipped = (/** @type {string} */ file) => gzipSync(readFileSync(file), { level: 9 }).length;
  return [
    ...MODULES.map((target) => [target, 'browser.js', `wasm/${target}.wasm`]),
    ['inline', 'inline.js'],
  ].flatMap(([name, ...files]) => {
    const paths = files.map((file) => join(folder, file));
    if (!paths.every(existsSync)) return [];
    return [[name, paths.reduce((sum, path) => sum + gzipped(path), 0)]];
  });
}

/** @type {(dist: string) => SizeRow[]} */
export const measureDownload = (dist) =>
  Object.entries(ENTRIES).flatMap(([entry, folder]) =>
    downloadsOf(join(dist, folder)).map(([name, bytes]) => ({ name: `${entry}, ${name}`, bytes })),
  );

/**
 * The table of docs/loading.md.
 * @param {string} dist
 */
function downloadTable(dist) {
  const columns = [...MODULES, 'inline'];
  const rows = Object.entries(ENTRIES).map(([entry, folder]) => {
    const sizes = new Map(downloadsOf(join(dist, folder)));
    const cells = columns.map((name) => {
      const bytes = sizes.get(name);
      return bytes ? `${Math.round(bytes / 1000).toLocaleString('en')} KB` : 'not built';
    });
    return [`\`${entry}\``, ...cells];
  });
  return [
    ['Entry point', ...columns.map((name) => `\`${name}\``)],
    ['---', ...columns.map(() => '---:')],
    ...rows,
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log(downloadTable(process.argv[2] ?? fileURLToPath(new URL('../dist', import.meta.url))));
}

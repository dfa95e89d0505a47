// Prints what the Wasm modules make of every nth case of the corpus: a line of JSON for each that
// they accept, with its place and its results' bytes.
// Usage: node wasm_results.mjs FOLDER N
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { load } from 'poolpack';

import { parseCorpus } from '../js/conformance/check-corpus.mjs';

const [folder, every] = process.argv.slice(2);
const read = (name) => readFileSync(join(folder, name));
const cases = parseCorpus(String(read('corpus.json')), new Uint8Array(read('corpus.bin')).buffer);

const hex = ({ data }) =>
  Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString('hex');

const pp = await load();
for (const [place, { op, input, options, answer }] of cases.entries()) {
  if (place % every !== 0 || answer.length === 0) continue;
  // A number would not show its bits.
  const keepDims = /^(reduce|arg(Max|Min)$)/.test(op) ? { keepDims: true } : {};
  const result = pp[op](input, { ...options, ...keepDims });
  const outputs = answer.length === 1 ? [result] : Object.values(result).slice(0, answer.length);
  console.log(JSON.stringify({ place, results: outputs.map(hex) }));
}

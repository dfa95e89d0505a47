import { readFileSync } from 'node:fs';

import * as poolpack from 'poolpack';

import { checkCorpus } from './check-corpus.mjs';

const text = readFileSync('build/corpus/corpus.json', 'utf8');
const { buffer } = new Uint8Array(readFileSync('build/corpus/corpus.bin'));
const further = process.argv.slice(2);
console.log(JSON.stringify(await checkCorpus(poolpack, undefined, text, buffer, further)));

import { readFileSync } from 'node:fs';

import * as poolpack from 'poolpack';

import { checkCorpus } from './check-corpus.mjs';

const text = readFileSync('build/corpus/corpus.json', 'utf8');
const { buffer } = new Uint8Array(readFileSync('build/corpus/corpus.bin'));
console.log(JSON.stringify(await checkCorpus(poolpack, undefined, text, buffer)));

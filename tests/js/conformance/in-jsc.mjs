/* global readFile */
import * as poolpack from '../../../dist/browser.js';
import { checkCorpus } from './check-corpus.mjs';

const wasm = (target) => readFile(`dist/wasm/${target}.wasm`, 'binary');
const text = readFile('build/corpus/corpus.json');
const { buffer } = readFile('build/corpus/corpus.bin', 'binary');
print(JSON.stringify(await checkCorpus(poolpack, wasm, text, buffer, ['prepared'])));

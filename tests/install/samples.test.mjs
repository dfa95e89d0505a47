// Each C++ sample of the manual is a whole program, and the text block after it is what it prints.
import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';

import { root } from '../../scripts/lib/paths.mjs';
import { capture } from '../../scripts/lib/programs.mjs';
import { compileWithPkgConfig, install, newFolder } from './support.mjs';

const prefix = await install('native');
const manual = await readFile(join(root, 'docs', 'cpp.md'), 'utf8');
const samples = [...manual.matchAll(/^```cpp\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms)];
assert.notEqual(samples.length, 0);

for (const { 1: code, 2: printed, index } of samples) {
  test(`docs/cpp.md, line ${manual.slice(0, index).split('\n').length}`, async () => {
    const source = join(await newFolder(), 'sample.cpp');
    await writeFile(source, code);
    const program = await compileWithPkgConfig(prefix, source, '-fopenmp');
    assert.equal(await capture(program, []), printed);
  });
}

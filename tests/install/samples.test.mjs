// Each C or C++ sample of the manual is a whole program, and the text block after it is what it prints.
import assert from 'node:assert/strict';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';

import { root } from '../../scripts/lib/paths.mjs';
import { capture } from '../../scripts/lib/programs.mjs';
import { compileWithPkgConfig, install, newFolder } from './support.mjs';

const prefix = await install('native');

for (const language of ['c', 'cpp']) {
  const page = `docs/${language}.md`;
  const manual = await readFile(join(root, page), 'utf8');
  const samples = [...manual.matchAll(/^```c(?:pp)?\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms)];
  assert.notEqual(samples.length, 0);

  for (const { 1: code, 2: printed, index } of samples) {
    test(`${page}, line ${manual.slice(0, index).split('\n').length}`, async () => {
      const source = join(await newFolder(), `sample.${language}`);
      await writeFile(source, code);
      const program = await compileWithPkgConfig(prefix, source, '-fopenmp');
      assert.equal(await capture(program, []), printed);
    });
  }
}

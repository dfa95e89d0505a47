// The linker keeps one copy of an inline function, and may take it from a backend that the processor
// cannot run. An unoptimised object has a copy of every function that it calls, so its symbols show
// whether that can happen on any path.
import assert from 'node:assert/strict';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { test } from 'node:test';

import { buildFolder } from '../../scripts/lib/paths.mjs';
import { capture } from '../../scripts/lib/programs.mjs';

const objects = [];
for (const name of ['src/backends', 'tables']) {
  const folder = join(buildFolder('debug'), 'CMakeFiles/poolpack.dir', name);
  const found = (await readdir(folder)).filter((file) => file.endsWith('.o'));
  assert.notEqual(found.length, 0);
  objects.push(...found.map((file) => join(folder, file)));
}

for (const path of objects) {
  const object = basename(path);
  const [set] = object.split(/[._]/);

  test(`${object} shares no code with the rest`, async () => {
    // Mangled, since a demangled name starts with its return type, which may be from elsewhere.
    const own = new RegExp(`^_Z\\D*8poolpack(${set.length}${set}|6detail\\d+${set}_)`);
    const names = await capture('nm', ['--defined-only', '--extern-only', '--just-symbols', path]);
    const foreign = names
      .trim()
      .split('\n')
      .filter((name) => !own.test(name));
    assert.deepEqual(foreign, []);
  });

  test(`${object} runs nothing before it is chosen`, async () => {
    const sections = await capture('readelf', ['--section-headers', path]);
    assert.doesNotMatch(sections, /INIT_ARRAY/);
  });
}

// The linker keeps one copy of an inline function, and may take it from a backend that the processor
// cannot run. An unoptimised object has a copy of every function that it calls, so its symbols show
// whether that can happen on any path.
import assert from 'node:assert/strict';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { test } from 'node:test';

import { buildFolder } from '../../scripts/lib/paths.mjs';
import { capture } from '../../scripts/lib/programs.mjs';

const folder = join(buildFolder('debug'), 'CMakeFiles/poolpack.dir/src/backends');
const objects = (await readdir(folder)).filter((name) => name.endsWith('.o'));
assert.notEqual(objects.length, 0);

for (const object of objects) {
  const [set] = object.split('.');
  const path = join(folder, object);

  test(`the ${set} backend shares no code with the rest`, async () => {
    // Mangled, since a demangled name starts with its return type, which may be from elsewhere.
    const own = new RegExp(`^_Z\\D*8poolpack(${set.length}${set}|6detail\\d+${set}_)`);
    const names = await capture('nm', ['--defined-only', '--extern-only', '--just-symbols', path]);
    const foreign = names
      .trim()
      .split('\n')
      .filter((name) => !own.test(name));
    assert.deepEqual(foreign, []);
  });

  test(`the ${set} backend runs nothing before it is chosen`, async () => {
    const sections = await capture('readelf', ['--section-headers', path]);
    assert.doesNotMatch(sections, /INIT_ARRAY/);
  });
}

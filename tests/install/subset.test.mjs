import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';

import { root } from '../../scripts/lib/paths.mjs';
import { capture } from '../../scripts/lib/programs.mjs';
import { buildProject } from './support.mjs';

test('a library with some operators refuses the others, and lacks their code', async () => {
  const variables = { POOLPACK: root, POOLPACK_JOIN_FOLDERS: 'ON' };
  const folder = await buildProject('tests/install/subset', variables);
  assert.match(
    await capture(join(folder, 'reductions'), []),
    /^reduce_mean: it was left out.*top_k: it was left out.*max 9 at 2, mean 0, top 0\n$/,
  );
  const symbols = await capture('nm', ['--demangle', join(folder, 'poolpack', 'libpoolpack.so')]);
  assert.ok(symbols.includes('AxisFold::') && !symbols.includes('TileFold::'));
});

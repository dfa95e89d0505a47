// `npm run bench:python [-- PATTERN]`: builds the wheel, and runs race.py with it.
import { join } from 'node:path';

import { root } from '../../scripts/lib/paths.mjs';
import { main, run } from '../../scripts/lib/programs.mjs';
import { withWheel } from '../../scripts/toolchain/python.mjs';

const race = join(root, 'bench/python/race.py');
await main(() => withWheel((python) => run(python, ['-B', race, ...process.argv.slice(2)])));

// `npm start`: installs what is missing, builds the one module it needs and runs examples/node.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

import { root } from './lib/paths.mjs';
import { main, run } from './lib/programs.mjs';
import { installPackages } from './toolchain/packages.mjs';

await main(async () => {
  await installPackages();
  await run(process.execPath, ['scripts/build.mjs', '--entry', 'poolpack', '--target', 'auto']);
  const example = [join(root, 'examples', 'node', 'main.mjs'), ...process.argv.slice(2)];
  // The user's paths count from where they called npm. The example reports its own errors.
  const { status } = spawnSync(process.execPath, example, {
    cwd: process.env.INIT_CWD,
    stdio: 'inherit',
  });
  process.exitCode = status ?? 1;
});

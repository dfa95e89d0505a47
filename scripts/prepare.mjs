// What installers run in a clone, and in a dependency that came from git.
import { existsSync } from 'node:fs';
import { join } from 'node:path';

import { root } from './lib/paths.mjs';
import { main } from './lib/programs.mjs';
import { installPackages } from './toolchain/packages.mjs';

await main(async () => {
  // Bun does not install a dependency's devDependencies.
  if (!existsSync(join(root, 'node_modules', 'esbuild'))) await installPackages();
  await import('./build.mjs');
});

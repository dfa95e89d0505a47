import { join } from 'node:path';

import { once } from '../lib/once.mjs';
import { condaPackage } from './conda.mjs';

/** The Zig that compiles for macOS and Windows on ARM; nothing on a machine with no conda client. */
export const zig = once(async () => {
  const prefix = await condaPackage('zig', '0.15');
  return prefix && join(prefix, 'bin', 'zig');
});

import { statSync } from 'node:fs';
import { join } from 'node:path';

import { toolCache } from '../lib/paths.mjs';
import { capture, findProgram } from '../lib/programs.mjs';
import { installOnce } from './cache.mjs';

/**
 * Installs one conda-forge package into a folder of its own in the tool cache, unless it is there.
 * @param {string} name
 * @param {string} version
 * @returns {Promise<string | undefined>} The folder; nothing on a machine with no conda client.
 */
export async function condaPackage(name, version) {
  const prefix = join(toolCache, `${name}-${version}`);
  // Clients create the history first, empty, and write to it last.
  const history = join(prefix, 'conda-meta', 'history');
  const isFinished = () => Boolean(statSync(history, { throwIfNoEntry: false })?.size);
  if (isFinished()) return prefix;

  const client = findProgram('micromamba', 'mamba', 'conda');
  if (!client) return undefined;
  await installOnce(prefix, isFinished, async () => {
    console.error(`Installing ${name} ${version} from conda-forge into ${prefix}, once.`);
    const what = ['--override-channels', '--channel', 'conda-forge', `${name}=${version}`];
    await capture(client, ['create', '--yes', '--prefix', prefix, ...what]);
  });
  return prefix;
}

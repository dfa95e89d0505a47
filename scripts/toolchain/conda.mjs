import { statSync } from 'node:fs';
import { join } from 'node:path';

import { toolCache } from '../lib/paths.mjs';
import { capture, findProgram } from '../lib/programs.mjs';
import { installOnce } from './cache.mjs';

/**
 * Installs conda-forge packages into a folder of their own in the tool cache, unless they are there.
 * @param {string} folder Its name must change with the packages.
 * @param {string[]} packages
 * @returns {Promise<string | undefined>} The folder; nothing on a machine with no conda client.
 */
export async function condaPackages(folder, packages) {
  const prefix = join(toolCache, folder);
  // Clients create the history first, empty, and write to it last.
  const history = join(prefix, 'conda-meta', 'history');
  const isFinished = () => Boolean(statSync(history, { throwIfNoEntry: false })?.size);
  if (isFinished()) return prefix;

  const client = findProgram('micromamba', 'mamba', 'conda');
  if (!client) return undefined;
  await installOnce(prefix, isFinished, async () => {
    console.error(`Installing ${packages.join(' ')} from conda-forge into ${prefix}, once.`);
    const what = ['--override-channels', '--channel', 'conda-forge', ...packages];
    await capture(client, ['create', '--yes', '--prefix', prefix, ...what]);
  });
  return prefix;
}

/**
 * The same for one package.
 * @param {string} name
 * @param {string} version
 */
export const condaPackage = (name, version) =>
  condaPackages(`${name}-${version}`, [`${name}=${version}`]);

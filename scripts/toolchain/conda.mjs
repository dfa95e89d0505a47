import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';

import { toolCache } from '../lib/paths.mjs';
import { capture, findProgram } from '../lib/programs.mjs';

/**
 * Installs one conda-forge package into a folder of its own in the tool cache, unless it is there.
 * @param {string} name
 * @param {string} version
 * @returns {Promise<string | undefined>} The folder; nothing on a machine with no conda client.
 */
export async function condaPackage(name, version) {
  const prefix = join(toolCache, `${name}-${version}`);
  // Clients write the history last, so it marks a finished install.
  if (existsSync(join(prefix, 'conda-meta', 'history'))) return prefix;

  const client = findProgram('micromamba', 'mamba', 'conda');
  if (!client) return undefined;
  console.error(`Installing ${name} ${version} from conda-forge into ${prefix}, once.`);
  // micromamba refuses the remains of a failed attempt.
  await rm(prefix, { recursive: true, force: true });
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  await capture(client, ['create', '--yes', '--prefix', prefix, ...channel, `${name}=${version}`]);
  return prefix;
}

import { rm } from 'node:fs/promises';

import { withLock } from '../lib/lock.mjs';

/**
 * Installs a tool into its folder in the tool cache. Of builds that start together, one installs
 * it and the others wait.
 * @param {string} folder
 * @param {() => boolean} isFinished Must not hold for an install that was cut short.
 * @param {() => Promise<void>} install Starts with no folder.
 */
export function installOnce(folder, isFinished, install) {
  return withLock(`${folder}.lock`, async () => {
    if (isFinished()) return;
    await rm(folder, { recursive: true, force: true });
    await install();
  });
}

import { join } from 'node:path';

import { root } from '../lib/paths.mjs';
import { capture } from '../lib/programs.mjs';

/**
 * Installs a package.json's dependencies, unless they are there.
 * @param {string} [folder] Relative to the top of the checkout.
 */
export async function installPackages(folder = '.') {
  const cwd = join(root, folder);
  try {
    await capture('npm', ['ls', '--include=dev'], { cwd });
  } catch {
    console.error(`Installing the npm packages of ${join(folder, 'package.json')}`);
    // The top package's `prepare` script would build every module.
    await capture('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit'], { cwd });
  }
}

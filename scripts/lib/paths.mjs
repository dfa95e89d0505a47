import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The top of the checkout. */
export const root = fileURLToPath(new URL('../..', import.meta.url));

/** Where tools are installed, once for all of a user's checkouts. */
export const toolCache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'poolpack');

/** @param {string} preset A name in CMakePresets.json. */
export const buildFolder = (preset) => join(root, 'build', preset);

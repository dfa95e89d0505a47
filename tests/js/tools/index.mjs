import { createRequire } from 'node:module';

/** Loads one of this folder's packages. */
export const requireTool = createRequire(import.meta.url);

/** The same for packages that are only ES modules. */
export const importTool = (name) => import(name);

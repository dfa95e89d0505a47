import { once } from '../lib/once.mjs';
import { ToolError } from '../lib/programs.mjs';
import { condaPackage } from './conda.mjs';

/**
 * The folder of a peer that the benchmark can do without, so a failure gives nothing.
 * @param {string} name
 * @param {string} version
 */
export const optionalPackage = (name, version) =>
  condaPackage(name, version).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    console.error(`${error.message}\nGoing on without ${name} from conda-forge.`);
    return undefined;
  });

/** The folder of the oneDNN that the benchmark races, if it can be had. */
export const onednn = once(() => optionalPackage('onednn', '3.13'));

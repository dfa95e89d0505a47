import { once } from '../lib/once.mjs';
import { ToolError } from '../lib/programs.mjs';
import { condaPackage } from './conda.mjs';

/** The folder of the oneDNN that the benchmark races. It is optional, so a failure gives nothing. */
export const onednn = once(() =>
  condaPackage('onednn', '3.13').catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    console.error(`${error.message}\nGoing on without oneDNN from conda-forge.`);
    return undefined;
  }),
);

// Loads one named module, or finds out what is wrong with it.
/** @import { Poolpack, Target } from 'poolpack' */
import { load } from 'poolpack';

import { messageOf } from './format.js';

/** @typedef {{ failure: string, detail: string }} Failure In a few words, and in full. */

export const DOWNLOAD_SECONDS = 10;

/**
 * A named target never falls back.
 * @param {Target} target
 * @param {number} [threads]
 * @returns {Promise<{ pp: Poolpack } | Failure>}
 */
export async function tryModule(target, threads = 1) {
  const path = `wasm/${target}.wasm`;
  const deadline = AbortSignal.timeout(1000 * DOWNLOAD_SECONDS);
  // What an error would mean at this step. `load` asks for no module that the engine cannot run.
  let failure = 'cannot run here';

  async function download() {
    failure = 'download failed';
    const response = await fetch(path, { signal: deadline }).catch(explain);
    if (!response.ok) throw new Error(`The server answered ${response.status} for ${path}.`);
    const bytes = await response.arrayBuffer().catch(explain);
    failure = 'file is damaged';
    if (!WebAssembly.validate(bytes)) {
      throw new Error(`${path} is damaged: its ${bytes.byteLength} bytes are not a whole module.`);
    }
    failure = 'does not start';
    return bytes;
  }

  /** @type {(cause: unknown) => never} */
  const explain = (cause) => {
    const why = deadline.aborted ? ` in ${DOWNLOAD_SECONDS} seconds` : `: ${messageOf(cause)}`;
    throw new Error(`${path} did not arrive${why}.`, { cause });
  };

  try {
    return { pp: await load({ target, threads, wasm: download }) };
  } catch (error) {
    return { failure, detail: messageOf(error) };
  }
}

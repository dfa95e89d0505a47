// What the web and the native command share.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';

import { ToolError } from '../scripts/lib/programs.mjs';

export const describeMachine = () =>
  `${cpus()[0]?.model.trim()}, ${cpus().length} cores, ${process.platform} ${process.arch}`;

/**
 * Shows what is running on standard error, so that standard output is only the tables.
 * @param {string} line empty to clear it
 */
export function progress(line) {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line}`);
  else if (line) console.error(line);
}

/**
 * @template {import('node:util').ParseArgsConfig} Config
 * @param {Config} config
 * @param {string} usage
 */
export function parseCommand(config, usage) {
  try {
    return parseArgs(config);
  } catch (error) {
    throw new ToolError(`${/** @type {Error} */ (error).message}\n\n${usage}`);
  }
}

/** @type {(option: string, text: string) => number} */
export function parseCount(option, text) {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new ToolError(`--${option} must be a whole number above 0, got "${text}".`);
}

export const LAYER_OPTIONS = /** @type {const} */ ({
  seed: { type: 'string', default: '1' },
  count: { type: 'string', default: '200' },
});

export const LAYER_USAGE = `--seed N         Which layers the random set draws (1).
  --count N        How many (200).`;

/** @param {{ seed: string, count: string }} values */
export const parseLayers = ({ seed, count }) => ({
  seed: parseCount('seed', seed),
  count: parseCount('count', count),
});

/** @type {(option: string, text: string, choices: string[]) => string[]} */
export function parseChoices(option, text, choices) {
  const names = text.split(',');
  const unknown = names.find((name) => !choices.includes(name));
  if (unknown === undefined) return names;
  throw new ToolError(`--${option} takes ${choices.join(', ')}; got "${unknown}".`);
}

/** @param {string[]} words regular expressions, any of which selects a job */
export function parseFilter(words) {
  try {
    return new RegExp(words.join('|'));
  } catch (error) {
    throw new ToolError(/** @type {Error} */ (error).message);
  }
}

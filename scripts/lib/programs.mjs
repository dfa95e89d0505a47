// Finds and runs programs. No shell is involved, so arguments stay text.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';

import { root } from './paths.mjs';

/** @typedef {{ cwd?: string, env?: NodeJS.ProcessEnv }} RunOptions `env` adds to this process's. */

/** A failure whose message says all that the user needs, with no stack trace. */
export class ToolError extends Error {}

/**
 * @param {string[]} names
 * @returns {string | undefined} The path of the first of these programs that is on PATH.
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} options
 * @param {'inherit' | 'pipe'} output
 */
async function execute(program, args, { cwd = root, env }, output) {
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', output, output],
  });
  let text = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (chunk) => (text += chunk));
  }
  const [code, signal] = await once(child, 'close').catch((error) => {
    throw new ToolError(`Cannot run ${program}: ${error.message}`, { cause: error });
  });
  if (code !== 0) {
    const command = [basename(program), ...args].join(' ');
    throw new ToolError(`${text}Failed with ${signal ?? `exit code ${code}`}: ${command}`);
  }
  return text;
}

/**
 * Runs a program with its output on the terminal, and rejects if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export async function run(program, args, options = {}) {
  await execute(program, args, options, 'inherit');
}

/**
 * Runs a program and returns all its output. If it fails, the output is in the error.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function capture(program, args, options = {}) {
  return execute(program, args, options, 'pipe');
}

/**
 * Runs a script's work. A `ToolError` ends the script with its message alone.
 * @param {() => Promise<void>} work
 */
export async function main(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}

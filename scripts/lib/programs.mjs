// Finds and runs programs. Arguments stay text: no shell gets to read them as commands.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { basename, delimiter, extname, isAbsolute, join } from 'node:path';

import { root } from './paths.mjs';

/** @typedef {{ cwd?: string, env?: NodeJS.ProcessEnv }} RunOptions `env` adds to this process's. */

/** A failure whose message says all that the user needs, with no stack trace. */
export class ToolError extends Error {}

const onWindows = process.platform === 'win32';

/**
 * The files that a program's name may stand for. On Windows, one with no extension is a script for
 * some other system.
 * @param {string} name
 */
function spellings(name) {
  if (!onWindows) return [name];
  const extensions = (process.env.PATHEXT ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';');
  if (extensions.includes(extname(name).toLowerCase() || '.')) return [name];
  return extensions.filter(Boolean).map((extension) => name + extension);
}

/** @param {string} path */
function isFile(path) {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * @param {string[]} names
 * @returns {string | undefined} The path of the first of these programs that is on PATH.
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => (isAbsolute(name) ? name : folders.map((folder) => join(folder, name))))
    .flatMap(spellings)
    .find(isFile);
}

/**
 * On Windows, npm, conda and emcc are batch files, which only cmd.exe can start.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} options
 */
function start(program, args, options) {
  const file = (onWindows && findProgram(program)) || program;
  if (!onWindows || !/\.(bat|cmd)$/i.test(file)) return spawn(file, args, options);
  const words = [file, ...args].map((word) => {
    // Quotes do not make cmd.exe take these as text.
    if (/["%\r\n]/.test(word)) throw new ToolError(`Cannot pass ${word} to a batch file.`);
    return `"${word.replace(/\\+$/, '$&$&')}"`;
  });
  const flags = ['/d', '/v:off', '/s', '/c', `"${words.join(' ')}"`];
  const shell = process.env.ComSpec ?? 'cmd.exe';
  return spawn(shell, flags, { ...options, windowsVerbatimArguments: true });
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} options
 * @param {'inherit' | 'pipe'} output
 */
async function execute(program, args, { cwd = root, env }, output) {
  const child = start(program, args, {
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

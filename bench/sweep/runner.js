// Makes calls in a child process, so that one that takes too long can be ended.
//
// The child says "ready". It then reads a call on each line, as JSON, with three more members: the
// `file` and the `extent` of its input, and the milliseconds of `patience` to go on timing for after
// three calls. It answers "ok MILLISECONDS ELEMENTS BYTES" or "failed MESSAGE": the best time, the
// elements of the input and the result, and the working memory.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

import { ToolError } from '../../scripts/lib/programs.mjs';

/** @typedef {{ ms: number, elements: number, bytes: number } | { error: string } | 'too long'} Answer */

export class Runner {
  /** @type {{ child: import('node:child_process').ChildProcess, lines: AsyncIterator<string> } | undefined} */
  #running;
  #command;

  /** @param {{ program: string, args: string[], cwd: string, env?: NodeJS.ProcessEnv }} command */
  constructor(command) {
    this.#command = command;
  }

  async #start() {
    const { program, args, cwd, env } = this.#command;
    const child = spawn(program, args, {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    if ((await lines.next()).value !== 'ready') throw new ToolError(`${program} did not start.`);
    return { child, lines };
  }

  /** @type {(request: object, limit: number) => Promise<Answer>} */
  async ask(request, limit) {
    const { child, lines } = (this.#running ??= await this.#start());
    const timer = setTimeout(() => child.kill('SIGKILL'), limit);
    child.stdin?.write(`${JSON.stringify(request)}\n`);
    const { value, done } = await lines.next();
    clearTimeout(timer);
    if (done || child.killed) this.#running = undefined;
    if (done) return child.killed ? 'too long' : { error: 'the process crashed' };
    const [status, ...words] = value.split(' ');
    const [ms, elements, bytes] = words.map(Number);
    return status === 'ok' ? { ms, elements, bytes } : { error: words.join(' ') };
  }

  stop() {
    this.#running?.child.stdin?.end();
  }
}

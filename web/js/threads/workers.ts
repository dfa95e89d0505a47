// The lives of an instance's workers. A running worker keeps its listeners, so nothing here may
// refer to the instance, or that could never be collected.
import { messageOf } from '../errors.js';
import { type Orders, Tasks, Word } from './board.js';
import type { Platform } from './platforms.js';

/** How long `load` waits to hear from the workers. Slower ones join when they are ready. */
const STARTING_MS = 2000;

export class Workers {
  readonly #board: Int32Array;
  /** What ends each worker that is starting or running. */
  readonly #ends = new Map<Orders, () => void>();

  constructor(board: Int32Array) {
    this.#board = board;
  }

  get count(): number {
    return this.#ends.size;
  }

  /** Gives the reason if one of them cannot start, and then leaves none. */
  async start(platform: Platform, orders: Orders[]): Promise<string | undefined> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      await Promise.race([
        Promise.all(orders.map((each) => this.#startOne(platform, each))),
        new Promise((resolve) => (timer = setTimeout(resolve, STARTING_MS))),
      ]);
      return undefined;
    } catch (error) {
      this.end();
      return messageOf(error);
    } finally {
      clearTimeout(timer);
    }
  }

  end(): void {
    Atomics.or(this.#board, Word.tasks, Tasks.dismissed);
    Atomics.notify(this.#board, Word.tasks);
    for (const end of this.#ends.values()) end();
    this.#ends.clear();
  }

  async #startOne(platform: Platform, orders: Orders): Promise<void> {
    let fail: (reason: string) => void;
    const failure = new Promise<string>((resolve) => (fail = resolve));
    const ready = new Promise<undefined>((resolve) => {
      const end = platform.start(orders, (why) => (why === undefined ? resolve(why) : fail(why)));
      this.#ends.set(orders, end);
    });
    void failure.then(() => {
      this.#ends.get(orders)?.();
      this.#ends.delete(orders);
    });
    const reason = await Promise.race([ready, failure]);
    if (reason !== undefined) throw new Error(reason);
  }
}

let registry: FinalizationRegistry<Workers> | undefined;

/** Ends the workers once their owner has been collected. */
export function endWith(owner: object, workers: Workers): void {
  (registry ??= new FinalizationRegistry(endWorkers)).register(owner, workers);
}

const endWorkers = (workers: Workers) => workers.end();

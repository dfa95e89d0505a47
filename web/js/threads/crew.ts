// The caller's side of a call on several threads: the core's `Executor`. Workers are welcome and
// never needed. The caller runs every task that none has claimed, and waits only for the others.
import type { Glue } from '../glue.js';
import { PAGE, type Routine, Seat, SPINS, State, Tasks, Word } from './board.js';
import type { Platform } from './platforms.js';
import { endWith, Workers } from './workers.js';

/** As large as the caller's, which traps if it overflows. */
const STACK_BYTES = 256 << 10;

/** The share of its own last stretch of work that the caller waits for a worker to need a copy. */
const PATIENCE = 1 / 4;

/**
 * A worker that is killed in a task says nothing. It counts as lost after so long, and so many
 * times as long as the caller's own share took.
 */
const LOST_MS = 10_000;
const LOST_SHARES = 20;
/** A longer gap between two looks at the clock means that the caller was not running either. */
const NAP_MS = 100;

function canSleep(board: Int32Array): boolean {
  try {
    return Atomics.wait(board, Word.bell, -1, 0) === 'not-equal';
  } catch {
    return false;
  }
}

export class Crew {
  readonly stacksEnd: number;
  readonly #glue: Glue;
  readonly #board: Int32Array;
  readonly #seats: number[];
  readonly #workers: Workers;
  /** A page's main thread may not. */
  readonly #canSleep: boolean;
  /** By worker: whether it has had a copy since the caller came to its own. */
  readonly #served: boolean[];
  /** Whether workers may be in a task. */
  #isSharing = false;
  // Readings of the clock: when the sharing began, and when the caller last went back to its task.
  #began = 0;
  #resumed = 0;

  constructor(glue: Glue, workers: number, stacks: number) {
    const seatOf = (worker: number) => Word.firstSeat + worker * Seat.size;
    this.stacksEnd = stacks + workers * STACK_BYTES;
    glue.growTo(this.stacksEnd);
    this.#glue = glue;
    this.#board = new Int32Array(new SharedArrayBuffer(4 * seatOf(workers)));
    this.#seats = Array.from({ length: workers }, (_, worker) => seatOf(worker));
    this.#served = this.#seats.map(() => false);
    this.#workers = new Workers(this.#board);
    this.#canSleep = canSleep(this.#board);
    endWith(this, this.#workers);
  }

  get threads(): number {
    return 1 + this.#workers.count;
  }

  /** Starts the workers, or gives the reason why it cannot. */
  async hire(platform: Platform, code: WebAssembly.Module): Promise<string | undefined> {
    if (this.#glue.heap.views.bytes.length < this.stacksEnd)
      return 'there is no room for its stack';
    const shared = { code, memory: this.#glue.wasmMemory, board: this.#board };
    const failure = await this.#workers.start(
      platform,
      this.#seats.map((seat, i) => ({
        ...shared,
        seat,
        stackTop: this.stacksEnd - i * STACK_BYTES,
      })),
    );
    this.#glue.setThreads(this.threads);
    return failure;
  }

  dismiss(): void {
    this.settle();
    this.#endWorkers();
  }

  /** The core's `parallel_for`. */
  share(count: number, routine: number, argument: number): void {
    const board = this.#board;
    const run = this.#glue.wasmTable.get(routine) as Routine;
    // If the stack has room for this, it has for the same below.
    this.settle();
    board[Word.routine] = routine;
    board[Word.argument] = argument;
    board[Word.pages] = this.#glue.heap.views.bytes.length / PAGE;
    board[Word.failure] = 0;
    this.#began = this.#resumed = performance.now();
    try {
      this.#isSharing = true;
      Atomics.add(board, Word.tasks, count - 1);
      Atomics.notify(board, Word.tasks, count - 1);
      run(argument, 0);
      for (let index; (index = this.#claim()) !== 0;) run(argument, index);
      if (!this.#join(State.working)) {
        throw new Error('poolpack: a worker was lost during the call; later calls use one thread');
      }
    } finally {
      this.settle();
    }
    if (board[Word.failure] === 0) return;
    const text = board.subarray(Word.failure + 1, Word.failure + 1 + board[Word.failure]);
    throw new Error(`poolpack: a worker failed: ${String.fromCharCode(...text)}`);
  }

  /** Gives up whatever is being shared, and returns once no worker is in a task. */
  settle(): void {
    Atomics.and(this.#board, Word.tasks, ~Tasks.unclaimed);
    this.#join(State.refused);
  }

  /**
   * The caller's own copy to or from a plain array. A worker that needs one while the caller is in
   * a kernel stands idle. So the caller waits a little for each and serves it first, which keeps
   * them all in step: they copy together, and then compute together.
   */
  transfer(slot: number, transfer: number, inward: number): void {
    if (!this.#isSharing) return this.#glue.frame.transfer(slot, transfer, inward);
    const now = performance.now();
    const deadline = now + PATIENCE * (now - this.#resumed);
    this.#served.fill(false);
    while (this.#answer(State.working) && performance.now() < deadline);
    this.#glue.frame.transfer(slot, transfer, inward);
    this.#answer(State.working);
    this.#resumed = performance.now();
  }

  /** Gives the index of a task, or 0 if none is left. */
  #claim(): number {
    for (;;) {
      const tasks = Atomics.load(this.#board, Word.tasks);
      const index = tasks & Tasks.unclaimed;
      if (index === 0) return 0;
      if (Atomics.compareExchange(this.#board, Word.tasks, tasks, tasks - 1) === tasks)
        return index;
    }
  }

  /** Serves or refuses the workers that ask. Returns whether a busy one is yet to be served. */
  #answer(answer: State.working | State.refused): boolean {
    const board = this.#board;
    let isAwaited = false;
    for (let worker = 0; worker < this.#seats.length; worker++) {
      const seat = this.#seats[worker];
      const state: State = Atomics.load(board, seat);
      if (state === State.working && !this.#served[worker]) isAwaited = true;
      if (state !== State.asking) continue;
      if (answer === State.working) {
        const inward = board[seat + Seat.inward];
        this.#glue.frame.transfer(board[seat + Seat.slot], board[seat + Seat.transfer], inward);
      }
      this.#served[worker] = true;
      Atomics.store(board, seat, answer);
      Atomics.notify(board, seat);
    }
    return isAwaited;
  }

  /** Waits for the tasks that are running. Returns false if it had to end the workers instead. */
  #join(answer: State.working | State.refused): boolean {
    const board = this.#board;
    let spins = 0;
    let lastLook = 0;
    let timeLeft = 0;
    while (this.#isSharing) {
      const bell = Atomics.load(board, Word.bell);
      if ((Atomics.load(board, Word.tasks) & Tasks.running) === 0) break;
      this.#answer(answer);
      // A caller that was stopped in `#answer` may have left a worker asleep.
      if (answer === State.refused) for (const seat of this.#seats) Atomics.notify(board, seat);
      for (spins = 0; spins < SPINS && Atomics.load(board, Word.bell) === bell;) spins++;
      if (spins < SPINS) continue;

      const now = performance.now();
      if (lastLook === 0) timeLeft = LOST_MS + LOST_SHARES * (now - this.#began);
      else timeLeft -= Math.min(now - lastLook, NAP_MS);
      lastLook = now;
      if (timeLeft < 0) {
        this.#endWorkers();
        return false;
      }
      if (this.#canSleep) Atomics.wait(board, Word.bell, bell, NAP_MS);
    }
    this.#isSharing = false;
    return true;
  }

  #endWorkers(): void {
    this.#workers.end();
    this.#isSharing = false;
    this.#glue.setThreads(1);
  }
}

// The words through which the caller and its workers talk. Each change to them is one atomic step,
// so the caller may be stopped anywhere and still tell what the workers are doing.

/** Places on the board. Each group has a cache line of its own. */
export const enum Word {
  /** See `Tasks`. Idle workers sleep on it. */
  tasks = 0,
  /** What a task calls: an index in the function table, and its first argument. */
  routine = 1,
  argument = 2,
  /** The size of the memory, in pages. */
  pages = 3,
  /** A worker adds one whenever it needs the caller, or has finished. */
  bell = 16,
  /** The length of the message of the first task that failed, whose characters follow. */
  failure = 32,
  firstSeat = 256,
}

/** The fields of `Word.tasks`. */
export const enum Tasks {
  /** How many are left to claim, which is also the index of the next. Task 0 is the caller's. */
  unclaimed = 0xfff,
  /** How many are running on workers. */
  running = 0xfff000,
  oneRunning = 0x1000,
  dismissed = 0x1000000,
}

/** The words of one worker. Only the caller can reach plain arrays, so workers ask it to copy. */
export const enum Seat {
  state,
  slot,
  transfer,
  inward,
  size = 16,
}

export const enum State {
  idle,
  working,
  asking,
  /** The call is being given up. */
  refused,
}

export const PAGE = 1 << 16;

/** The core's `Executor::Task`. */
export type Routine = (argument: number, index: number) => void;

/** So many looks at a word take about as long as to sleep and be woken. */
export const SPINS = 20_000;

/** What a worker is sent as it starts. It answers with `undefined`, or with why it cannot work. */
export interface Orders {
  readonly code: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly board: Int32Array;
  /** The place of its `Seat`. */
  readonly seat: number;
  readonly stackTop: number;
}

// A worker's whole script. It runs the core's tasks on a bare instance, with no glue.
import { messageOf } from '../errors.js';
import { type Orders, PAGE, type Routine, Seat, SPINS, State, Tasks, Word } from './board.js';

interface Exports {
  __indirect_function_table: WebAssembly.Table;
  _emscripten_stack_restore(pointer: number): void;
}

function work({ code, memory, board, seat, stackTop }: Orders): void {
  let words = new Int32Array(memory.buffer);

  function ring(): void {
    Atomics.add(board, Word.bell, 1);
    Atomics.notify(board, Word.bell);
  }

  function awaitChange(word: number, value: number): void {
    for (let spins = 0; Atomics.load(board, word) === value; spins++) {
      if (spins >= SPINS) Atomics.wait(board, word, value);
    }
  }

  /** All that a task may import. */
  const env: WebAssembly.ModuleImports = {
    memory,
    poolpack_take_ticket: (counter: number) => Atomics.add(words, counter >> 2, 1),
    poolpack_transfer(slot: number, transfer: number, inward: number) {
      board[seat + Seat.slot] = slot;
      board[seat + Seat.transfer] = transfer;
      board[seat + Seat.inward] = inward;
      Atomics.store(board, seat, State.asking);
      ring();
      awaitChange(seat, State.asking);
      if (Atomics.load(board, seat) === State.refused) throw new Error('the call was given up');
    },
  };
  const imports: WebAssembly.Imports = { env };
  for (const { module, name } of WebAssembly.Module.imports(code)) {
    (imports[module] ??= {})[name] ??= () => {
      throw new Error(`a task called ${name}`);
    };
  }
  const core = new WebAssembly.Instance(code, imports).exports as unknown as Exports;

  function report(error: unknown): void {
    const text = String(error).slice(0, Word.firstSeat - Word.failure - 1) || '?';
    if (Atomics.compareExchange(board, Word.failure, 0, text.length) !== 0) return;
    for (let i = 0; i < text.length; i++) board[Word.failure + 1 + i] = text.charCodeAt(i);
  }

  function run(index: number): void {
    Atomics.store(board, seat, State.working);
    try {
      if (board[Word.pages] * PAGE > words.byteLength) {
        // An engine may check bounds against the size that this thread last heard of.
        memory.grow(0);
        words = new Int32Array(memory.buffer);
      }
      core._emscripten_stack_restore(stackTop);
      const routine = core.__indirect_function_table.get(board[Word.routine]) as Routine;
      routine(board[Word.argument], index);
    } catch (error) {
      report(error);
    }
    Atomics.store(board, seat, State.idle);
    Atomics.sub(board, Word.tasks, Tasks.oneRunning);
    ring();
  }

  self.postMessage(undefined);
  for (;;) {
    const tasks = Atomics.load(board, Word.tasks);
    if (tasks & Tasks.dismissed) return;
    const index = tasks & Tasks.unclaimed;
    const claimed = tasks - 1 + Tasks.oneRunning;
    if (index === 0) awaitChange(Word.tasks, tasks);
    else if (Atomics.compareExchange(board, Word.tasks, tasks, claimed) === tasks) run(index);
  }
}

self.onmessage = ({ data }: MessageEvent<Orders>) => {
  try {
    work(data);
  } catch (error) {
    self.postMessage(messageOf(error));
  }
};
self.onmessageerror = () => self.postMessage('the module or its memory did not reach it');

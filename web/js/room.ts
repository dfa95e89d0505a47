// The place in the frame through which a slot's small arrays pass.
import type { Elements, Kind } from './elements.js';
import type { Heap } from './heap.js';

interface KnownView {
  readonly kind: Kind;
  readonly view: Elements;
}

/** It keeps its latest views, since making one takes as long as a small kernel. */
export class Room {
  readonly #heap: Heap;
  readonly #bytes: number;
  // By the code of their type. Growth of the memory may empty them.
  readonly #wholes: (KnownView | undefined)[] = [];
  readonly #starts: (KnownView | undefined)[] = [];

  constructor(
    heap: Heap,
    readonly address: number,
    bytes: number,
  ) {
    this.#heap = heap;
    this.#bytes = bytes;
  }

  whole(kind: Kind): Elements {
    return this.#view(this.#wholes, kind, (this.#bytes / kind.size) | 0);
  }

  /** Its first elements. */
  start(kind: Kind, length: number): Elements {
    return this.#view(this.#starts, kind, length);
  }

  #view(known: (KnownView | undefined)[], kind: Kind, length: number): Elements {
    const latest = known[kind.code];
    if (latest?.kind === kind && latest.view.length === length) return latest.view;
    const view = this.#heap.view(kind.Class, this.address, length);
    known[kind.code] = { kind, view };
    return view;
  }
}

// Decides where everything above the static data lies: resident tensors, prepared calls, and the
// working memory of a call. Each change is one step, so a stack overflow or a timeout cannot leave
// half of one.

export interface Block {
  readonly address: number;
  readonly bytes: number;
  isResident: boolean;
  /** Whether a prepared call has it. A block that is neither is borrowed by the running call, or gone. */
  isKept: boolean;
}

const CACHE_LINE = 64;
const MEMORY_LIMIT = 2 ** 31;

/** Rounds up, and gives even an empty block an address of its own. */
const spaced = (bytes: number) => Math.ceil((bytes || 1) / CACHE_LINE) * CACHE_LINE;

const isBorrowed = (block: Block) => !block.isResident && !block.isKept;

export class Blocks {
  /** In order of address. */
  #list: Block[] = [];
  /** No gap below the last block is larger, so most requests need no search. */
  #gapBound = 0;
  readonly #start: number;
  readonly #reach: (end: number) => boolean;

  /** `reach` makes the memory at least so large, or fails and leaves it as it was. */
  constructor(start: number, reach: (end: number) => boolean) {
    this.#start = spaced(start);
    this.#reach = reach;
  }

  get residents(): Block[] {
    return this.#list.filter((block) => block.isResident);
  }

  get borrowed(): Block[] {
    return this.#list.filter(isBorrowed);
  }

  /** Makes the memory reach so many bytes beyond the last block, if it can. */
  leaveRoom(bytes: number): boolean {
    return this.#fits(this.#endBefore(this.#list.length) + bytes);
  }

  /**
   * Takes the lowest place that fits, so that repeating a call needs no more memory. The memory
   * then reaches at least `headroom` bytes beyond every block.
   */
  add(bytes: number, headroom = 0): Block | undefined {
    const index = this.#firstFit(spaced(bytes));
    const block = { address: this.#endBefore(index), bytes, isResident: false, isKept: false };
    const isLast = index === this.#list.length;
    if (!this.leaveRoom(isLast ? spaced(bytes) + headroom : headroom)) return undefined;
    if (isLast) this.#list.push(block);
    else this.#list.splice(index, 0, block);
    return block;
  }

  remove(address: number): void {
    const index = this.#indexAt(address);
    if (index === this.#list.length - 1) {
      this.#list.pop();
      return;
    }
    const gap = this.#list[index + 1].address - this.#endBefore(index);
    this.#gapBound = Math.max(this.#gapBound, gap);
    this.#list.splice(index, 1);
  }

  dropBorrowed(): void {
    this.#gapBound = MEMORY_LIMIT;
    this.#list = this.#list.filter((block) => !isBorrowed(block));
  }

  /** The last block that starts at or below an address. */
  at(address: number): Block | undefined {
    return this.#list[this.#indexAt(address)];
  }

  #indexAt(address: number): number {
    let low = 0;
    let high = this.#list.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#list[middle].address <= address) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  #firstFit(bytes: number): number {
    const { length } = this.#list;
    if (bytes > this.#gapBound) return length;
    let largest = 0;
    for (let index = 0; index < length; index++) {
      const gap = this.#list[index].address - this.#endBefore(index);
      if (gap >= bytes) return index;
      largest = Math.max(largest, gap);
    }
    this.#gapBound = largest;
    return length;
  }

  #endBefore(index: number): number {
    if (index === 0) return this.#start;
    const { address, bytes } = this.#list[index - 1];
    return address + spaced(bytes);
  }

  #fits(end: number): boolean {
    return end <= MEMORY_LIMIT && this.#reach(end);
  }
}

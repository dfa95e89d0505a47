/** @param {number} x */
const mix = (x) => Math.imul(x ^ (x >>> 15), 0x2c1b3c6d);

/**
 * A seeded source of random choices.
 * @param {number[]} seeds
 */
export function createRandom(...seeds) {
  let state = seeds.reduce((mixed, seed) => mix(mix(mixed + seed)), 1);
  const unit = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  /** @type {(low: number, high: number) => number} */
  const int = (low, high) => low + Math.floor(unit() * (high - low + 1));
  /** @param {number} probability */
  const chance = (probability) => unit() < probability;
  return {
    unit,
    /** Both bounds are included. */
    int,
    chance,
    /**
     * From 1 to `most`, with each order of magnitude as likely as the next.
     * @param {number} most
     */
    upTo: (most) => Math.max(1, Math.floor((Math.floor(most) + 1) ** unit())),
    /** @type {<T>(choices: readonly T[]) => T} */
    pick: (choices) => choices[int(0, choices.length - 1)],
    /** @type {<T>(length: number, make: (index: number) => T) => T[]} */
    list: (length, make) => Array.from({ length }, (_, i) => make(i)),
    /**
     * Options to spread: these, or none.
     * @type {<T extends object>(probability: number, options: T) => Partial<T>}
     */
    maybe: (probability, options) => (chance(probability) ? options : {}),
  };
}

/** @typedef {ReturnType<typeof createRandom>} Random */

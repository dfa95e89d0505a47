/** A seeded source of random choices. */
export function createRandom(seed) {
  let state = seed;
  const unit = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const int = (low, high) => low + Math.floor(unit() * (high - low + 1));
  return {
    unit,
    /** Both bounds are included. */
    int,
    chance: (probability) => unit() < probability,
    pick: (choices) => choices[int(0, choices.length - 1)],
    list: (length, make) => Array.from({ length }, (_, i) => make(i)),
  };
}

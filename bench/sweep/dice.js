import { uniformSource } from '../web/inputs.js';

/** Seeded random choices. */
export class Dice {
  /** @param {number[]} seeds */
  constructor(...seeds) {
    const mix = (/** @type {number} */ x) => Math.imul(x ^ (x >>> 15), 0x2c1b3c6d);
    this.signed = uniformSource(seeds.reduce((state, seed) => mix(mix(state + seed)), 1) || 1);
  }

  /** In [0, 1). */
  fraction = () => (this.signed() + 1) / 2;

  /** @param {number} probability */
  chance = (probability) => this.fraction() < probability;

  /** @type {(least: number, most: number) => number} */
  between = (least, most) => least + Math.floor(this.fraction() * (most - least + 1));

  /**
   * From 1 to `most`, with each order of magnitude as likely as the next.
   * @param {number} most
   */
  upTo = (most) => Math.max(1, Math.floor((Math.floor(most) + 1) ** this.fraction()));

  /** @type {<T>(choices: readonly T[]) => T} */
  pick = (choices) => choices[this.between(0, choices.length - 1)];

  /**
   * Options to spread: these, or none.
   * @type {<T extends object>(probability: number, options: T) => Partial<T>}
   */
  maybe = (probability, options) => (this.chance(probability) ? options : {});

  /**
   * A shape of about so many elements. Some axes are very short, which makes another very long.
   * @type {(rank: number, elements: number) => number[]}
   */
  shape = (rank, elements) => {
    /** @type {number[]} */
    const sizes = [];
    for (let left = rank; left > 0; left--) {
      const even = elements ** (1 / left);
      const free = Math.round(even ** (0.5 + this.fraction()));
      const short = Math.min(this.pick([1, 2, 3, 4, 5, 7]), elements);
      const size = left === 1 ? elements : this.chance(0.3) ? short : free;
      sizes.splice(this.between(0, sizes.length), 0, size);
      elements = Math.max(1, Math.round(elements / size));
    }
    return sizes;
  };
}

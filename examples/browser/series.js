// The chart's points, and which of them fall in each column.

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {Float64Array} times Rising, from 0 up to `seconds`.
 * @property {Float64Array} values From -1 to 1, and NaN where a reading is missing.
 * @property {number} seconds
 */

/**
 * A sensor's log, with lone spikes that skipping points would lose, single missing readings that
 * must not show, and outages that must.
 * @returns {Series}
 */
export function sampleSeries() {
  const points = 1_000_000;
  let seed = 7;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

  const times = new Float64Array(points).map((_, i) => i + 20_000 * Math.sin(i / 40_000));
  let drift = 0;
  const values = times.map((at) => {
    drift = 0.9998 * drift + 0.008 * (random() - 0.5);
    const level = 0.3 * Math.sin(at / 45_000) + drift + 0.04 * (random() - 0.5);
    return random() < 0.01 ? NaN : level;
  });
  for (let i = 0; i < 30; i++) values[Math.floor(points * random())] = 1.9 * (random() - 0.5);
  for (const [start, length] of [
    [150_000, 20_000],
    [385_000, 3_000],
    [430_000, 12_000],
    [760_000, 45_000],
  ]) {
    values.fill(NaN, start, start + length);
  }
  return { name: 'A simulated sensor', times, values, seconds: Math.ceil(times[points - 1]) };
}

/**
 * The first point of each column, and the end of the last, which includes `to`.
 * The page shows this function's text.
 * @param {Float64Array} times
 * @param {number} from
 * @param {number} to
 * @param {number} columns
 */
export function columnEdges(times, from, to, columns) {
  return Array.from({ length: columns + 1 }, (_, column) => {
    const edge = from + ((to - from) * column) / columns;
    const isBefore = (/** @type {number} */ at) => (column < columns ? at < edge : at <= to);
    let [low, high] = [0, times.length];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      [low, high] = isBefore(times[middle]) ? [middle + 1, high] : [low, middle];
    }
    return low;
  });
}

import { build, elementsOf, offset, offsetsOf, pointAt, range } from './grid.mjs';
import { slide, spatialAxes, tapsAt } from './pooling.mjs';
import { ascending, best, missing } from './statistics.mjs';

function findPeaks(x, options) {
  const { window, layout, threshold = -Infinity, limit, plateaus, largest = true } = options;
  const [numbers, gaps] = [elementsOf(x), missing(x, options)];
  const plan = slide(x.shape, { window, layout, padding: 'same' });
  const sign = largest ? 1 : -1;
  const bar = threshold === -Infinity ? threshold : sign * threshold;
  const yieldsTo = (i, j) =>
    gaps.isPresent(numbers[j]) &&
    (numbers[j] === numbers[i]
      ? plateaus === 'first' && j < i
      : !(sign * numbers[j] < sign * numbers[i]));
  const isPeak = (i) =>
    !offsetsOf(x.shape, tapsAt(plan, pointAt(x.shape, i))).some((j) => j >= 0 && yieldsTo(i, j));
  const bestFirst = gaps
    .present(numbers)
    .filter((i) => sign * numbers[i] > bar)
    .sort((i, j) => sign * ascending(numbers[j], numbers[i]));
  const peaks = [];
  for (const i of bestFirst) if (peaks.length !== limit && isPeak(i)) peaks.push(i);
  return {
    values: build([peaks.length], x.dtype, ([n]) => [numbers[peaks[n]]]),
    coordinates: build([peaks.length, x.shape.length], 'int32', ([n, axis]) => [
      pointAt(x.shape, peaks[n])[axis],
    ]),
  };
}

function labelMap(x, options) {
  const {
    size,
    layout,
    alignCorners,
    indexType = 'int32',
    labels,
    threshold,
    background,
  } = options;
  const { fround } = Math;
  const [numbers, axes] = [elementsOf(x), spatialAxes(x.shape, 2, layout)];
  const channelAxis = layout === 'nhwc' ? x.shape.length - 1 : x.shape.length - 3;
  /** Blends the two samples around output `i` of a spatial axis. */
  function blend(which, i, sample) {
    const [from, to] = [x.shape[axes[which]], size[which]];
    const [top, bottom] = alignCorners
      ? [i * (from - 1), Math.max(to - 1, 1)]
      : [Math.max((2 * i + 1) * from - to, 0), 2 * to];
    const first = Math.floor(top / bottom);
    const w = first + 1 < from ? fround((top % bottom) / bottom) : 0;
    if (w === 0) return sample(first);
    return fround(fround(fround(1 - w) * sample(first)) + fround(w * sample(first + 1)));
  }
  return build([...x.shape.slice(0, -3), ...size], indexType, (point) => {
    const scores = range(0, x.shape[channelAxis]).map((channel) => {
      const at = (...pixel) => [...point.slice(0, -2), ...pixel].toSpliced(channelAxis, 0, channel);
      return blend(0, point.at(-2), (row) =>
        blend(1, point.at(-1), (column) => numbers[offset(x.shape, at(row, column))]),
      );
    });
    const winner = best(scores);
    const isBackground = threshold !== undefined && !(scores[winner] > threshold);
    return [(isBackground ? background : (labels?.[winner] ?? winner)) | 0];
  });
}

export const FUSED = { findPeaks, labelMap };

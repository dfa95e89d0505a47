import { numbersOf, product } from '../elements.mjs';
import {
  bordered,
  build,
  combine,
  elementsOf,
  offset,
  offsetsOf,
  pointAt,
  points,
  range,
  remembered,
  sides,
} from './grid.mjs';
import {
  AVERAGE,
  best,
  folder,
  MAX,
  MIN,
  missing,
  MODE,
  NORM,
  QUANTILE,
  STD,
  SUM,
  VARIANCE,
} from './statistics.mjs';

/** The positions of the spatial axes. */
export function spatialAxes(shape, count, layout) {
  const end = layout === 'nhwc' && shape.length > count ? shape.length - 1 : shape.length;
  return range(end - count, end);
}

/** For each axis: the input coordinates of each output's taps, padded ones included. */
export function slide(
  shape,
  { window, strides = 1, dilations = 1, padding = 0, ceilMode, layout },
) {
  const axes = spatialAxes(shape, window.length, layout);
  return shape.map((size, axis) => {
    const i = axes.indexOf(axis);
    if (i < 0) return { after: 0, count: size, taps: (o) => [o] };
    const [stride, dilation] = [strides[i] ?? strides, dilations[i] ?? dilations];
    const span = (window[i] - 1) * dilation + 1;
    let [before, after] = [0, 0];
    if (typeof padding !== 'string') [before, after] = sides(padding[i] ?? padding);
    else if (padding === 'causal') before = span - 1;
    else if (padding !== 'valid') {
      const total = Math.max(0, (Math.ceil(size / stride) - 1) * stride + span - size);
      before = padding === 'same' ? Math.floor(total / 2) : Math.ceil(total / 2);
      after = total - before;
    }
    let count = (ceilMode ? Math.ceil : Math.floor)((size + before + after - span) / stride) + 1;
    if (ceilMode && (count - 1) * stride - before >= size) count--;
    const taps = (o) => range(0, window[i]).map((tap) => o * stride - before + tap * dilation);
    return { after, count, taps };
  });
}

export const tapsAt = (plan, point) => plan.map(({ taps }, axis) => taps(point[axis]));
const outputShape = (plan) => plan.map(({ count }) => count);

/** For each tap of the window, in row-major order: whether it takes part. */
function footprintOf({ window, footprint }) {
  if (footprint !== 'ellipse') return footprint && Array.from(footprint.data ?? footprint, Number);
  const [ry, rx] = window.map((size) => (size - 1) / 2);
  if (ry === 0) return [true];
  return points(window).map(
    ([y, x]) => Math.abs(x - rx) <= Math.round(rx * Math.sqrt(1 - (y - ry) ** 2 / ry ** 2)),
  );
}

const pool = (statistic) => (x, options) => {
  const [plan, footprint] = [slide(x.shape, options), footprintOf(options)];
  const { type, foldAt } = folder(x, options, statistic);
  const ones = x.shape.map(() => 1);
  const chosen = (offsets) => offsets.filter((at, i) => at >= 0 && (footprint?.[i] ?? true));
  return build(outputShape(plan), type, (point) => {
    /** Gives `place` each tap that does not hang over the padding's end. */
    const taps = (place) =>
      tapsAt(plan, point).map((list, axis) =>
        list.map((c) => (c < x.shape[axis] + plan[axis].after ? place(c, x.shape[axis]) : -1)),
      );
    const real = chosen(
      offsetsOf(
        x.shape,
        taps((c, size) => bordered(c, size, options.border)),
      ),
    );
    return foldAt(
      real,
      (options.countPadding
        ? chosen(
            offsetsOf(
              ones,
              taps(() => 0),
            ),
          )
        : real
      ).length,
    );
  });
};

const morphology = (first, second) => (x, options) => {
  const [numbers, { isPresent }] = [elementsOf(x), missing(x, options)];
  function step(statistic, input, more) {
    const { at } = pool(statistic)(input, { ...options, ...more });
    return remembered((i) => (isPresent(numbers[i]) ? at(i) : [options.ignore]));
  }
  const between = step(first, x, { padding: 'same' });
  const lazily = new Proxy({}, { get: (_, i) => between(Number(i))[0] });
  const mirrored = { padding: 'same-lower', footprint: footprintOf(options)?.toReversed() };
  const last = step(second, { ...x, numbers: lazily }, mirrored);
  return build(x.shape, x.dtype, (_, i) => last(i));
};

const argPool = (sign) => (x, options) => {
  const [plan, numbers, gaps] = [slide(x.shape, options), elementsOf(x), missing(x, options)];
  const axes = spatialAxes(x.shape, options.window.length, options.layout);
  const spatial = (list) => axes.map((axis) => list[axis]);
  const shape = outputShape(plan);
  const winner = remembered((i) => {
    const taps = offsetsOf(x.shape, tapsAt(plan, pointAt(shape, i)));
    const real = taps.filter((at) => at >= 0);
    const seen = real.map((at) => numbers[at]);
    const present = gaps.present(seen);
    if (present.length < gaps.fewest)
      return { value: gaps.nothing, plane: -1, flat: -1, window: -1 };
    const flat = real[best(seen, sign, present)];
    const plane = offset(spatial(x.shape), spatial(pointAt(x.shape, flat)));
    return { value: numbers[flat], plane, flat, window: taps.indexOf(flat) };
  });
  return {
    values: build(shape, x.dtype, (_, i) => [winner(i).value]),
    indices: build(shape, 'int32', (_, i) => [winner(i)[options.indexing ?? 'plane']]),
  };
};

function maxUnpool({ values, indices }, options) {
  const { outputSize, layout, indexing = 'plane', fill = 0 } = options;
  const axes = spatialAxes(values.shape, outputSize.length, layout);
  const shape = values.shape.map((size, axis) => outputSize[axes.indexOf(axis)] ?? size);
  const plan = indexing === 'window' && slide(shape, options);
  const [plane, source] = [points(outputSize), numbersOf(values)];
  const numbers = Array(product(shape)).fill(fill);
  points(values.shape).forEach((point, i) => {
    const index = Number(indices.data[i]);
    if (index === -1) return;
    const target = {
      flat: () => index,
      plane: () =>
        offset(
          shape,
          point.map((c, axis) => plane[index][axes.indexOf(axis)] ?? c),
        ),
      window: () => offset(shape, combine(tapsAt(plan, point))[index]),
    };
    numbers[target[indexing]()] = source[i];
  });
  return build(shape, values.dtype, (_, i) => [numbers[i]]);
}

const bucket = (i, count, size) =>
  range(Math.floor((i * size) / count), Math.ceil(((i + 1) * size) / count));

const adaptivePool = (statistic) => (x, options) => {
  const { outputSize, layout } = options;
  const axes = spatialAxes(x.shape, outputSize.length, layout);
  const { type, foldAt } = folder(x, options, statistic);
  const shape = x.shape.map((size, axis) => outputSize[axes.indexOf(axis)] ?? size);
  const boxAt = (point) => point.map((c, axis) => bucket(c, shape[axis], x.shape[axis]));
  return build(shape, type, (point) => foldAt(offsetsOf(x.shape, boxAt(point))));
};

export const POOLING = {
  maxPool: pool(MAX),
  minPool: pool(MIN),
  averagePool: pool(AVERAGE),
  l2Pool: pool(NORM),
  argMaxPool: argPool(1),
  argMinPool: argPool(-1),
  maxUnpool,
  opening: morphology(MIN, MAX),
  closing: morphology(MAX, MIN),
  adaptiveMaxPool: adaptivePool(MAX),
  adaptiveMinPool: adaptivePool(MIN),
  adaptiveAveragePool: adaptivePool(AVERAGE),
  sumPool: pool(SUM),
  variancePool: pool(VARIANCE),
  stdPool: pool(STD),
  medianPool: pool(QUANTILE),
  quantilePool: pool(QUANTILE),
  modePool: pool(MODE),
};

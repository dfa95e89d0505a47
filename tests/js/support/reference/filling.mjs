import { numbersOf } from '../elements.mjs';
import { bordered, build, inside, offset, sides, sum } from './grid.mjs';

const paint = (value, point) => (typeof value === 'number' ? value : value[point.at(-1)]);

function fill(x, { value, start = x.shape.map(() => 0), size = x.shape }) {
  const numbers = numbersOf(x);
  return build(x.shape, x.dtype, (point, i) => [
    inside(
      size,
      point.map((c, axis) => c - start[axis]),
    )
      ? paint(value, point)
      : numbers[i],
  ]);
}

function pad(x, { padding, value = 0, border }) {
  const [numbers, amounts] = [numbersOf(x), padding.map(sides)];
  return build(
    x.shape.map((size, axis) => size + sum(amounts[axis])),
    x.dtype,
    (point) => {
      const source = point.map((c, axis) => bordered(c - amounts[axis][0], x.shape[axis], border));
      return [inside(x.shape, source) ? numbers[offset(x.shape, source)] : paint(value, point)];
    },
  );
}

export const FILLING = { fill, pad };

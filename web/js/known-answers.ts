import type { Poolpack } from '../poolpack.js';
import type { TypeRow } from './glue.js';

/** Throws if a module computes wrongly, as one does in an engine with a faulty SIMD compiler. */
export function checkKnownAnswers(pp: Poolpack, types: readonly TypeRow[]): void {
  // Long enough for the kernels' main loops, with a tail.
  const numbers = Array.from({ length: 166 }, (_, i) => ((i * 37 + 11) % 167) - 100);
  const floats = Float32Array.from(numbers);
  const bytes = Uint8Array.from(numbers);
  const half = numbers.length / 2;
  const pooled = (data: Float32Array | Uint8Array) =>
    pp
      .maxPool({ data, shape: [2, half] }, { window: [2], strides: 1, layout: 'nhwc' })
      .data.every((x, i) => x === Math.max(data[i], data[half + i]));
  const with1 = (value: number, others: number) =>
    floats.map((_, i) => (i === 70 ? value : others));
  const [highest, lowest] = [Math.max(...floats), Math.min(...floats)];
  const total = numbers.reduce((sum, x) => sum + Math.exp(x - highest), 0);
  const isProbability = (x: number, i: number) =>
    Math.abs(x - Math.exp(floats[i] - highest) / total) < 1e-5;

  const questions: [operator: string, type: string, isRight: () => boolean][] = [
    ['maxPool', 'float32', () => pooled(floats)],
    ['maxPool', 'uint8', () => pooled(bytes)],
    ['reduceMax', 'float32', () => pp.reduceMax(floats) === highest],
    ['reduceMax', 'float32', () => Object.is(pp.reduceMax(with1(0, -0)), 0)],
    ['reduceMax', 'float32', () => Object.is(pp.reduceMax(with1(NaN, 1)), NaN)],
    ['reduceMax', 'uint8', () => pp.reduceMax(bytes) === Math.max(...bytes)],
    ['reduceMin', 'float32', () => pp.reduceMin(floats) === lowest],
    ['argMax', 'float32', () => pp.argMax(floats) === floats.indexOf(highest)],
    ['softmax', 'float32', () => pp.softmax(floats).data.every(isProbability)],
  ];
  // A build may lack some operators and types.
  const offered = [...Object.keys(pp), ...types.flatMap((row) => (row.isBuilt ? row.name : []))];
  for (const [operator, type, isRight] of questions) {
    if (offered.includes(operator) && offered.includes(type) && !isRight()) {
      throw new Error(`its ${operator} gave a wrong answer`);
    }
  }
}

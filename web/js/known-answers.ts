import type { Poolpack } from '../poolpack.js';

/** Throws if a module computes wrongly, as one does in an engine with a faulty SIMD compiler. */
export function checkKnownAnswers(pp: Poolpack): void {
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

  const answers = {
    maxPool: pooled(floats) && pooled(bytes),
    reduceMax:
      pp.reduceMax(floats) === highest &&
      pp.reduceMax(bytes) === Math.max(...bytes) &&
      Object.is(pp.reduceMax(with1(0, -0)), 0) &&
      Object.is(pp.reduceMax(with1(NaN, 1)), NaN),
    reduceMin: pp.reduceMin(floats) === lowest,
    argMax: pp.argMax(floats) === floats.indexOf(highest),
    softmax: pp
      .softmax(floats)
      .data.every((x, i) => Math.abs(x - Math.exp(floats[i] - highest) / total) < 1e-5),
  };
  for (const [operator, right] of Object.entries(answers)) {
    if (!right) throw new Error(`its ${operator} gave a wrong answer`);
  }
}

// Spoils one argument of a valid call at a time.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'poolpack';

import { casesOf, OPERATORS, run, takesOut } from './support/cases.mjs';
import { createRandom } from './support/random.mjs';
import { assertMatches, dirty, mapTensors, toResident } from './support/tensors.mjs';
import { onEveryVariant } from './support/variants.mjs';

const cases = OPERATORS.flatMap((operator) => casesOf(operator, { count: 8, elements: 40 }));
const stranger = await load();

const WRONG_KINDS = [null, '2', 2n, Symbol('odd'), () => 2, {}, Object.create(null), new Map()];
const WRONG_INTEGERS = [-9, -(2 ** 31), 1.5, NaN, Infinity, 2 ** 31, 2 ** 32 + 1, 2 ** 53, 1e300];
const INTEGER_OPTION =
  /^(window|strides|dilations|padding|outputSize|ax[ei]s|k|buckets|bucketSize|size|start|limit|edges|minCount|ddof)$/;

function detached(x) {
  const data = x.data.slice();
  structuredClone(data.buffer, { transfer: [data.buffer] });
  return { ...x, data };
}

function disposed(pp, x) {
  const resident = toResident(pp, x);
  resident.dispose();
  return resident;
}

/** Each of these gives the error to expect, the input and the options. */
function spoilers(pp, { operator, input, options, want }, { int, pick, chance }) {
  const inList = (list, value) => list.with(int(0, list.length - 1), value);

  /** Changes a tensor, or one of a pair. */
  function inOne(tensors, change) {
    if ('shape' in tensors) return change(tensors);
    const key = pick(Object.keys(tensors));
    return { ...tensors, [key]: change(tensors[key]) };
  }

  const tensorFaults = [
    [TypeError, () => pick([...WRONG_KINDS, 7, [1, '2'], new DataView(new ArrayBuffer(4))])],
    [TypeError, (x) => ({ ...x, data: Array.from(x.data, String) })],
    [TypeError, (x) => ({ ...x, dtype: pick(WRONG_KINDS.slice(1)) })],
    [TypeError, (x) => ({ ...x, shape: pick(WRONG_KINDS) })],
    [TypeError, (x) => ({ ...x, shape: inList([...x.shape, 1], pick(WRONG_KINDS)) })],
    [TypeError, detached],
    [TypeError, (x) => disposed(pp, x)],
    [TypeError, (x) => stranger.alloc(x.dtype, x.shape)],
    [RangeError, (x) => ({ ...x, shape: inList([...x.shape, 1], pick(WRONG_INTEGERS)) })],
    [RangeError, (x) => ({ ...x, shape: [...x.shape, 2] })],
    [RangeError, (x) => ({ ...x, strides: x.shape.map(() => 1), offset: x.data.length })],
    [RangeError, (x) => ({ ...x, strides: [...x.shape, 1, 1].map(() => 2) })],
    [TypeError, (x) => ({ ...x, strides: [], offset: pick(WRONG_KINDS.slice(3)) })],
    // 641 × 6700417 is 1 in 32 bits.
    [RangeError, (x) => ({ ...x, shape: [...x.shape, 641, 6700417] })],
  ];

  function badInput() {
    const [Kind, change] = pick(tensorFaults);
    return [Kind, inOne(input, change), options];
  }

  function badOut() {
    const longer = (x) => dirty({ ...x, shape: [...x.shape, 2] });
    const [Kind, change] = pick([...tensorFaults, [RangeError, longer]]);
    return [Kind, input, { ...options, out: inOne(mapTensors(want, dirty), change) }];
  }

  /** The first element of an `out` lies on the last bytes of an input. */
  function overlappingOut() {
    const [buffer, seam] = [new ArrayBuffer(1 << 16), 1 << 15];
    const at = (start) => (x) => ({
      ...x,
      data: new x.data.constructor(buffer, seam - start(x.data), x.data.length),
    });
    const [before, across] = [at((x) => x.byteLength), at((x) => x.BYTES_PER_ELEMENT)];
    const out = inOne(mapTensors(want, dirty), across);
    return [RangeError, inOne(input, before), { ...options, out }];
  }

  function badOption() {
    const key = pick(Object.keys(options));
    const set = (value) => ({ ...options, [key]: value });
    if (!key || chance(0.1)) return [TypeError, input, { ...options, [`${key}z`]: 1 }];
    // `maxUnpool` may have no use for its window options.
    const unused = operator === 'maxUnpool' && key !== 'outputSize';
    if (!INTEGER_OPTION.test(key) || unused || chance(0.3)) {
      // A list of positions or labels may hold a bigint.
      const wrong = pick(WRONG_KINDS.filter((x) => x !== 2n || !/^(edges|labels)$/.test(key)));
      if (Array.isArray(options[key]) && key !== 'statistics' && chance(0.5)) {
        return [TypeError, input, set(inList(options[key], wrong))];
      }
      const takesWords =
        typeof options[key] === 'string' ||
        key === 'footprint' ||
        (key === 'padding' && operator !== 'pad');
      return [takesWords && typeof wrong === 'string' ? RangeError : TypeError, input, set(wrong)];
    }
    const meansAll = (x) =>
      operator === 'topP' ? x >= 2 ** 31 : key === 'limit' && x === Infinity;
    const wrong = pick(WRONG_INTEGERS.filter((x) => !meansAll(x)));
    const value = Array.isArray(options[key]) ? inList(options[key], wrong) : wrong;
    return [RangeError, input, set(value)];
  }

  const forOut = takesOut({ operator, want }) ? [badOut, overlappingOut] : [];
  return [badInput, badOption, ...forOut];
}

function assertRefused(pp, one, random) {
  const [Kind, input, options] = random.pick(spoilers(pp, one, random))();
  assert.throws(
    () => pp[one.operator](input, options),
    (error) => {
      assert.equal(error.name, Kind.name, `${one.label}: ${error.message}`);
      assert.ok(error.message.startsWith(`${one.operator}: `), `${one.label}: ${error.message}`);
      return true;
    },
    one.label,
  );
}

onEveryVariant((pp) => {
  test('a wrong argument gives the right error, and the next call is right', () => {
    const random = createRandom(1);
    for (const one of cases) {
      for (let i = 0; i < 25; i++) {
        assertRefused(pp, one, random);
        assertMatches(run(pp, one), one.want, one.label);
      }
    }
    assert.equal(pp.memory().tensors, 0);
  });

  test('a bad index leaves the memory around out alone', () => {
    const whole = pp.alloc('float32', [12]);
    for (const index of [-1, 4, 2 ** 30, -(2 ** 31)]) {
      const pooled = { values: Float32Array.of(1, 2), indices: Int32Array.of(0, index) };
      const options = { outputSize: [4], fill: 5, out: whole.data.subarray(4, 8) };
      assert.throws(() => pp.maxUnpool(pooled, options), RangeError);
      assert.deepEqual([...whole.data].toSpliced(4, 4), Array(8).fill(0));
    }
    whole.dispose();
  });
});

test('100,000 mixed calls need no more memory than the first 1,000', async () => {
  const pp = await load();
  const random = createRandom(2);
  // This one fails late, when the core holds scratch memory.
  const badIndex = { values: new Float32Array(500), indices: new Int32Array(500).fill(-1, 499) };
  /** Where a block too large for any gap lands; a leak of a few bytes a call would move it. */
  function frontier() {
    const probe = pp.alloc('uint8', [1 << 20]);
    const { byteOffset } = probe.data;
    probe.dispose();
    return { byteOffset, ...pp.memory() };
  }

  let early;
  for (let call = 0; call < 100_000; call++) {
    if (call === 1000) early = frontier();
    const one = cases[call % cases.length];
    if (random.chance(0.02)) {
      assert.throws(() => pp.maxUnpool(badIndex, { outputSize: [1000] }), RangeError);
    } else if (random.chance(0.1)) {
      assertRefused(pp, one, random);
    } else if (random.chance(0.3)) {
      const input = mapTensors(one.input, (x) => toResident(pp, x));
      pp[one.operator](input, one.options);
      mapTensors(input, (x) => x.dispose());
    } else {
      run(pp, one);
    }
  }
  assert.deepEqual(frontier(), early);
});

// Runs the corpus through the JavaScript API. It uses nothing of its host, so every engine can.
import { asView, VIEWS } from '../support/views.mjs';
import { ARRAYS, difference } from './compare.mjs';

const TARGETS = ['scalar', 'simd', 'relaxed-simd'];

export function parseCorpus(text, buffer) {
  return JSON.parse(text, (_key, value) => {
    if (value === 'NaN') return NaN;
    if (value.dtype === undefined) return value;
    const { dtype, shape, offset } = value;
    const Type = ARRAYS[dtype];
    const bytes = shape.reduce((count, size) => count * size, Type.BYTES_PER_ELEMENT);
    return { data: new Type(buffer.slice(offset, offset + bytes)), shape, dtype };
  });
}

const direct = (pp, op, input, options) => pp[op](input, options);

/** The second run shows that the first has left nothing behind. */
function prepared(pp, op, input, options) {
  if (op === 'findPeaks' || op === 'topP') return direct(pp, op, input, options);
  const run = pp.prepare(op, input, options);
  try {
    run();
    return run();
  } finally {
    run.dispose();
  }
}

/** Resident tensors, plain arrays and views each take their own way, so cases take turns. */
function call(pp, way, one, turn) {
  const { op, input, options, answer } = one;
  if (op === 'fill') return way(pp, op, { ...input, data: input.data.slice() }, options);
  if (turn % 3 === 1 || answer.length === 0 || op === 'maxUnpool') {
    return way(pp, op, input, options);
  }
  if (turn % 3 === 2) {
    one.view ??= asView(input, VIEWS[turn % VIEWS.length]);
    return way(pp, op, one.view, options);
  }
  const tensor = pp.alloc(input.dtype, input.shape);
  try {
    tensor.data.set(input.data);
    return way(pp, op, tensor, options);
  } finally {
    tensor.dispose();
  }
}

/** In the order of the corpus's answers. */
const MEMBERS = 'values indices coordinates min max minIndices maxIndices mean rms count'.split(
  ' ',
);
const membersOf = (result) => MEMBERS.flatMap((key) => result[key] ?? []);

function check(pp, way, one, turn) {
  const mustRefuse = one.answer.length === 0;
  let result;
  try {
    result = call(pp, way, one, turn);
  } catch (error) {
    const refused = error instanceof TypeError || error instanceof RangeError;
    return refused && mustRefuse ? undefined : `threw ${error}`;
  }
  if (mustRefuse) return 'accepted a call that must be refused';
  const outputs = one.answer.length === 1 ? [result] : membersOf(result);
  for (const [i, expected] of one.answer.entries()) {
    const found = difference(outputs[i], expected);
    if (found) return `output ${i}: ${found}`;
  }
}

function describe({ op, input, options }) {
  const brief = (key, value) => (key === 'data' ? undefined : value);
  return `${op}(${JSON.stringify(input, brief)}, ${JSON.stringify(options, brief)})`;
}

/**
 * Checks every variant that the engine can load, and then the best one in each of the `further`
 * ways, 'prepared' and 'threads'. Gives a result for each, and the host that the probe found.
 */
export async function checkCorpus({ load, detectTarget }, wasm, text, buffer, further) {
  const cases = parseCorpus(text, buffer);
  const results = [];
  function checkAll(variant, pp, way) {
    const reports = cases.flatMap((one, i) => {
      const found = check(pp, way, one, i);
      return found ? `case ${i} on ${variant}: ${found}\n  ${describe(one)}` : [];
    });
    const failures = reports.length;
    results.push({ variant, cases: cases.length, failures, reports: reports.slice(0, 3) });
  }

  for (const target of TARGETS.slice(0, TARGETS.indexOf(detectTarget()) + 1)) {
    for (const host of target === 'scalar' ? [undefined] : ['x86', 'arm']) {
      const pp = await load({ target, host, wasm });
      checkAll(host ? `${pp.info.target}-${pp.info.host}` : pp.info.target, pp, direct);
    }
  }
  const best = await load({ wasm });
  if (further.includes('prepared')) checkAll('prepared', best, prepared);
  if (further.includes('threads')) {
    const pp = await load({ wasm, threads: 2 });
    checkAll('threads', pp, direct);
    pp.dispose();
  }
  return { results, host: best.info.host };
}

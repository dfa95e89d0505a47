// How the sets of web/call-sets.js are shown, and the targets that they are held to.
/** @import { Row } from '../types.js' */
/** @import { Ratio, SectionOf } from './layouts.js' */
import { THREADED_PEERS } from '../web/call-sets.js';
import { bothModes, moduleOf, threadedModes } from '../web/races.js';
import { BASELINE, PEERS } from '../web/sets.js';
import { judgeEach, ratio, timeOf } from './format.js';
import { heldTo, lead, named } from './layouts.js';

/** What V8 takes for a returned number that is no small integer. */
const NUMBER_BYTES = 16;

/** A job that takes less than so many copies of its input is bound by memory. */
const COPIES = 2;

/** @type {(rows: Row[], lane: string) => import('./format.js').Verdict[]} */
function judgeGarbage(rows, lane) {
  /** @type {(what: string, some: Row[], bound: number) => ReturnType<typeof judgeEach>} */
  const judge = (what, some, bound) => {
    const figures = some.flatMap(({ name, garbage }) =>
      garbage?.[lane] === undefined ? [] : [{ name, value: garbage[lane] }],
    );
    return judgeEach(`Garbage of a prepared ${what}`, figures, '≤', bound, (n) => `${n} bytes`);
  };
  const writesOut = (/** @type {Row} */ { name }) => name.startsWith('envelope');
  return [
    ...judge('envelope', rows.filter(writesOut), 0),
    ...judge(
      'reduction, with its number',
      rows.filter((row) => !writesOut(row)),
      NUMBER_BYTES,
    ),
  ];
}

/** @type {Record<string, SectionOf>} */
export const CALL_SECTIONS = {
  prepared(rows, subject) {
    const lane = `${moduleOf(subject)}/prepared`;
    const { ratios, verdicts } = heldTo('Prepared calls, ', rows, [
      ['over the JS loop', ratio('js', lane), '≥', 1],
    ]);
    return {
      title: 'Prepared calls',
      note: 'Nanoseconds, on a plain array. Garbage is measured only in Node.',
      scale: 1e6,
      times: named([lane, 'js']),
      ratios,
      verdicts: [...verdicts, ...judgeGarbage(rows, lane)],
    };
  },
  calls: (_, subject) => ({
    title: 'Ordinary calls on tiny tensors',
    note: 'Nanoseconds. The gains need `--baseline`.',
    scale: 1e6,
    times: named(bothModes(subject).flatMap((lane) => [lane, BASELINE + lane])),
    ratios: bothModes(subject).map((lane) => [`gain, ${lane}`, ratio(BASELINE + lane, lane)]),
  }),
  threads(rows, subject) {
    const [[plain, resident], [plainTwo, residentTwo]] = [
      bothModes(subject),
      threadedModes(subject),
    ];
    const judged = rows.filter(
      (row) => timeOf(row, resident) > Math.max(1, COPIES * (row.times.copy ?? 0)),
    );
    return {
      title: 'Threads',
      note: `Milliseconds. A job is judged if it takes over 1 ms and over ${COPIES} copies of its input.`,
      times: named([plain, plainTwo, resident, residentTwo, 'copy']),
      ...heldTo('Two threads over one, ', judged, [
        ['plain arrays', ratio(plain, plainTwo), '≥', 1.3],
        ['resident', ratio(resident, residentTwo), '≥', 1.6],
      ]),
    };
  },
  unshared(rows, subject) {
    const [one, two] = [bothModes(subject)[1], threadedModes(subject)[1]];
    return {
      title: 'Calls too small to share',
      note: 'Microseconds.',
      scale: 1000,
      times: named([one, two]),
      ...heldTo('Small calls, ', rows, [['with threads over without', ratio(two, one), '≤', 1.1]]),
    };
  },
  [THREADED_PEERS]: (_, subject) => ({
    title: 'Model jobs, two threads each',
    note: 'Milliseconds, in an isolated page.',
    times: named([...threadedModes(subject), 'tfjs', 'tfjs/resident', 'ort']),
    peers: PEERS,
    ratios: threadedModes(subject).map(
      (lane, i) => /** @type {[string, Ratio]} */ ([i ? 'resident lead' : 'lead', lead(lane)]),
    ),
  }),
};

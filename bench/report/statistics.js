// How the sets of web/statistic-sets.js are shown, and the targets that they are held to.
/** @import { SectionOf } from './layouts.js' */
import { bothModes, moduleOf } from '../web/races.js';
import { BORDERS, MEDIAN_SIDES } from '../web/statistic-sets.js';
import { ratio } from './format.js';
import { heldTo, lead, named, overBase } from './layouts.js';

/** @param {string} lane */
const twoCalls = (lane) => `two calls/${lane}`;

/** @type {Record<string, SectionOf>} */
export const STATISTIC_SECTIONS = {
  rolling: (rows, subject) => ({
    title: 'Rolling windows',
    note: "Milliseconds for a million `float64` with gaps. The loops are a running sum and Welford's update.",
    times: named([...bothModes(subject), 'js']),
    ...heldTo('Rolling windows, ', rows, [['over the JS loop', ratio('js', subject), '≥', 1]]),
  }),
  borders: (rows) => ({
    title: 'Borders and `minCount`',
    note: 'Milliseconds on a 720p image.',
    ...overBase(
      rows,
      'none',
      Object.fromEntries([...BORDERS, 'minCount'].map((lane) => [lane, 1.3])),
    ),
  }),
  medians: (rows, subject) => ({
    title: 'Small medians',
    note: 'Milliseconds. OpenCV.js is built without SIMD.',
    times: named([...bothModes(subject), 'opencv', 'opencv/resident']),
    ...heldTo('Small medians, ', rows, [
      ['lead', lead(bothModes(subject)[0]), '≥', 4],
      ['resident lead', lead(bothModes(subject)[1]), '≥', 4],
    ]),
  }),
  'large-medians': (rows) => ({
    title: 'Large medians',
    note: "Milliseconds for 640×480 pixels, by the window's side. Then the growth of the time over that of the side.",
    times: named(MEDIAN_SIDES.map(String)),
    ...heldTo(
      "Medians' growth over the side's, ",
      rows,
      MEDIAN_SIDES.slice(1).map((side, i) => [
        `${MEDIAN_SIDES[i]} to ${side}`,
        (row) => ratio(`${side}`, `${MEDIAN_SIDES[i]}`)(row) / (side / MEDIAN_SIDES[i]),
        '≤',
        1,
      ]),
    ),
  }),
  modes: (rows) => ({
    title: 'Modes',
    note: 'Milliseconds, resident, for a million random labels.',
    ...overBase(rows, 'maxPool', { modePool: 3 }),
  }),
  morphology(rows, subject) {
    const lane = moduleOf(subject);
    return {
      title: 'Opening and closing',
      note: 'Milliseconds on a 720p image, round trip.',
      times: named([lane, twoCalls(lane)]),
      ...heldTo('Opening and closing, ', rows, [
        ['over two pools', ratio(lane, twoCalls(lane)), '≤', 0.85],
      ]),
    };
  },
  sampling(rows, subject) {
    const [plain, resident] = bothModes(subject);
    return {
      title: '`topP`',
      note: "Microseconds for 151,936 logits, by temperature. The two calls are `softmax`, and `topK` of the result's length.",
      scale: 1000,
      times: named([plain, twoCalls(plain), resident, twoCalls(resident)]),
      ...heldTo('`topP` ', rows, [
        ['over two calls', ratio(plain, twoCalls(plain)), '≤', 1],
        ['over two calls, resident', ratio(resident, twoCalls(resident)), '≤', 1],
      ]),
    };
  },
};

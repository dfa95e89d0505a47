/** @import { Results, Settings } from './types.js' */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { root } from '../scripts/lib/paths.mjs';
import { main, ToolError } from '../scripts/lib/programs.mjs';
import {
  describeMachine,
  LAYER_OPTIONS,
  LAYER_USAGE,
  parseChoices,
  parseCommand,
  parseCount,
  parseFilter,
  parseLayers,
  progress,
} from './common.js';
import {
  builtPackage,
  importLibrary,
  installAndBuild,
  runInBrowser,
  runInNode,
} from './engines.js';
import manifest from './package.json' with { type: 'json' };
import { drawChart } from './report/chart.js';
import { anyFailed, formatNumber } from './report/format.js';
import { toMarkdown } from './report/markdown.js';
import { measureDownload, measureMemory } from './sizes.js';
import { THREADED_PEERS } from './web/call-sets.js';
import { ENTRANTS } from './web/entrants/index.js';
import { SETS } from './web/sets.js';

const SET_NAMES = [...Object.keys(SETS), 'memory', 'download'];
const ENGINES = ['node', 'chromium', 'firefox'];

const USAGE = `Usage: npm run bench -- [options] [regular expressions on job names]

  --sets A,B       ${SET_NAMES.join(', ')}
  --entrants A,B   ${ENTRANTS.join(', ')}
                   The first module named stands for poolpack in the ratios.
  --engine NAME    ${ENGINES.join(', ')}. Memory is always measured in Node.
  ${LAYER_USAGE}
  --rounds N       Turns for each entrant (7).
  --sample MS      The least length of a turn (10).
  --no-build       Use dist/ as it is.
  --dist FOLDER    Measure another copy of dist/, and build nothing.
  --baseline FOLDER  Race another copy of dist/ as well.
  --json FILE      Save the results.
  --from FILE      Show saved results, and measure nothing. Repeat it to join runs.
  --chart FILE     Draw the leads as an SVG.`;

const OPTIONS = /** @type {const} */ ({
  sets: { type: 'string' },
  entrants: { type: 'string' },
  engine: { type: 'string', default: 'node' },
  ...LAYER_OPTIONS,
  rounds: { type: 'string', default: '7' },
  sample: { type: 'string', default: '10' },
  'no-build': { type: 'boolean' },
  dist: { type: 'string' },
  baseline: { type: 'string' },
  json: { type: 'string' },
  from: { type: 'string', multiple: true },
  chart: { type: 'string' },
  help: { type: 'boolean' },
});

const parse = () => parseCommand({ options: OPTIONS, allowPositionals: true }, USAGE);

/**
 * @param {ReturnType<typeof parse>} command
 * @returns {Promise<Results>}
 */
async function measure({ values, positionals }) {
  const everySet = (positionals.length > 0 ? Object.keys(SETS) : SET_NAMES).filter(
    (set) => set !== THREADED_PEERS,
  );
  const sets = values.sets ? parseChoices('sets', values.sets, SET_NAMES) : everySet;
  const [engine] = parseChoices('engine', values.engine, ENGINES);
  if (sets.includes(THREADED_PEERS) && (sets.length > 1 || engine === 'node')) {
    throw new ToolError(`The set ${THREADED_PEERS} runs alone, and with a browser as --engine.`);
  }
  const filter = parseFilter(positionals);
  /** @type {Settings} */
  const settings = {
    sets: sets.filter((set) => set in SETS),
    filter: filter.source,
    entrants: values.entrants ? parseChoices('entrants', values.entrants, ENTRANTS) : ENTRANTS,
    layers: parseLayers(values),
    rounds: parseCount('rounds', values.rounds),
    sample: parseCount('sample', values.sample),
  };
  const races = settings.sets.flatMap((set) => SETS[set]('simd', settings.layers));
  if (positionals.length > 0 && !races.some(({ job }) => filter.test(job.name))) {
    throw new ToolError(`No job's name matches ${filter}. The jobs are in bench/jobs/.`);
  }

  await installAndBuild({ build: !values['no-build'] && !values.dist, browser: engine !== 'node' });
  const dist = builtPackage(values.dist ?? join(root, 'dist'));
  const folders = { dist, baseline: values.baseline && builtPackage(values.baseline) };
  const { version, subject, sample, ...timed } = await (engine === 'node'
    ? runInNode(settings, folders)
    : runInBrowser(engine, settings, folders));

  const peers = manifest.dependencies;
  return {
    about: [
      `${version} on ${describeMachine()}.`,
      `TensorFlow.js ${peers['@tensorflow/tfjs-backend-wasm']}, LiteRT.js ${peers['@litertjs/core']}, ONNX Runtime Web ${peers['onnxruntime-web']}, OpenCV.js ${peers['@techstark/opencv-js']}. One thread each, unless a table says otherwise.`,
      `Medians of ${settings.rounds} turns of at least ${formatNumber(sample)} ms; a quarter as many for a rival that is far behind. poolpack is ${subject} unless a column says otherwise.`,
      ...(sets.includes('random')
        ? [`The random layers are of seed ${settings.layers.seed}.`]
        : []),
    ],
    subject,
    engine,
    sets: timed.sets,
    memory: sets.includes('memory') ? await measureMemory(await importLibrary(dist), progress) : [],
    download: sets.includes('download') ? measureDownload(dist) : [],
  };
}

/**
 * Saved runs of one engine as one. A later run's rows replace those of the same name.
 * @type {(files: string[]) => Promise<Results>}
 */
async function readResults(files) {
  /** @type {Results[]} */
  const runs = await Promise.all(
    files.map(async (file) => JSON.parse(await readFile(file, 'utf8'))),
  );
  return runs.reduce((all, run) => {
    if (run.engine !== all.engine || run.subject !== all.subject) {
      throw new ToolError('Only runs of one engine and one module can be joined.');
    }
    for (const [set, rows] of Object.entries(run.sets)) {
      const byName = new Map([...(all.sets[set] ?? []), ...rows].map((row) => [row.name, row]));
      all.sets[set] = [...byName.values()];
    }
    all.about = [...new Set([...all.about, ...run.about])];
    if (run.memory?.length) all.memory = run.memory;
    if (run.download?.length) all.download = run.download;
    return all;
  });
}

await main(async () => {
  const command = parse();
  const { help, from, json, chart } = command.values;
  if (help) return console.log(USAGE);
  /** @type {Results} */
  const results = from ? await readResults(from) : await measure(command);
  progress('');
  console.log(toMarkdown(results));
  if (json) await writeFile(json, JSON.stringify(results, null, 2));
  if (chart) await writeFile(chart, drawChart(results));
  if (anyFailed(Object.values(results.sets).flat())) throw new ToolError('An entrant failed.');
});

// `npm run matrix [-- PATTERN]`: runs the conformance corpus on every target that is built, or on
// those whose names match, and prints a row for each. `npm test -- --all` builds them all first.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

import { root } from '../../../scripts/lib/paths.mjs';
import { capture, main, ToolError } from '../../../scripts/lib/programs.mjs';
import { corpusProgram, jsonLinesOf, targets } from './targets.mjs';

async function writeCorpus() {
  if (!existsSync(corpusProgram('native')) || !existsSync(join(root, 'dist'))) {
    throw new ToolError('The matrix needs the native build and the package: run npm test first.');
  }
  const folder = join(root, 'build/corpus');
  mkdirSync(folder, { recursive: true });
  return jsonLinesOf(await capture(corpusProgram('native'), ['write', folder]))[0];
}

function faultsOf(target, { results, host, log }, corpus) {
  const { variants, mayRun = [] } = target;
  const ran = results.map((result) => result.variant);
  const faults = [
    ...variants.filter((name) => !ran.includes(name)).map((name) => `${name} did not run`),
    ...ran
      .filter((name) => ![...variants, ...mayRun].includes(name))
      .map((name) => `${name} should not have run`),
  ];
  if (host !== target.host) faults.push(`the probe found the host ${host}, not ${target.host}`);
  // Engines read the written corpus, and native builds make their own.
  const same = ({ cases, digest = corpus.digest }) =>
    cases === corpus.cases && digest === corpus.digest;
  if (!results.every(same)) faults.push('its corpus is another one; is the build out of date?');
  if (results.some((result) => result.failures > 0)) {
    faults.push(log ?? results.flatMap((result) => result.reports).join('\n'));
  }
  return faults;
}

async function judge(target, corpus) {
  const outcome = await target.run();
  if (outcome.missing) {
    return {
      verdict: process.env.CI ? 'FAILED' : 'skipped',
      note: `needs ${outcome.missing}`,
      faults: [],
    };
  }
  const faults = faultsOf(target, outcome, corpus);
  const cells = outcome.results.map(({ variant, failures }) =>
    failures > 0 ? `${variant} (${failures} differ)` : variant,
  );
  const absent =
    target.mayRun?.filter((name) => !outcome.results.some((result) => result.variant === name)) ??
    [];
  const note = [...cells, ...absent.map((name) => `${name} (not run)`)].join(', ');
  return { verdict: faults.length > 0 ? 'FAILED' : 'passed', note, faults };
}

await main(async () => {
  const pattern = new RegExp(process.argv[2] ?? '', 'i');
  const chosen = targets.filter((target) => pattern.test(target.name));
  if (chosen.length === 0) throw new ToolError(`No target matches ${pattern}.`);
  const corpus = await writeCorpus();
  console.log(`${corpus.cases} cases, digest ${corpus.digest}\n`);

  const width = Math.max(...chosen.map((target) => target.name.length)) + 2;
  // Two targets run at a time, and the rows come out in order.
  const rows = [];
  const queue = chosen.entries();
  let printed = 0;
  const work = async () => {
    for (const [i, target] of queue) {
      const { verdict, note, faults } = await judge(target, corpus).catch((error) => ({
        verdict: 'FAILED',
        note: 'it did not finish',
        faults: [error.message],
      }));
      if (verdict === 'FAILED') process.exitCode = 1;
      rows[i] = [target.name.padEnd(width) + verdict.padEnd(9) + note, ...faults].join('\n');
      while (rows[printed]) console.log(rows[printed++]);
    }
  };
  await Promise.all([work(), work()]);
});

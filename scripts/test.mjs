// `npm test`: installs what is missing, then builds and runs the steps of test/steps.mjs.
// Usage: node scripts/test.mjs [--all | STEP...]
import { parseArgs } from 'node:util';

import { findProgram, main, ToolError } from './lib/programs.mjs';
import { steps } from './test/steps.mjs';
import { cmakeTools } from './toolchain/cmake.mjs';

/** @typedef {import('./test/steps.mjs').Step} Step */
/** @typedef {{ verdict: 'passed' | 'skipped' | 'FAILED', note: string }} Outcome */

/** @param {string[]} args */
function chooseSteps(args) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { all: { type: 'boolean' } },
  });
  const names = steps.map((step) => step.name);
  const unknown = positionals.find((name) => !names.includes(name));
  if (unknown) throw new ToolError(`There is no step ${unknown}. Choose from: ${names.join(' ')}`);
  if (positionals.length > 0) return steps.filter((step) => positionals.includes(step.name));
  return steps.filter((step) => values.all || step.byDefault);
}

/**
 * @param {Step} step
 * @returns {Promise<Outcome>}
 */
async function attempt(step) {
  const missing = step.needs.filter((program) => !findProgram(program));
  if (missing.length > 0) {
    return { verdict: process.env.CI ? 'FAILED' : 'skipped', note: `needs ${missing.join(', ')}` };
  }
  console.log(`Started ${step.name}`);
  try {
    return { verdict: 'passed', note: (await step.run()) ?? '' };
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    console.error(`\n${error.message}\n`);
    return { verdict: 'FAILED', note: 'see above' };
  }
}

await main(async () => {
  const chosen = chooseSteps(process.argv.slice(2));
  await cmakeTools();

  /** @type {Map<Step, string>} */
  const report = new Map();
  const queue = chosen.values();
  const work = async () => {
    for (const step of queue) {
      const start = performance.now();
      const { verdict, note } = await attempt(step);
      const seconds = ((performance.now() - start) / 1000).toFixed(0).padStart(4);
      report.set(step, `${step.name.padEnd(18)}${verdict.padEnd(8)}${seconds} s  ${note}`.trim());
      console.log(`Finished ${step.name} in ${seconds.trim()} s: ${verdict}`);
      if (verdict === 'FAILED') process.exitCode = 1;
    }
  };
  // A test program uses one core and a download none, so other steps compile meanwhile.
  await Promise.all([work(), work(), work()]);

  console.log(`\n${chosen.map((step) => report.get(step)).join('\n')}`);
  console.log(`${(process.uptime() / 60).toFixed(1)} minutes in all, three steps at a time`);
  const others = steps.filter((step) => !chosen.includes(step)).map((step) => step.name);
  if (others.length > 0) console.log(`\nNot run without --all: ${others.join(' ')}`);
});

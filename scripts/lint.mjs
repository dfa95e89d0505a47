// `npm run lint`: checks every file that git does not ignore. It needs nothing built.
// Usage: node scripts/lint.mjs [--fix] [PATH...]    --fix only runs the formatters, and rewrites.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';

import { root } from './lib/paths.mjs';
import { capture, main, run, ToolError } from './lib/programs.mjs';
import { clangTidy } from './lint/clang-tidy.mjs';
import { checkIncludes } from './lint/includes.mjs';
import { installPackages } from './toolchain/packages.mjs';
import { pythonTools } from './toolchain/python.mjs';

/**
 * @param {string} name
 * @param {string[]} args
 */
const runPackage = (name, args) => run(join(root, 'node_modules', '.bin', name), args);

/** @param {string[]} args A module, and its arguments. */
const runPython = async (...args) => run(await pythonTools(), ['-m', ...args]);

/** @param {string[]} projects */
async function checkTypes(projects) {
  // The benchmark's types come from its peers.
  if (projects.includes('bench/tsconfig.json')) await installPackages('bench');
  for (const project of projects) await runPackage('tsc', ['--project', project]);
}

await main(async () => {
  const { values, positionals: paths } = parseArgs({
    allowPositionals: true,
    options: { fix: { type: 'boolean' } },
  });
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...paths];
  const files = (await capture('git', list))
    .split('\0')
    .filter((file) => file && existsSync(join(root, file)));
  if (files.length === 0) throw new ToolError(`There are no files in ${paths.join(', ')}.`);
  const cpp = files.filter((file) => /\.[ch](pp)?$/.test(file));
  const scripts = files.filter((file) => /\.[cm]?[jt]s$/.test(file));
  const python = files.filter((file) => /\.pyi?$/.test(file));
  const projects = files.filter((file) => basename(file) === 'tsconfig.json');

  /** @type {[string, string[], (files: string[]) => Promise<void>][]} */
  const checks = [
    [
      'clang-format',
      cpp,
      (some) => run('clang-format-22', [values.fix ? '-i' : '--dry-run', '--Werror', ...some]),
    ],
    [
      'Prettier',
      scripts,
      (some) => runPackage('prettier', [values.fix ? '--write' : '--check', ...some]),
    ],
    [
      "Ruff's formatter",
      python,
      (some) => runPython('ruff', 'format', ...(values.fix ? [] : ['--check']), ...some),
    ],
  ];
  if (!values.fix) {
    checks.push(
      ['includes', cpp.filter((file) => file.startsWith('src/')), checkIncludes],
      ['ESLint', scripts, (some) => runPackage('eslint', ['--max-warnings=0', ...some])],
      ['tsc', projects, checkTypes],
      ['Ruff', python, (some) => runPython('ruff', 'check', ...some)],
      // pyproject.toml lists its sources.
      ['mypy', python.filter((file) => !file.startsWith('tests/')), () => runPython('mypy')],
      ['clang-tidy', cpp.filter((file) => /\.c(pp)?$/.test(file)), clangTidy],
    );
  }

  await installPackages();
  const failed = [];
  for (const [name, some, check] of checks) {
    if (some.length === 0) continue;
    console.log(`Running ${name}`);
    try {
      await check(some);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      console.error(error.message.slice(0, 160));
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new ToolError(`Lint failed: ${failed.join(', ')}`);
});

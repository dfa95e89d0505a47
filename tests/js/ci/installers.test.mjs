// Each install command of docs/loading.md, on a repository with the real package.json and `prepare`
// script, but with a build that takes no time.
import assert from 'node:assert/strict';
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { after, describe, test } from 'node:test';

import { root } from '../../../scripts/lib/paths.mjs';
import { capture } from '../../../scripts/lib/programs.mjs';
import { condaPackage } from '../../../scripts/toolchain/conda.mjs';
import { installPackages } from '../../../scripts/toolchain/packages.mjs';
import { needs } from '../support/needs.mjs';
import { emptyProject, runNode } from '../support/project.mjs';
import { serve } from '../support/server.mjs';

const scratch = await emptyProject();

/** Like the real build, this one needs a devDependency. */
const STAND_INS = {
  'bundler/package.json': '{ "name": "esbuild", "version": "1.0.0" }',
  'bundler/index.js': 'exports.bundle = "exports.load = () => 7";',
  'scripts/build.mjs': `
    import { mkdirSync, writeFileSync } from 'node:fs';
    import { bundle } from 'esbuild';
    mkdirSync('dist', { recursive: true });
    writeFileSync('dist/node.cjs', bundle);`,
};

async function makeRepository(cwd) {
  for (const path of ['.gitignore', 'scripts', 'web/js/entries']) {
    await cp(join(root, path), join(cwd, path), { recursive: true });
  }
  const manifest = JSON.parse(await readFile(join(root, 'package.json')));
  manifest.devDependencies = { esbuild: 'file:bundler' };
  const files = { ...STAND_INS, 'package.json': JSON.stringify(manifest) };
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(cwd, path)), { recursive: true });
    await writeFile(join(cwd, path), text);
  }
  await capture('npm', ['install', '--offline', '--ignore-scripts'], { cwd });
  const pack = await capture('npm', ['pack', '--silent'], { cwd });

  const settings = ['user.name=test', 'user.email=', 'commit.gpgSign=false'];
  const git = (...args) =>
    capture('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd });
  await git('init');
  await git('add', '.');
  await git('commit', '--message', 'Stand in');
  await git('clone', '--bare', '.', '../poolpack.git');
  await git('-C', '../poolpack.git', 'update-server-info');
  return { tarball: join(cwd, pack.trim()), commit: (await git('rev-parse', 'HEAD')).trim() };
}

const { tarball, commit } = await makeRepository(join(scratch, 'checkout'));
await installPackages('tests/js/tools');
const server = await serve(scratch);
after(server.close);

const bin = (prefix) => prefix && join(prefix, 'bin');

/** Gives the folder to put on PATH for a package manager from npm. */
async function fromNpm(release) {
  const prefix = join(scratch, release);
  await capture('npm', ['install', '--no-audit', '--prefix', prefix, release]);
  return join(prefix, 'node_modules/.bin');
}

const installers = {
  'npm 11': [],
  // It needs Node 22 or later.
  'npm 12': [await fromNpm('npm@12.2.3'), bin(await condaPackage('nodejs', '26'))],
  'pnpm 10': [await fromNpm('pnpm@10.34.10')],
  Bun: [bin(await condaPackage('bun', '1.3'))],
};

const manual = await readFile(join(root, 'docs/loading.md'), 'utf8');

for (const [name, folders] of Object.entries(installers)) {
  describe(name, needs(folders.every(Boolean), 'micromamba'), () => {
    const row = manual.split('\n').find((line) => line.startsWith(`| ${name} |`));
    const env = {
      PATH: [...folders, process.env.PATH].join(delimiter),
      BUN_INSTALL_CACHE_DIR: join(scratch, 'bun-cache'),
      npm_config_store_dir: join(scratch, 'pnpm-store'),
      npm_config_audit: 'false',
    };
    for (const [column, source] of ['a tarball', 'git'].entries()) {
      test(`installs from ${source}`, async () => {
        const [program, ...args] = row.match(/(?<=\| `)[^`]+/g)[column].split(' ');
        const words = { TARBALL: tarball, URL: `git+${server.url}/poolpack.git`, COMMIT: commit };
        const filled = args.map((arg) => arg.replace(/TARBALL|URL|COMMIT/g, (word) => words[word]));
        const cwd = join(scratch, `${name}-${column}`);
        await mkdir(cwd);
        await writeFile(join(cwd, 'package.json'), '{}');
        await capture(program, filled, { cwd, env });
        assert.equal(await runNode(cwd, '--print', "require('poolpack').load()"), 7);
      });
    }
  });
}

// A user's project: a folder outside the checkout, with the package and tests/js/fixtures in it.
import { cp, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';

import { root } from '../../../scripts/lib/paths.mjs';
import { capture } from '../../../scripts/lib/programs.mjs';

/** What fixtures/compute.js must give. */
export const computed = (target) => ({ target, pooled: [61, 60, 63, 62], best: 51 });

/** Makes a project with no package yet, which is removed when the tests end. */
export async function emptyProject() {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'poolpack-')));
  after(() => rm(folder, { recursive: true }));
  await cp(join(root, 'tests/js/fixtures'), folder, { recursive: true });
  await writeFile(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  return folder;
}

/** Packs the built package and installs the tarball. */
export async function installedProject() {
  const folder = await emptyProject();
  const pack = ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder];
  const tarball = join(folder, (await capture('npm', pack)).trim().split('\n').at(-1));
  await capture('npm', ['install', '--offline', tarball], { cwd: folder });
  return { folder, tarball };
}

/** Runs Node in a project, with none of this process's flags, and parses the JSON that it prints. */
export async function runNode(folder, ...args) {
  return JSON.parse(await capture(process.execPath, args, { cwd: folder }));
}

/** For `serve`: /page/SCRIPT runs /SCRIPT as a module, and /classic/SCRIPT as a classic script. */
export function scriptPages(request, response) {
  const [, kind, script] = request.url.match(/^\/(page|classic)(\/.*)/) ?? [];
  if (!kind) return;
  const attribute = kind === 'page' ? 'type="module"' : 'defer';
  response.setHeader('Content-Type', 'text/html');
  response.end(`<!doctype html><script ${attribute} src="${script}"></script>`);
}

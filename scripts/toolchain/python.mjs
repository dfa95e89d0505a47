// A Python with the tools that build and check the package, and the peers that it is compared with.
import { createHash } from 'node:crypto';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

import { once } from '../lib/once.mjs';
import { buildFolder, root } from '../lib/paths.mjs';
import { capture, ToolError } from '../lib/programs.mjs';
import { cmakeTools } from './cmake.mjs';
import { condaPackages } from './conda.mjs';

const PACKAGES = [
  ...['python=3.12', 'pip', 'nanobind', 'scikit-build-core', 'pytest', 'ruff', 'mypy'],
  ...['numpy', 'scipy', 'pandas', 'pytorch-cpu', 'dask-core', 'distributed'],
  ...['bottleneck', 'scikit-image', 'py-opencv'],
];

/** The path of that Python. */
export const pythonTools = once(async () => {
  const digest = createHash('sha256').update(PACKAGES.join()).digest('hex').slice(0, 8);
  const prefix = await condaPackages(`python-${digest}`, PACKAGES);
  if (!prefix) throw new ToolError("Python's tools need micromamba, mamba or conda.");
  return join(prefix, 'bin', 'python');
});

/**
 * Builds the wheel, and installs it into a new environment outside the checkout, which also sees
 * the peers. That lasts as long as `use` takes.
 * @template T
 * @param {(python: string, folder: string) => Promise<T>} use
 */
export async function withWheel(use) {
  const [tools, { cmake }] = await Promise.all([pythonTools(), cmakeTools()]);
  const folder = await mkdtemp(join(tmpdir(), 'poolpack-'));
  const offline = ['--no-deps', '--no-index'];
  try {
    const settings = [
      `build-dir=${buildFolder('python')}`,
      'cmake.define.POOLPACK_WARNINGS_AS_ERRORS=ON',
    ].map((setting) => `--config-settings=${setting}`);
    const build = ['wheel', ...offline, '--no-build-isolation', ...settings];
    await capture(tools, ['-m', 'pip', ...build, '--wheel-dir', folder, root], {
      env: {
        PATH: `${dirname(cmake)}${delimiter}${process.env.PATH}`,
        // With CMake's choice of compiler and not Python's, ccache has the native build's objects.
        CXX: process.env.CXX ?? 'c++',
        CCACHE_BASEDIR: root,
      },
    });
    const [wheel] = await readdir(folder);
    if (!wheel.includes('-cp312-abi3-')) throw new ToolError(`${wheel} serves one Python alone.`);

    const python = join(folder, 'env', 'bin', 'python');
    await capture(tools, ['-m', 'venv', '--system-site-packages', '--without-pip', 'env'], {
      cwd: folder,
    });
    await capture(python, ['-m', 'pip', 'install', ...offline, join(folder, wheel)]);
    return await use(python, folder);
  } finally {
    await rm(folder, { recursive: true });
  }
}

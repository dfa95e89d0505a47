// Debian's Node for ARM64, unpacked in the tool cache, so that V8's ARM code can run under QEMU.
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { once } from '../lib/once.mjs';
import { toolCache } from '../lib/paths.mjs';
import { capture, findProgram } from '../lib/programs.mjs';
import { installOnce } from './cache.mjs';

const sysroot = join(toolCache, 'node-arm64');

/** Apt gets a state of its own, so the system's packages stay as they are and no root is needed. */
async function install() {
  console.error(`Unpacking Debian's Node for ARM64 into ${sysroot}, once.`);
  const state = `${sysroot}.partial`;
  const [archives, unpacked] = [join(state, 'archives'), join(state, 'root')];
  await rm(state, { recursive: true, force: true });
  for (const name of ['archives', 'lists']) {
    await mkdir(join(state, name, 'partial'), { recursive: true });
  }
  await writeFile(join(state, 'status'), '');
  // Read after the system's settings, whose hooks would clean the system's own cache.
  const settings = join(state, 'apt.conf');
  await writeFile(settings, '#clear APT::Update;\n#clear APT::Architectures;\n');
  const options = Object.entries({
    'APT::Architecture': 'arm64',
    'APT::Architectures': 'arm64',
    'APT::Install-Recommends': 'false',
    'Debug::NoLocking': 'true',
    'Dir::Cache': state,
    'Dir::Cache::archives': archives,
    'Dir::State': state,
    'Dir::State::status': join(state, 'status'),
  }).flatMap(([name, value]) => ['--option', `${name}=${value}`]);

  for (const command of [['update'], ['install', '--yes', '--download-only', 'nodejs']]) {
    await capture('apt-get', ['--config-file', settings, ...options, ...command]);
  }
  for (const name of await readdir(archives)) {
    if (name.endsWith('.deb')) await capture('dpkg', ['--extract', join(archives, name), unpacked]);
  }
  await rename(unpacked, sysroot);
  await rm(state, { recursive: true });
}

/**
 * Gives the command, to which a script's path is appended; nothing without QEMU or apt.
 */
export const arm64Node = once(async () => {
  const qemu = findProgram('qemu-aarch64');
  if (!qemu) return undefined;
  if (!existsSync(sysroot)) {
    if (!findProgram('apt-get')) return undefined;
    await installOnce(sysroot, () => existsSync(sysroot), install);
  }
  // QEMU's default processor has extensions that are slow to emulate.
  return [qemu, '-cpu', 'cortex-a53', '-L', sysroot, join(sysroot, 'usr', 'bin', 'node')];
});

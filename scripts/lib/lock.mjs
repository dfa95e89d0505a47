// A lock between processes, which a killed holder does not leave shut. It is a folder with one file,
// named after its holder. So a waiter can remove a dead holder's file, and never a live one's.
import { mkdir, mkdtemp, readdir, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

/** @param {number} id */
function isRunning(id) {
  try {
    return process.kill(id, 0);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === 'EPERM';
  }
}

/**
 * @param {string} lock
 * @param {string} holder
 */
async function release(lock, holder) {
  await rm(join(lock, holder), { force: true });
  // This fails if the next holder has already moved in.
  await rmdir(lock).catch(() => {});
}

/** @param {string} lock */
async function acquire(lock) {
  await mkdir(dirname(lock), { recursive: true });
  const claim = await mkdtemp(`${lock}-`);
  await writeFile(join(claim, String(process.pid)), '');
  for (let announced; ; await setTimeout(200)) {
    try {
      // No system renames a folder onto one that has a file in it.
      return await rename(claim, lock);
    } catch (error) {
      const { code = '' } = /** @type {NodeJS.ErrnoException} */ (error);
      if (!['ENOTEMPTY', 'EEXIST', 'EPERM'].includes(code)) throw error;
    }
    const [holder = 'none'] = await readdir(lock).catch(() => []);
    if (!isRunning(Number(holder))) await release(lock, holder);
    else if (holder !== announced) console.error(`Waiting for process ${holder} to free ${lock}`);
    announced = holder;
  }
}

/**
 * @param {string} lock A path that nothing else uses.
 * @param {() => Promise<void>} work
 */
export async function withLock(lock, work) {
  await acquire(lock);
  try {
    await work();
  } finally {
    await release(lock, String(process.pid));
  }
}

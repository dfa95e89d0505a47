// The browser's end of engines.js, which provides `progress` and `finish` and then calls `start`.
import { runSuite } from './suite.js';

const importStaged = (/** @type {string} */ path) => import(`/build/bench/${path}`);

/** @type {(settings: import('../types.js').Settings, hasBaseline: boolean) => Promise<void>} */
async function run(settings, hasBaseline) {
  const outcome = await runSuite(settings, {
    library: await importStaged('dist/browser.js'),
    baseline: hasBaseline ? await importStaged('baseline/browser.js') : undefined,
    importPeer: (name) => importStaged(`${name}.js`),
    progress: Reflect.get(globalThis, 'progress'),
  });
  Reflect.get(globalThis, 'finish')(outcome);
}

Object.assign(globalThis, {
  start: (/** @type {Parameters<typeof run>} */ ...args) => run(...args).catch(reportError),
});

import { findProgram } from '../../../scripts/lib/programs.mjs';
import { requireTool } from '../tools/index.mjs';

/** The path of each browser, or undefined. CHROMIUM and FIREFOX override the search. */
export const browsers = {
  chromium: process.env.CHROMIUM ?? findProgram('chromium', 'chromium-browser', 'google-chrome'),
  firefox: process.env.FIREFOX ?? findProgram('firefox-esr', 'firefox'),
};

const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** Starts 'chromium' or 'firefox' headless, and gives Puppeteer's `Browser`. */
export function launch(name, { args = [] } = {}) {
  return requireTool('puppeteer-core').launch({
    browser: name === 'chromium' ? 'chrome' : 'firefox',
    executablePath: browsers[name],
    args: name === 'chromium' ? [...CHROMIUM_FLAGS, ...args] : args,
    timeout: 120_000,
  });
}

/** Opens a page whose script sets `globalThis.outcome`, and gives that value or promise's result. */
export async function outcomeOf(browser, url) {
  const page = await browser.newPage();
  try {
    // Firefox reports a worker that a policy refuses as an error, even if the script handles it.
    const failure = new Promise((_, reject) =>
      page.on('pageerror', (error) => /\(worker-src\)/.test(error.message) || reject(error)),
    );
    const success = page
      .goto(url, { timeout: 120_000 })
      .then(() => page.waitForFunction(() => 'outcome' in globalThis, { polling: 20 }))
      .then(() => page.evaluate(() => globalThis.outcome));
    return await Promise.race([success, failure]);
  } finally {
    await page.close();
  }
}

// `npm run demo`: installs what is missing, builds the package and serves examples/browser.
// Usage: node scripts/demo.mjs [--port N] [--lan] [--no-build]
import { join } from 'node:path';
import { parseArgs } from 'node:util';

import { root } from './lib/paths.mjs';
import { main, run, ToolError } from './lib/programs.mjs';
import { installPackages } from './toolchain/packages.mjs';

function readFlags() {
  try {
    const { values } = parseArgs({
      options: {
        port: { type: 'string' },
        lan: { type: 'boolean' },
        'no-build': { type: 'boolean' },
      },
    });
    if (values.port !== undefined && !(/^\d+$/.test(values.port) && +values.port < 65536)) {
      throw new Error(`--port must be a number from 0 to 65535, got ${values.port}`);
    }
    return values;
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    throw new ToolError(`${message}\nUsage: npm run demo -- [--port N] [--lan] [--no-build]`);
  }
}

await main(async () => {
  const flags = readFlags();
  if (!flags['no-build']) {
    await installPackages();
    await run(process.execPath, ['scripts/build.mjs']);
  }

  const { context } = await import('esbuild');
  const site = await context({
    absWorkingDir: join(root, 'examples', 'browser'),
    entryPoints: {
      index: 'index.html',
      style: 'style.css',
      main: 'main.js',
      'race-worker': 'race-worker.js',
      // `load` looks for the modules beside the script, and esbuild does not put them there.
      'wasm/scalar': 'poolpack/wasm/scalar.wasm',
      'wasm/simd': 'poolpack/wasm/simd.wasm',
      'wasm/relaxed-simd': 'poolpack/wasm/relaxed-simd.wasm',
    },
    loader: { '.html': 'copy', '.wasm': 'copy' },
    bundle: true,
    format: 'esm',
    sourcemap: true,
    outdir: 'out',
    write: false,
  });

  try {
    await site.rebuild();
    const { hosts, port } = await site.serve({
      host: flags.lan ? '0.0.0.0' : '127.0.0.1',
      ...(flags.port && { port: Number(flags.port) }),
    });
    for (const host of hosts) console.log(`The demo is at http://${host}:${port}/`);
    if (!flags.lan) console.log('To open it from a phone on this network: npm run demo -- --lan');
  } catch (error) {
    await site.dispose();
    throw new ToolError(`Cannot serve the demo: ${/** @type {Error} */ (error).message}`);
  }
});

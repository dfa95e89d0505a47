// `npm run demo`: installs what is missing, builds the package and serves examples/browser.
// Usage: node scripts/demo.mjs [--port N] [--lan] [--no-build]
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { networkInterfaces } from 'node:os';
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

/** A page needs these for threads, and esbuild's server cannot add headers. */
const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** @param {number} port Of esbuild's server. */
const isolatingProxy = (port) =>
  createServer(({ url: path, method }, response) => {
    const request = forward({ host: '127.0.0.1', port, path, method }, (answer) => {
      answer.pipe(
        response.writeHead(answer.statusCode ?? 502, { ...answer.headers, ...ISOLATION }),
      );
    });
    request.on('error', () => response.destroy()).end();
  });

/**
 * Listens on the first port that is free, and gives it.
 * @type {(server: import('node:http').Server, host: string, ports: number[]) => Promise<number>}
 */
async function listen(server, host, [port, ...others]) {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    if (others.length === 0) throw error;
    return listen(server, host, others);
  }
  return /** @type {import('node:net').AddressInfo} */ (server.address()).port;
}

const lanAddresses = () =>
  Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal)
    .map(({ address }) => address);

await main(async () => {
  const flags = readFlags();
  if (!flags['no-build']) {
    await installPackages();
    await run(process.execPath, ['scripts/build.mjs', '--entry', 'poolpack']);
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
    const proxy = isolatingProxy((await site.serve({ host: '127.0.0.1', port: 0 })).port);
    const ports = flags.port ? [Number(flags.port)] : [8000, 8001, 8002, 8003, 0];
    const port = await listen(proxy, flags.lan ? '0.0.0.0' : '127.0.0.1', ports);
    const hosts = ['127.0.0.1', ...(flags.lan ? lanAddresses() : [])];
    for (const host of hosts) console.log(`The demo is at http://${host}:${port}/`);
    if (!flags.lan) console.log('To open it from a phone on this network: npm run demo -- --lan');
  } catch (error) {
    await site.dispose();
    throw new ToolError(`Cannot serve the demo: ${/** @type {Error} */ (error).message}`);
  }
});

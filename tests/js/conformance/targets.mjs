// The rows of the matrix.
//
// A target has a `name`; the `variants` that it must run, and those that it `mayRun` if the
// processor has them; perhaps the `host` that its probe must find; and `run()`, which gives either
// `{ missing }` or `{ results, host?, log? }`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';

import { buildFolder, root } from '../../../scripts/lib/paths.mjs';
import { capture, findProgram, ToolError } from '../../../scripts/lib/programs.mjs';
import { relaxedSimdFlags } from '../../../scripts/test/builds.mjs';
import { arm64Node } from '../../../scripts/toolchain/arm64-node.mjs';
import { browsers, launch, outcomeOf } from '../support/browsers.mjs';
import { isolate } from '../support/isolation.mjs';
import { serve } from '../support/server.mjs';

const HERE = 'tests/js/conformance';

export const corpusProgram = (preset) =>
  join(buildFolder(preset), 'tests/native', `poolpack_corpus${preset === 'windows' ? '.exe' : ''}`);

/** Emulators and engines print warnings of their own around the results. */
export const jsonLinesOf = (output) =>
  (output.match(/^\{.*\}/gm) ?? []).map((line) => JSON.parse(line));

const runScript = async ([program, ...args]) => jsonLinesOf(await capture(program, args))[0];

async function runNative(preset, emulator) {
  const command = [...emulator, corpusProgram(preset)];
  if (emulator.length > 0 && !findProgram(emulator[0])) return { missing: emulator[0] };
  if (!existsSync(command.at(-1))) return { missing: `a build: npm test -- ${preset}` };
  // The program fails on a difference, and then its results are in the error.
  const log = await capture(command[0], [...command.slice(1), 'check', 'build/corpus']).catch(
    (error) => {
      if (error instanceof ToolError && /"failures":[1-9]/.test(error.message))
        return error.message;
      throw error;
    },
  );
  return { results: jsonLinesOf(log), log };
}

async function runBrowser(name) {
  if (!browsers[name]) return { missing: name };
  const server = await serve(root, isolate);
  let browser;
  try {
    browser = await launch(name);
    return await outcomeOf(browser, `${server.url}/${HERE}/in-browser.html`);
  } finally {
    await browser?.close();
    server.close();
  }
}

async function runArm64Node(flags) {
  const node = await arm64Node();
  if (!node) return { missing: 'qemu-aarch64 and apt' };
  return runScript([...node, ...flags, `${HERE}/in-node.mjs`]);
}

/** Left to itself, V8 optimises only hot code, and at a moment that differs from run to run. */
const V8_COMPILERS = Object.entries({
  baseline: ['--liftoff', '--no-wasm-tier-up', '--no-wasm-dynamic-tiering'],
  optimising: ['--no-liftoff'],
});

const SIMD = ['scalar', 'simd-x86', 'simd-arm'];
const RELAXED = ['relaxed-simd-x86', 'relaxed-simd-arm'];
/** These differ only in JavaScript, so the slow emulated engines leave them out. */
const FURTHER = ['prepared', 'threads'];
const thisHost = { x64: 'x86', arm64: 'arm' }[process.arch];

const engines = [
  ...V8_COMPILERS.map(([compiler, flags]) => ({
    name: `Node, ${compiler}`,
    variants: [...SIMD, ...RELAXED, ...FURTHER],
    host: thisHost,
    run: () =>
      runScript([
        process.execPath,
        ...relaxedSimdFlags,
        ...flags,
        `${HERE}/in-node.mjs`,
        ...FURTHER,
      ]),
  })),
  {
    name: 'Chromium',
    variants: [...SIMD, ...RELAXED, ...FURTHER],
    host: thisHost,
    run: () => runBrowser('chromium'),
  },
  {
    name: 'Firefox',
    variants: [...SIMD, ...RELAXED, ...FURTHER],
    host: thisHost,
    run: () => runBrowser('firefox'),
  },
  {
    name: 'JavaScriptCore',
    variants: [...SIMD, 'prepared'],
    host: thisHost,
    run: async () =>
      findProgram('jsc') ? runScript(['jsc', '-m', `${HERE}/in-jsc.mjs`]) : { missing: 'jsc' },
  },
  ...V8_COMPILERS.map(([compiler, flags]) => ({
    name: `V8 on ARM64, ${compiler}`,
    variants: SIMD,
    host: 'arm',
    run: () => runArm64Node(flags),
  })),
];

const SSE2 = ['scalar', 'sse2'];
const AVX2 = [...SSE2, 'avx2'];
const NEON = ['scalar', 'neon'];
const onThisProcessor =
  process.arch === 'x64' ? { variants: SSE2, mayRun: ['avx2', 'avx512'] } : { variants: NEON };
const qemu = (architecture, cpu) => [`qemu-${architecture}`, '-cpu', cpu];

// Under an emulator `variants` is the whole list, which shows that detection neither misses an
// instruction set nor makes one up.
const builds = [
  ['This machine', 'native', [], onThisProcessor],
  ['This machine, unoptimised', 'debug', [], onThisProcessor],
  ['x86-64 without AVX', 'native', qemu('x86_64', 'qemu64'), { variants: SSE2 }],
  ['x86-64 without AVX, unoptimised', 'debug', qemu('x86_64', 'qemu64'), { variants: SSE2 }],
  ['x86-64 without AVX-512', 'native', qemu('x86_64', 'Haswell'), { variants: AVX2 }],
  ['x86-32', 'x86-32', qemu('i386', 'Haswell'), { variants: AVX2 }],
  ['AArch64', 'aarch64', qemu('aarch64', 'cortex-a53'), { variants: NEON }],
  ['ARMv7', 'armv7', qemu('arm', 'cortex-a15'), { variants: NEON }],
  ['ARMv7 without NEON', 'armv7', qemu('arm', 'cortex-a15,neon=off'), { variants: ['scalar'] }],
  ['RISC-V 64', 'riscv64', ['qemu-riscv64'], { variants: ['scalar'] }],
  ['Windows', 'windows', ['wine'], onThisProcessor],
].map(([name, preset, emulator, expected]) => ({
  name,
  ...expected,
  run: () => runNative(preset, emulator),
}));

export const targets = [...engines, ...builds];

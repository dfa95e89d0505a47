import type { Target } from '../poolpack.js';

/** Best first. */
export const TARGETS: readonly Target[] = ['relaxed-simd', 'simd', 'scalar'];

const ZEROS = [0x41, 0, 0xfd, 0x0f]; // i32.const 0, i8x16.splat
const DROP = 0x1a;

/** Code that is valid only in an engine that can run the target. */
const PROBES: Record<Target, number[]> = {
  'relaxed-simd': [...ZEROS, ...ZEROS, 0xfd, 0x8e, 0x02, DROP], // f32x4.relaxed_max
  simd: [...ZEROS, 0xfd, 0x62, DROP], // i8x16.popcnt, which drafts of SIMD lacked
  scalar: [],
};

export function canRun(target: Target): boolean {
  const sized = (...bytes: number[]) => [bytes.length, ...bytes];
  const module = [
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    [1, ...sized(1, 0x60, 0, 0)], // One type: no parameters and no results.
    [3, ...sized(1, 0)], // One function of that type.
    [10, ...sized(1, ...sized(0, ...PROBES[target], 0x0b))], // Its body.
  ];
  return WebAssembly.validate(Uint8Array.from(module.flat()));
}

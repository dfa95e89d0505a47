// Builds one preset of CMakePresets.json, with the tools that it needs.
// Usage: node scripts/preset.mjs PRESET [TARGET...] [-B FOLDER] [-D NAME=VALUE]...
import { parseArgs } from 'node:util';

import { main, ToolError } from './lib/programs.mjs';
import { buildPreset } from './toolchain/cmake.mjs';

await main(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      folder: { type: 'string', short: 'B' },
      define: { type: 'string', short: 'D', multiple: true, default: [] },
    },
  });
  const [preset, ...targets] = positionals;
  if (!preset) throw new ToolError('Name a preset; `cmake --list-presets` shows them.');
  const folder = await buildPreset(preset, {
    folder: values.folder,
    variables: Object.fromEntries(values.define.map((pair) => pair.split(/=(.*)/, 2))),
    targets: targets.length > 0 ? targets : undefined,
  });
  console.log(`Built ${folder}`);
});

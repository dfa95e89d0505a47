// What Node loads first. It ships as it is, so it is there even if the build never ran.
const { existsSync } = require('node:fs');
const { join } = require('node:path');

try {
  module.exports = require('../../../dist/node.cjs');
} catch (cause) {
  // Naming the folder in this way also makes tracers, such as Vercel's, deploy the modules.
  if (existsSync(join(__dirname, '../../../dist/wasm'))) throw cause;
  throw new Error(
    'poolpack is not built: it has no dist folder. If it came from git, the installer skipped ' +
      'its "prepare" script. Install the tarball, or allow that script as the README shows. ' +
      'In a clone, run `npm install`.',
    { cause },
  );
}

// What Node loads first. The guards ship as they are, so they exist even if the build never ran.
const { join } = require('node:path');

const { load, loadSync, detectTarget } = require('./guard.built.cjs')(
  () => require('../../../dist/node.cjs'),
  // Naming the folder in this way also makes tracers, such as Vercel's, deploy the modules.
  join(__dirname, '../../../dist/wasm'),
);

// Spelled out, so that `import` finds the names.
module.exports = { load, loadSync, detectTarget };

const { join } = require('node:path');

module.exports = require('./guard.built.cjs')(
  () => require('../../../dist/pool/node.cjs'),
  join(__dirname, '../../../dist/pool/wasm'),
);

const { join } = require('node:path');

const { load, loadSync, detectTarget } = require('./guard.built.cjs')(
  () => require('../../../dist/pool/node.cjs'),
  join(__dirname, '../../../dist/pool/wasm'),
);

module.exports = { load, loadSync, detectTarget };

const { join } = require('node:path');

const { load, loadSync, detectTarget } = require('./guard.built.cjs')(
  () => require('../../../dist/reduce/node.cjs'),
  join(__dirname, '../../../dist/reduce/wasm'),
);

module.exports = { load, loadSync, detectTarget };

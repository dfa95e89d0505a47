const { join } = require('node:path');

module.exports = require('./guard.built.cjs')(
  () => require('../../../dist/reduce/node.cjs'),
  join(__dirname, '../../../dist/reduce/wasm'),
);

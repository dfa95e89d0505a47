// Writes a LiteRT model of one operator. The numbers of fields and types are those of its schema.fbs.
import { Builder } from 'flatbuffers';

/**
 * @typedef {{ dtype: 'float32' | 'int32' | 'uint8', shape: number[] }} TensorType
 * @typedef {['Int8' | 'Int32' | 'Float32' | 'Offset', number]} Field
 * @typedef {object} Operator
 * @property {number} code its `BuiltinOperator`
 * @property {number} optionsType its member of `BuiltinOptions`
 * @property {Record<number, Field>} options
 * @property {TensorType} input
 * @property {{ value: number, shape: number[] }} [argument] a second, constant input of one int32
 * @property {TensorType[]} outputs
 */

export const TYPE_CODES = { float32: 0, int32: 2, uint8: 3 };

/** @param {Operator} operator */
export function encodeModel({ code, optionsType, options, input, argument, outputs }) {
  const builder = new Builder();
  /** @type {(fields: Record<number, Field>) => Field} */
  function table(fields) {
    builder.startObject(8);
    for (const [slot, [kind, value]] of Object.entries(fields)) {
      builder[`addField${kind}`](Number(slot), value, 0);
    }
    return ['Offset', builder.endObject()];
  }
  /**
   * The items are four bytes each, and are read back as elements of `width` bytes.
   * @type {(items: Field[], width?: number) => Field}
   */
  function vector(items, width = 4) {
    builder.startVector(width, (4 * items.length) / width, 16);
    for (const [kind, value] of items.toReversed()) builder[`add${kind}`](value);
    return ['Offset', builder.endVector()];
  }
  const int32s = (/** @type {number[]} */ values) => vector(values.map((x) => ['Int32', x]));

  /** @type {(type: TensorType, buffer?: number) => Field} */
  function tensor({ dtype, shape }, buffer = 0) {
    /** @type {Record<number, Field>} */
    const fields = { 0: int32s(shape), 1: ['Int8', TYPE_CODES[dtype]], 2: ['Int32', buffer] };
    fields[3] = ['Offset', builder.createString(`tensor${tensors.length}`)];
    // Bytes are quantised: a scale of 1, and a zero point of one int64 that is 0.
    if (dtype === 'uint8') {
      fields[4] = table({
        2: vector([['Float32', 1]]),
        3: vector(
          [
            ['Int32', 0],
            ['Int32', 0],
          ],
          8,
        ),
      });
    }
    return table(fields);
  }

  /** @type {Field[]} */
  const tensors = [];
  const add = (/** @type {Parameters<typeof tensor>} */ ...args) =>
    tensors.push(tensor(...args)) - 1;
  const inputs = [
    add(input),
    ...(argument ? [add({ dtype: 'int32', shape: argument.shape }, 1)] : []),
  ];
  const results = int32s(outputs.map((output) => add(output)));
  const node = table({
    1: int32s(inputs),
    2: results,
    3: ['Int8', optionsType],
    4: table(options),
  });
  const graph = table({ 0: vector(tensors), 1: int32s([0]), 2: results, 3: vector([node]) });
  const constant = table({ 0: vector([['Int32', argument?.value ?? 0]], 1) });
  const [, model] = table({
    0: ['Int32', 3],
    1: vector([table({ 0: ['Int8', code], 2: ['Int32', 1], 3: ['Int32', code] })]),
    2: vector([graph]),
    // Buffer 0 stands for none.
    4: vector([table({}), constant]),
  });
  builder.finish(model, 'TFL3');
  return builder.asUint8Array();
}

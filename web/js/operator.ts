// Turns a signature and a binding into the function that users call.
import * as check from './checks.js';
import { classOf, type Elements, halfToNumber } from './elements.js';
import { translate, wrongKind } from './errors.js';
import type { OperatorName } from './glue.js';
import type { Call, Heap, Operand } from './heap.js';
import { coincide, INDICES, isImage, MASK, overlap, toOperand } from './operands.js';
import { CHANNELS_LAST, SIGNATURES } from './signatures.js';

const toTensor = ({ data, shape, dtype }: Operand) => ({ data, shape, dtype });

function firstNumber(data: Elements, { dtype, Class }: Operand): number {
  return dtype === 'float16' && Class === Uint16Array ? halfToNumber(data[0]) : data[0];
}

export function createOperator(operator: OperatorName, heap: Heap) {
  const { options, required, pair, indices, axisOption, inPlace } = SIGNATURES[operator];
  const takesOut = operator !== 'fill' && operator !== 'findPeaks';
  const checkOptions = check.optionChecker(
    operator,
    takesOut ? { ...options, out: check.unchecked } : options,
    required,
  );
  const binding = heap.glue[operator];
  const named = (argument: string) => `${operator}: ${argument}`;
  const inputName = named('input');
  const outNames = pair ? pair.map((key) => named(`out.${key}`)) : [named('out')];

  function run(call: Call): void {
    binding(call);
    if (call.typeError) throw new TypeError(translate(operator, call.typeError));
    if (call.rangeError) throw new RangeError(translate(operator, call.rangeError));
  }

  /** Adds the tensors that are read to the call, and returns them with the main one first. */
  function addInputs(call: Call, x: unknown): Operand[] {
    if (operator === 'maxUnpool') {
      if (!check.isObject(x) || !('indices' in x)) {
        throw wrongKind(inputName, '{ values, indices }', x);
      }
      return [
        (call.input = toOperand(x.values, named('values'), heap)),
        (call.indices = toOperand(x.indices, named('indices'), heap, INDICES)),
      ];
    }
    const input = (call.input = toOperand(x, inputName, heap));
    if (isImage(x)) call.layout ??= CHANNELS_LAST;
    if (call.mask === undefined) return [input];
    return [input, (call.mask = toOperand(call.mask, named('mask'), heap, MASK))];
  }

  /** The first or second result: the caller's `out`, or one whose array is yet to be made. */
  function result(which: 0 | 1, call: Call, inputs: Operand[]): Operand {
    const [input] = inputs;
    const holdsIndices = which === indices;
    const asked = (holdsIndices ? call.indexType : call.resultType) as string | undefined;
    const dtype = asked ?? (holdsIndices ? 'int32' : input.dtype);
    if (!holdsIndices && dtype !== input.dtype && input.dtype !== 'float16') {
      throw wrongKind(named('resultType'), `left out for ${input.dtype} input`, asked);
    }
    const { out } = call;
    if (out === undefined) {
      const Class = !holdsIndices && dtype === input.dtype ? input.Class : classOf(dtype);
      return { dtype, Class, data: undefined, shape: undefined, address: 0 };
    }

    if (pair && !(check.isObject(out) && pair[0] in out && pair[1] in out)) {
      throw wrongKind(named('out'), `{ ${pair.join(', ')} }`, out);
    }
    const name = outNames[which];
    const given = toOperand(pair ? (out as check.Checked)[pair[which]] : out, name, heap);
    if (asked && given.dtype !== asked) throw wrongKind(name, `of type '${asked}'`, given.dtype);
    if (inputs.some((other) => overlap(given, other)) && !(inPlace && coincide(given, input))) {
      throw new RangeError(`${name} overlaps an input; it needs memory of its own`);
    }
    return given;
  }

  return (x: unknown, userOptions?: unknown): unknown => {
    const call: Call = checkOptions(userOptions);
    const inputs = addInputs(call, x);
    if (operator === 'fill') {
      run(call);
      return x;
    }

    const { out } = call;
    const givesNumber = axisOption && call[axisOption] === undefined && call.keepDims === undefined;
    if (givesNumber && out !== undefined) {
      throw new TypeError(named(`out needs ${axisOption} or keepDims, or the result is a number`));
    }
    if (operator === 'reduceMax' && givesNumber && inputs.length === 1) {
      const maximum = heap.smallMax(inputs[0]);
      if (maximum) return firstNumber(maximum, inputs[0]);
    }
    const first = (call.output = result(0, call, inputs));
    if (!pair) {
      run(call);
      return out ?? (givesNumber ? firstNumber(first.data!, first) : toTensor(first));
    }

    const second = (call.secondOutput = result(1, call, inputs));
    if (overlap(first, second)) {
      throw new RangeError(`${outNames[1]} overlaps out.${pair[0]}; it needs memory of its own`);
    }
    run(call);
    return out ?? { [pair[0]]: toTensor(first), [pair[1]]: toTensor(second) };
  };
}

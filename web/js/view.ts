// `pp.view`: a box of a tensor, without a copy.
import * as check from './checks.js';
import { show, wrongValue } from './errors.js';
import type { TensorReader } from './forms.js';
import { OWNER, type ResidentTensor } from './resident.js';
import { VIEWED } from './roles.js';
import { stridesOf } from './strides.js';

const checkOptions = check.optionChecker('view', { start: check.integers, size: check.integers });

function checkBox(start: readonly number[], size: readonly number[], shape: readonly number[]) {
  for (const [name, list] of Object.entries({ start, size })) {
    if (list.length === shape.length) continue;
    throw wrongValue(
      `view: ${name}`,
      `a list with one entry for each axis of ${show(shape)}`,
      list,
    );
  }
  if (shape.some((end, i) => start[i] < 0 || size[i] < 0 || start[i] + size[i] > end)) {
    throw new RangeError(
      `view: the box with the start ${show(start)} and the size ${show(size)} must lie inside ` +
        `the shape ${show(shape)}`,
    );
  }
}

export function view(reader: TensorReader, x: unknown, options: unknown): object {
  const box = checkOptions(options) as { start?: number[]; size?: number[] };
  const whole = reader.read(x, 'view: input', VIEWED);
  whole.locate(reader.heap);
  const { start = whole.shape.map(() => 0) } = box;
  const { size: shape = whole.shape.map((end, axis) => end - start[axis]) } = box;
  checkBox(start, shape, whole.shape);

  const strides = [...stridesOf(whole)];
  const offset = start.reduce((sum, first, axis) => sum + first * strides[axis], whole.offset);
  const result = { data: whole.data, shape, dtype: whole.kind.name, strides, offset };
  if (whole.isImage) Object.assign(result, { height: shape[0], width: shape[1] });
  const tensor = (check.isList(x) ? { data: x } : x) as Record<PropertyKey, unknown>;
  if (tensor.readonly) Object.assign(result, { readonly: true });
  if (!whole.block) {
    // A plain array gets its type from the operator that reads it.
    const { data, dtype = tensor.type } = tensor;
    return Array.isArray(data) ? { ...result, data, dtype } : result;
  }

  const owner = (tensor[OWNER] ?? x) as ResidentTensor;
  return Object.defineProperties(result, {
    data: { get: () => owner.data },
    [OWNER]: { value: owner },
  });
}

// What sets an image apart from other tensors: how it states its shape and type, and its defaults.
import * as check from './checks.js';
import type { Checked } from './checks.js';
import { type Elements, isHalf, type Kind } from './elements.js';
import { wrongKind, wrongValue } from './errors.js';
import type { Result } from './frame.js';
import type { Operand } from './operand.js';
import { CHANNELS_LAST } from './signatures/signature.js';

/** The types by sharp's names. Other decoders have a `depth` too, which is a number of bits. */
export const DEPTHS = new Map<unknown, string>([
  ['char', 'int8'],
  ['uchar', 'uint8'],
  ['short', 'int16'],
  ['ushort', 'uint16'],
  ['int', 'int32'],
  ['uint', 'uint32'],
  ['float', 'float32'],
  ['double', 'float64'],
]);

/** The same bytes as elements of another kind. Misaligned ones are copied, if that will do. */
export function reinterpret(bytes: Elements, kind: Kind, name: string, mayCopy: boolean): Elements {
  const { buffer, byteOffset, length } = bytes;
  const need = `a multiple of ${kind.size} for its depth`;
  if (length % kind.size !== 0) throw wrongValue(`${name}.length`, need, length);
  if (byteOffset % kind.size === 0) return new kind.Class(buffer, byteOffset, length / kind.size);
  if (!mayCopy) throw wrongValue(`${name}.byteOffset`, need, byteOffset);
  return new kind.Class(new Uint8Array(bytes).buffer, 0, length / kind.size);
}

export function imageShape(image: Checked, { name, kind }: Operand): number[] {
  const isImageData = kind.name === 'uint8' || isHalf(kind.name);
  const { height, width, channels = isImageData ? 4 : undefined } = image;
  if (channels === undefined) {
    throw wrongKind(`${name}.channels`, 'stated for anything but RGBA bytes or halves', channels);
  }
  return check.shape([height, width, channels], `${name}: [height, width, channels]`);
}

/** Gives the options an image's defaults. An operator that takes `alpha` pools `alphaAxes` axes; any other passes 0. */
export function applyImageDefaults(options: Checked, image: Operand, alphaAxes: number): void {
  options.layout ??= CHANNELS_LAST;
  // A third spatial axis would be that of the channels.
  if (alphaAxes === 0 || alphaAxes > 2 || options.layout !== CHANNELS_LAST) return;
  if (options.alpha !== undefined || image.kind.name !== 'uint8' || image.shape[2] !== 4) return;
  // An `ignore` that no byte can equal is as if left out.
  const { ignore } = options;
  if (typeof ignore === 'number' && ignore !== (ignore & 0xff)) options.ignore = undefined;
  options.alpha = options.ignore === undefined && options.resultType === undefined;
}

export function asImage({ data, shape, dtype }: Result) {
  return { data, shape, dtype, width: shape[1], height: shape[0], channels: shape[2] };
}

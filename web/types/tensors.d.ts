// The forms that tensors come in.
import type { Sizes } from './options.js';

export type DataType = keyof ResidentData;

/** An array whose class tells its element type. */
export type ValueArray = FloatArray | Exclude<IntegerArray, Uint16Array>;

/** A `Uint16Array` holds `uint16` or the bit patterns of `float16` or `bfloat16`, as its dtype says. */
export type TensorData = ValueArray | Uint16Array;

/** A flat plain array, with `null` or `undefined` for NaN. It is copied for each call. */
export type NumberList = readonly (number | null | undefined)[];

/** Dense, row-major elements. */
export interface Tensor<Data = TensorData, Type = DataType> {
  data: Data;
  shape: number[];
  dtype: Type;
}

/** A tensor in Wasm memory, which operators read and write with no copy. */
export interface ResidentTensor<Data = TensorData, Type = DataType> extends Disposable {
  /** A live view. Read it afresh after `alloc`, since growth of the memory empties older ones. */
  readonly data: Data;
  readonly shape: readonly number[];
  readonly dtype: Type;
  dispose(): void;
}

/** Some of the elements of `data`: the first is at `offset`. Both that and `strides` count elements. */
export interface View<Data = TensorData, Type = DataType> {
  readonly data: Data;
  readonly shape: readonly number[];
  readonly dtype: Type;
  readonly strides: readonly number[];
  readonly offset: number;
}

export type Input<Data = ValueArray | NumberList> =
  | Data
  | { readonly data: Data; readonly dtype?: TypeName; readonly type?: TypeName }
  | { readonly data: Uint16Array; readonly dtype: TypeName }
  | (Strides & {
      readonly data: Data | Uint16Array;
      readonly shape: Sizes;
      readonly dtype?: TypeName | undefined;
    })
  // ONNX Runtime and transformers.js declare `data` as a union of every class that they have.
  | { readonly data: ArrayLike<unknown>; readonly dims: Sizes; readonly type?: TypeName }
  | (Strides & {
      readonly data: Data | Uint16Array;
      readonly width: number;
      readonly height: number;
      /** May be left out for RGBA bytes or halves. */
      readonly channels?: number;
      /** sharp's name for the type that bytes hold. A number of bits has no effect. */
      readonly depth?: keyof Depths | (string & {}) | number;
      readonly dtype?: TypeName;
    });

/** What `out` may be. */
export type Output = Input<TensorData>;

export type IndexInput = Input<Int32Array | Uint32Array | BigInt64Array | IntegerList>;

export type MaskInput = Input<IntegerArray | IntegerList>;

/** These count elements. One number is the step of the first axis, such as a row pitch. */
interface Strides {
  readonly strides?: ArrayLike<number> | number;
  readonly stride?: ArrayLike<number> | number;
  readonly offset?: number;
}

export interface Depths {
  char: 'int8';
  uchar: 'uint8';
  short: 'int16';
  ushort: 'uint16';
  int: 'int32';
  uint: 'uint32';
  float: 'float32';
  double: 'float64';
}

type IntegerList = readonly (number | bigint | boolean)[];

/** The class that holds each type, where no input sets it. */
export interface ResidentData {
  float32: Owned<Float32Array>;
  float16: Owned<Uint16Array>;
  bfloat16: Owned<Uint16Array>;
  float64: Owned<Float64Array>;
  uint8: Owned<Uint8Array>;
  int8: Owned<Int8Array>;
  uint16: Owned<Uint16Array>;
  int16: Owned<Int16Array>;
  uint32: Owned<Uint32Array>;
  int32: Owned<Int32Array>;
  uint64: Owned<BigUint64Array>;
  int64: Owned<BigInt64Array>;
}

type FloatArray = Float32Array | Float64Array | Float16;
type IntegerArray =
  | Uint8Array
  | Uint8ClampedArray
  | Int8Array
  | Uint16Array
  | Int16Array
  | Uint32Array
  | Int32Array
  | BigUint64Array
  | BigInt64Array;

/** Any string, but one of ours is inferred as itself. */
type TypeName = DataType | (string & {});

/** The same class over a plain `ArrayBuffer`, as `new ImageData` demands; never a `Buffer`. */
export type Owned<Data> = Data extends Uint8Array
  ? ReturnType<Uint8Array['slice']>
  : Data extends { slice(): infer Copy }
    ? Copy
    : never;

/** A project may have no types for `Float16Array`. */
type Float16 = typeof globalThis extends { Float16Array: { prototype: infer T } } ? T : never;

export {};

/// <reference lib="es2020" />
/// <reference lib="esnext.disposable" />

// The public API. It is written by hand, in one file, so that it serves `import` and `require`
// alike and needs neither the DOM's types nor Node's. web/js is checked against it.

// Loading

export type Target = 'relaxed-simd' | 'simd' | 'scalar';
export type Host = 'x86' | 'arm';

/** The bytes of a module, or a `WebAssembly.Module`. */
export type WasmBinary = ArrayBufferLike | ArrayBufferView | WasmModule;

/** A module, a `Response` that holds one, or its URL. In Node a string may also be a path. */
export type WasmSource =
  WasmBinary | string | { readonly href: string } | { arrayBuffer(): Promise<ArrayBuffer> };

export interface LoadOptions {
  /** A named target that cannot run rejects; it never falls back. The default is `'auto'`. */
  target?: AnyCase<Target | 'auto'> | undefined;
  /** Picks the variant of float max. It changes speed only. The default is `'auto'`. */
  host?: AnyCase<Host | 'auto'> | undefined;
  /** Where to get the module. Only a function allows a step down to the next target. */
  wasm?: Eventual<WasmSource> | ((target: Target) => Eventual<WasmSource>) | undefined;
}

export interface LoadSyncOptions {
  /** Required, except in `poolpack/inline`. */
  wasm?: WasmBinary | undefined;
  host?: LoadOptions['host'];
}

/** Starts an independent instance of the best module that this engine can run. */
export function load(options?: LoadOptions): Promise<Poolpack>;

/** Starts an instance with no `await`, for worklets and edge runtimes. */
export function loadSync(options?: LoadSyncOptions): Poolpack;

/** The target that `load` would try first. */
export function detectTarget(): Target;

export interface Info {
  readonly version: string;
  readonly target: Target;
  readonly host: Host;
  /** The kernel that each config, such as `rmax.float32`, has chosen. */
  readonly kernels: Readonly<Record<string, string>>;
}

// Tensors

export type DataType = 'float32' | 'float16' | 'uint8' | 'int8' | 'int16' | 'int32';

/** An array whose class tells its element type. */
export type ValueArray =
  Float32Array | Float16 | Uint8Array | Uint8ClampedArray | Int8Array | Int16Array | Int32Array;

/** A `Uint16Array` holds `float16` bit patterns. */
export type TensorData = ValueArray | Uint16Array;

/** Dense, row-major elements. */
export interface Tensor<Data = TensorData> {
  data: Data;
  shape: number[];
  dtype: DataType;
}

/** A tensor in Wasm memory, which operators read and write with no copy. */
export interface ResidentTensor<Data = TensorData> extends Disposable {
  /** A live view. Read it afresh after each call, since growth of the memory empties older ones. */
  readonly data: Data;
  readonly shape: readonly number[];
  readonly dtype: DataType;
  dispose(): void;
}

export type Input<Data = ValueArray> =
  | Data
  | { readonly data: Data | Uint16Array; readonly shape: Sizes; readonly dtype?: string }
  // ONNX Runtime and transformers.js declare `data` as a union of every class that they have.
  | { readonly data: ArrayLike<unknown>; readonly dims: Sizes; readonly type?: string }
  | {
      readonly data: Uint8Array | Uint8ClampedArray;
      readonly width: number;
      readonly height: number;
    };

export type IndexInput = Input<Int32Array | Uint32Array | BigInt64Array>;

export type MaskInput = Input<
  Exclude<TensorData, Float32Array | Float16> | Uint32Array | BigInt64Array | BigUint64Array
>;

// Options

export type Layout = AnyCase<'nhwc' | 'nchw'>;

/** The same amount on both sides of an axis, or `[before, after]`. */
export type AxisPadding = number | Sizes;

export interface WindowOptions {
  /** One size for each spatial axis, one to three of them. */
  window: Sizes;
  /** Required, except with `'same'` or `'same-lower'` padding, where it defaults to 1. */
  strides?: number | Sizes | undefined;
  dilations?: number | Sizes | undefined;
  padding?: number | readonly AxisPadding[] | AnyCase<'valid' | 'same' | 'same-lower'> | undefined;
  /** Rounds the output size up, then drops a last window that would start past the input. */
  ceilMode?: boolean | undefined;
  /** Required if there is a channel axis, except for an `ImageData`. */
  layout?: Layout | undefined;
}

export interface PoolOptions extends WindowOptions {
  /** `[low, high]` on the result. */
  clamp?: readonly number[] | undefined;
}

export interface AveragePoolOptions extends PoolOptions {
  /** Whether declared padding counts in the divisor. */
  countPadding?: boolean | undefined;
}

export interface ArgMaxPoolOptions extends WindowOptions {
  /** A position among the spatial axes (the default), in the whole input, or in the window. */
  indexing?: AnyCase<'plane' | 'flat' | 'window'> | undefined;
}

export interface MaxUnpoolOptions extends Partial<ArgMaxPoolOptions> {
  /** The spatial size before pooling. */
  outputSize: Sizes;
  fill?: number | undefined;
}

export interface AdaptivePoolOptions {
  outputSize: Sizes;
  layout?: Layout | undefined;
}

export interface ReduceOptions {
  /** All axes by default. */
  axes?: number | Sizes | undefined;
  keepDims?: boolean | undefined;
  /** Goes with a single axis. Elements whose entry is 0 are left out. */
  mask?: MaskInput | undefined;
}

export interface ArgOptions<Type extends IndexType = IndexType> {
  /** By default the index is into the whole input. */
  axis?: number | undefined;
  keepDims?: boolean | undefined;
  /** `'uint8'` suits an axis of at most 256. */
  indexType?: Type | undefined;
}

export interface SoftmaxOptions<Type extends ResultType = ResultType> {
  /** The last by default. */
  axis?: number | undefined;
  /** Widens the result for a `float16` input. */
  resultType?: Type;
}

export interface TopKOptions<Type extends ResultType = ResultType> extends SoftmaxOptions<Type> {
  k: number;
  /** True by default. */
  largest?: boolean | undefined;
}

export type EnvelopeOptions = { axis?: number | undefined } & (
  { buckets: number; bucketSize?: undefined } | { bucketSize: number; buckets?: undefined }
);

export interface FindPeaksOptions {
  /** One odd size for each spatial axis. */
  window: Sizes;
  layout?: Layout | undefined;
  /** Peaks are strictly above it. */
  threshold?: number | undefined;
  /** The most peaks to give, over all batches and channels. */
  limit?: number | undefined;
}

export interface LabelMapOptions<Type extends IndexType = IndexType> {
  /** `[height, width]`. */
  size: Sizes;
  layout: Layout;
  alignCorners?: boolean | undefined;
  indexType?: Type | undefined;
}

export interface FillOptions {
  /** A number, or a colour: one number for each element of the last axis. */
  value: number | ArrayLike<number>;
  start?: Sizes | undefined;
  size?: Sizes | undefined;
}

export interface PadOptions {
  /** One entry for each axis. */
  padding: readonly AxisPadding[];
  value?: FillOptions['value'] | undefined;
}

// Operators

export interface Poolpack {
  readonly info: Info;
  /** The size of the Wasm memory, and the number of live resident tensors. */
  memory(): { bytes: number; tensors: number };
  /** A zeroed tensor in Wasm memory. Dispose of it when done. */
  alloc<Type extends DataType>(dtype: Type, shape: Sizes): ResidentTensor<ResidentData[Type]>;

  maxPool: Operator<PoolOptions>;
  minPool: Operator<PoolOptions>;
  averagePool: Operator<AveragePoolOptions>;
  /** The square root of the sum of squares. */
  l2Pool: Operator<WindowOptions>;
  argMaxPool<X extends Input, Out extends Ranked<Input, Input> | undefined = undefined>(
    input: X,
    options: ArgMaxPoolOptions & { out?: Out },
  ): Given<Out, Ranked<Values<X>, Indices>>;
  /** Scatters the result of `argMaxPool` back. */
  maxUnpool<X extends Input, Out extends Input | undefined = undefined>(
    pooled: Ranked<X, IndexInput>,
    options: MaxUnpoolOptions & { out?: Out },
  ): Given<Out, Values<X>>;
  adaptiveMaxPool: Operator<AdaptivePoolOptions>;
  adaptiveMinPool: Operator<AdaptivePoolOptions>;
  adaptiveAveragePool: Operator<AdaptivePoolOptions>;

  reduceMax: Reduction;
  reduceMin: Reduction;
  reduceMean: Reduction;
  argMax: ArgReduction;
  argMin: ArgReduction;
  /** Best first. NaN ranks above every number. */
  topK<
    X extends Input,
    Type extends ResultType = undefined,
    Out extends Ranked<Input, Input> | undefined = undefined,
  >(
    input: X,
    options: TopKOptions<Type> & { out?: Out },
  ): Given<Out, Ranked<Widened<X, Type>, Indices>>;
  softmax: Softmax;
  logSoftmax: Softmax;
  /** The minimum and maximum of each bucket, in one pass. */
  envelope<X extends Input, Out extends { min: Input; max: Input } | undefined = undefined>(
    input: X,
    options: EnvelopeOptions & { out?: Out },
  ): Given<Out, { min: Values<X>; max: Values<X> }>;

  /** Local maxima, highest first, shaped `[n]` and `[n, rank]`. */
  findPeaks<X extends Input>(
    input: X,
    options: FindPeaksOptions,
  ): { values: Values<X>; coordinates: Indices };
  /** Resizes every channel bilinearly, and gives the best channel of each pixel. */
  labelMap<Type extends IndexType = 'int32', Out extends Input | undefined = undefined>(
    input: Input,
    options: LabelMapOptions<Type> & { out?: Out },
  ): Given<Out, Indices<Type>>;

  /** Fills a tensor or a box of it, in place. */
  fill<X extends Input>(tensor: X, options: FillOptions): X;
  pad: Operator<PadOptions>;
}

// What follows only spells the signatures above, and is not exported.
export {};

type Operator<Options> = <X extends Input, Out extends Input | undefined = undefined>(
  input: X,
  options: Options & { out?: Out },
) => Given<Out, Values<X>>;

interface Reduction {
  (input: Input, options?: ReduceOptions & { axes?: undefined; keepDims?: undefined }): number;
  <X extends Input, Out extends Input | undefined = undefined>(
    input: X,
    options: ReduceOptions & { out?: Out },
  ): Given<Out, Values<X>>;
}

interface ArgReduction {
  (input: Input, options?: ArgOptions & { axis?: undefined; keepDims?: undefined }): number;
  <Type extends IndexType = 'int32', Out extends Input | undefined = undefined>(
    input: Input,
    options: ArgOptions<Type> & { out?: Out },
  ): Given<Out, Indices<Type>>;
}

type Softmax = <
  X extends Input,
  Type extends ResultType = undefined,
  Out extends Input | undefined = undefined,
>(
  input: X,
  options?: SoftmaxOptions<Type> & { out?: Out },
) => Given<Out, Widened<X, Type>>;

type Sizes = readonly number[];
type IndexType = 'int32' | 'uint8';
type ResultType = 'float32' | undefined;
type AnyCase<Word extends string> = Word | Uppercase<Word>;
type Eventual<T> = T | PromiseLike<T>;
type Given<Out, Otherwise> = Out extends undefined ? Otherwise : Out;

interface Ranked<V, I> {
  values: V;
  indices: I;
}

interface ResidentData {
  float32: Owned<Float32Array>;
  float16: Owned<Uint16Array>;
  uint8: Owned<Uint8Array>;
  int8: Owned<Int8Array>;
  int16: Owned<Int16Array>;
  int32: Owned<Int32Array>;
}

type Values<X> = Tensor<Owned<Extract<X extends { data: infer Data } ? Data : X, TensorData>>>;
type Widened<X, Type> = Type extends 'float32' ? Values<Float32Array> : Values<X>;
type Indices<Type extends IndexType = 'int32'> = Tensor<ResidentData[Type]>;

/** The same class over a plain `ArrayBuffer`, as `new ImageData` demands; never a `Buffer`. */
type Owned<Data> = Data extends Uint8Array
  ? ReturnType<Uint8Array['slice']>
  : Data extends { slice(): infer Copy }
    ? Copy
    : never;

// Globals that a project may have no types for.
type Float16 = typeof globalThis extends { Float16Array: { prototype: infer T } } ? T : never;
type WasmModule = object;

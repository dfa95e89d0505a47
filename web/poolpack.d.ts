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
  /**
   * How many threads may share a call, the caller's included. The default is 1. A number that
   * cannot be had rejects, where `'auto'` makes do with 1. A page must be cross-origin isolated.
   */
  threads?: number | AnyCase<'auto'> | undefined;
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
  /** The kernel that calls run for each kind of work, such as `rmax.float32`. */
  readonly kernels: Readonly<Record<string, string>>;
}

// Tensors

export type DataType = keyof ResidentData;

/** An array whose class tells its element type. */
export type ValueArray = FloatArray | Exclude<IntegerArray, Uint16Array>;

/** A `Uint16Array` holds `uint16` or the bit patterns of `float16`, as its dtype says. */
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

export type MaskInput = Input<IntegerArray | BigInt64Array | BigUint64Array | IntegerList>;

// Options

export type Layout = AnyCase<'nhwc' | 'nchw'>;

/** The same amount on both sides of an axis, or `[before, after]`. */
export type AxisPadding = number | Sizes;

export interface IgnoreOption {
  /** `NaN` or a no-data value. Elements equal to it take no part. */
  ignore?: number | undefined;
}

export interface WindowOptions {
  /** One size for each spatial axis, one to three of them. */
  window: Sizes;
  /** Required, except with `'same'` or `'same-lower'` padding, where it defaults to 1. */
  strides?: number | Sizes | undefined;
  dilations?: number | Sizes | undefined;
  padding?: number | readonly AxisPadding[] | AnyCase<'valid' | 'same' | 'same-lower'> | undefined;
  /** Rounds the output size up, then drops a last window that would start past the input. */
  ceilMode?: boolean | undefined;
  /** Required if there is a channel axis, except for an image. */
  layout?: Layout | undefined;
}

export interface PoolOptions extends WindowOptions, IgnoreOption {
  /** `[low, high]` on the result. */
  clamp?: readonly number[] | undefined;
}

export interface ExtremePoolOptions extends PoolOptions {
  /** The taps that take part: a mask of the window's shape, or a round brush. */
  footprint?: MaskInput | AnyCase<'ellipse'> | undefined;
}

export interface AlphaOption {
  /**
   * Weights the colours of RGBA bytes by their alpha. That is the default for such an image, unless
   * `ignore` is given.
   */
  alpha?: boolean | undefined;
}

export interface AveragePoolOptions extends PoolOptions, AlphaOption {
  /** Whether declared padding counts in the divisor. */
  countPadding?: boolean | undefined;
}

export interface ArgMaxPoolOptions extends WindowOptions, IgnoreOption {
  /** A position among the spatial axes (the default), in the whole input, or in the window. */
  indexing?: AnyCase<'plane' | 'flat' | 'window'> | undefined;
}

export interface MaxUnpoolOptions extends Partial<ArgMaxPoolOptions> {
  /** The spatial size before pooling. */
  outputSize: Sizes;
  fill?: number | undefined;
}

export interface AdaptivePoolOptions extends IgnoreOption {
  outputSize: Sizes;
  layout?: Layout | undefined;
}

export interface ReduceOptions extends IgnoreOption {
  /** All axes by default. */
  axes?: number | Sizes | undefined;
  keepDims?: boolean | undefined;
  /** Goes with a single axis. Elements whose entry is 0 are left out. */
  mask?: MaskInput | undefined;
}

export interface ArgOptions<Type extends IndexType = IndexType> extends IgnoreOption {
  /** By default the index is into the whole input. */
  axis?: number | undefined;
  keepDims?: boolean | undefined;
  /** `'uint8'` suits an axis of at most 256. */
  indexType?: Type | undefined;
}

export interface SoftmaxOptions<Type extends ResultType = ResultType> extends AlongAxis<Type> {
  /** Divides the input first. From 1e-30 to 1e30. */
  temperature?: number | undefined;
}

export interface TopKOptions<Type extends ResultType = ResultType>
  extends AlongAxis<Type>, IgnoreOption {
  k: number;
  /** True by default. */
  largest?: boolean | undefined;
}

export type EnvelopeOptions<WithIndices extends boolean = false> = IgnoreOption & {
  axis?: number | undefined;
  /** Adds `minIndices` and `maxIndices`. */
  indices?: WithIndices | undefined;
} & (
    | { buckets: number; bucketSize?: undefined; edges?: undefined }
    | { bucketSize: number; buckets?: undefined; edges?: undefined }
    | { edges: ArrayLike<number> | BigInt64Array; buckets?: undefined; bucketSize?: undefined }
  );

export interface FindPeaksOptions extends IgnoreOption {
  /** One odd size for each spatial axis. */
  window: Sizes;
  layout?: Layout | undefined;
  /** Peaks are strictly above it, and valleys below. */
  threshold?: number | undefined;
  /** The most peaks to give, over all batches and channels. */
  limit?: number | undefined;
  /** `'first'` drops an element if an equal one comes before it in its window. */
  plateaus?: AnyCase<'all' | 'first'> | undefined;
  /** `false` finds valleys. */
  largest?: boolean | undefined;
}

export interface LabelMapOptions<Type extends IndexType = IndexType> {
  /** `[height, width]`. */
  size: Sizes;
  /** Required, except for an image. */
  layout?: Layout | undefined;
  alignCorners?: boolean | undefined;
  indexType?: Type | undefined;
  /** What to write for each channel, in place of its index. */
  labels?: ArrayLike<number> | undefined;
  /** A pixel whose best value is not above it gets `background`. Give both or neither. */
  threshold?: number | undefined;
  background?: number | undefined;
}

export interface ViewOptions {
  /** The box's corner: the origin by default. */
  start?: Sizes | undefined;
  /** Everything from `start` on, by default. */
  size?: Sizes | undefined;
}

export interface FillOptions extends ViewOptions {
  /** A number, or a colour: one number for each element of the last axis. */
  value: number | ArrayLike<number>;
}

export interface PadOptions {
  /** One entry for each axis. */
  padding: readonly AxisPadding[];
  value?: FillOptions['value'] | undefined;
}

// Operators

export interface Poolpack extends Disposable {
  readonly info: Info;
  /** How many threads may share a call. */
  readonly threads: number;
  /** Ends the workers. Later calls use one thread, and resident tensors stay. */
  dispose(): void;
  /** The size of the Wasm memory, and the number of live resident tensors. */
  memory(): { bytes: number; tensors: number };
  /** A zeroed tensor in Wasm memory. Dispose of it when done. */
  alloc<Type extends DataType>(dtype: Type, shape: Sizes): ResidentTensor<ResidentData[Type], Type>;
  alloc(dtype: 'bool', shape: Sizes): ResidentTensor<ResidentData['uint8'], 'uint8'>;
  /** A box of a tensor, without a copy. That of a resident tensor stays live. */
  view<X extends Input | MaskInput>(
    input: X,
    options?: ViewOptions,
  ): View<DataOf<X>, DataOf<X> extends readonly unknown[] ? ListType<X, undefined> : TypeOf<X>> &
    ImageSize<X>;

  maxPool: Operator<ExtremePoolOptions>;
  minPool: Operator<ExtremePoolOptions>;
  averagePool: Operator<AveragePoolOptions>;
  /** The square root of the sum of squares. */
  l2Pool: Operator<WindowOptions, 'float32'>;
  argMaxPool: ArgPool;
  argMinPool: ArgPool;
  /** Scatters the result of `argMaxPool` or `argMinPool` back, by the `indexing` that it names. */
  maxUnpool<X extends Input, Out extends Output | undefined = undefined>(
    pooled: Ranked<X, IndexInput> & Pick<ArgMaxPoolOptions, 'indexing'>,
    options: MaxUnpoolOptions & { out?: Out },
  ): Given<Out, Values<X> & AsImage<X>>;
  adaptiveMaxPool: Operator<AdaptivePoolOptions>;
  adaptiveMinPool: Operator<AdaptivePoolOptions>;
  adaptiveAveragePool: Operator<AdaptivePoolOptions & AlphaOption>;

  reduceMax: Reduction;
  reduceMin: Reduction;
  /** The mean of integers is a `float64`. */
  reduceMean: Reduction<'mean'>;
  argMax: ArgReduction;
  argMin: ArgReduction;
  /** Best first. NaN ranks above every number. */
  topK<
    X extends Input,
    Type extends ResultType = undefined,
    Out extends Ranked<Output, Output> | undefined = undefined,
  >(
    input: X,
    options: TopKOptions<Type> & { out?: Out },
  ): Given<Out, Ranked<Widened<X, Type>, Indices>>;
  softmax: Softmax;
  logSoftmax: Softmax;
  /** The minimum and maximum of each bucket, in one pass. */
  envelope<
    X extends Input,
    WithIndices extends boolean = false,
    Out extends Envelope<Output, Output, WithIndices> | undefined = undefined,
  >(
    input: X,
    options: EnvelopeOptions<WithIndices> & { out?: Out },
  ): Given<Out, Envelope<Values<X>, Indices, WithIndices>>;

  /** Local maxima, highest first, shaped `[n]` and `[n, rank]`. */
  findPeaks<X extends Input>(
    input: X,
    options: FindPeaksOptions,
  ): { values: Values<X>; coordinates: Indices };
  /** Resizes every channel bilinearly, and gives the best channel of each pixel. */
  labelMap<Type extends IndexType = 'int32', Out extends Output | undefined = undefined>(
    input: Input,
    options: LabelMapOptions<Type> & { out?: Out },
  ): Given<Out, Indices<Type>>;

  /** Fills a tensor or a box of it, in place. */
  fill<X extends Input<ValueArray>>(tensor: X, options: FillOptions): X;
  pad: Operator<PadOptions>;
}

/** An instance with only some of the operators. */
export type Only<Operators extends string> = Pick<
  Poolpack,
  | Extract<keyof Poolpack, Operators | 'prepare'>
  | ('info' | 'threads' | 'dispose' | typeof Symbol.dispose | 'memory' | 'alloc' | 'view')
>;

// What follows only spells the signatures above, and is not exported.
export {};

type Operator<Options, OfList extends DataType = 'float64'> = <
  X extends Input,
  Out extends Output | undefined = undefined,
>(
  input: X,
  options: Options & { out?: Out },
) => Given<Out, Values<X, OfList> & AsImage<X>>;

type ArgPool = <X extends Input, Out extends Ranked<Output, Output> | undefined = undefined>(
  input: X,
  options: ArgMaxPoolOptions & { out?: Out },
) => Given<Out, Ranked<Values<X> & AsImage<X>, Indices & AsImage<X>>> & {
  /** How the indices count, unless that is `'plane'`. */
  indexing?: 'flat' | 'window';
};

interface Reduction<Of = 'extreme'> {
  (input: Input, options?: ReduceOptions & { axes?: undefined; keepDims?: undefined }): number;
  <X extends Input, Out extends Output | undefined = undefined>(
    input: X,
    options: ReduceOptions & { out?: Out },
  ): Given<Out, Of extends 'mean' ? Means<X> : Values<X>>;
}

interface ArgReduction {
  (input: Input, options?: ArgOptions & { axis?: undefined; keepDims?: undefined }): number;
  <Type extends IndexType = 'int32', Out extends Output | undefined = undefined>(
    input: Input,
    options: ArgOptions<Type> & { out?: Out },
  ): Given<Out, Indices<Type>>;
}

type Softmax = <
  X extends Input,
  Type extends ResultType = undefined,
  Out extends Output | undefined = undefined,
>(
  input: X,
  options?: SoftmaxOptions<Type> & { out?: Out },
) => Given<Out, Widened<X, Type, 'float32'>>;

interface AlongAxis<Type> {
  /** The last by default. */
  axis?: number | undefined;
  /** Widens the result for a `float16` input. */
  resultType?: Type;
}

/** These count elements. One number is the step of the first axis, such as a row pitch. */
interface Strides {
  readonly strides?: ArrayLike<number> | number;
  readonly stride?: ArrayLike<number> | number;
  readonly offset?: number;
}

interface Depths {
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

type Envelope<V, I, WithIndices> = WithIndices extends true
  ? { min: V; max: V; minIndices: I; maxIndices: I }
  : { min: V; max: V };

interface ResidentData {
  float32: Owned<Float32Array>;
  float16: Owned<Uint16Array>;
  float64: Owned<Float64Array>;
  uint8: Owned<Uint8Array>;
  int8: Owned<Int8Array>;
  uint16: Owned<Uint16Array>;
  int16: Owned<Int16Array>;
  uint32: Owned<Uint32Array>;
  int32: Owned<Int32Array>;
}

type FloatArray = Float32Array | Float64Array | Float16;
type IntegerArray =
  Uint8Array | Uint8ClampedArray | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array;

/** Any string, but one of ours is inferred as itself. */
type TypeName = DataType | (string & {});

type DataOf<X> = X extends { data: Uint8Array; depth: infer Depth extends string }
  ? ResidentData[Depths[Depth extends keyof Depths ? Depth : keyof Depths]]
  : X extends { data: infer Data }
    ? Data
    : X;

/** An image stays one if it is padded, or pooled over both of its spatial axes. */
type AsImage<X> = X extends { width: number; height: number }
  ? { width: number; height: number; channels: number }
  : unknown;
type ImageSize<X> = X extends { width: number; height: number }
  ? { readonly width: number; readonly height: number }
  : unknown;

/** Which of its two types a `Uint16Array` has, as far as the tensor's type tells. */
type StatedType<X> = X extends { depth: string }
  ? 'uint16'
  : X extends { dtype: infer Type } | { type: infer Type }
    ? [Type] extends ['float16' | 'uint16']
      ? Type
      : 'float16' | 'uint16'
    : 'float16' | 'uint16';

type TypeOf<X, Data = DataOf<X>> = Data extends Uint16Array
  ? StatedType<X>
  : Data extends Uint8ClampedArray
    ? 'uint8'
    : Data extends { [Symbol.toStringTag]: `${'Big' | ''}${infer Name}Array` }
      ? Extract<Lowercase<Name>, DataType | 'int64' | 'uint64'>
      : never;

/** The type that a plain array is read as. */
type ListType<X, Otherwise> = X extends
  { dtype: infer Type extends string } | { type: infer Type extends string }
  ? Type extends DataType
    ? Type
    : DataType
  : Otherwise;

type Values<X, OfList extends DataType = 'float64'> = [DataOf<X>] extends [NumberList]
  ? Tensor<ResidentData[ListType<X, OfList> & DataType], ListType<X, OfList>>
  : Tensor<Owned<Extract<DataOf<X>, TensorData>>, Extract<TypeOf<X>, DataType>>;
type Means<X, Type = Values<X>['dtype']> = Type extends 'float16'
  ? Tensor<Extract<Values<X>['data'], Uint16Array | Float16>, Type>
  : Values<Type extends 'float32' ? Float32Array : Float64Array>;
type Widened<X, Type, OfList extends DataType = 'float64'> = Type extends 'float32'
  ? Values<Float32Array>
  : Values<X, OfList>;
type Indices<Type extends IndexType = 'int32'> = Tensor<ResidentData[Type], Type>;

/** The same class over a plain `ArrayBuffer`, as `new ImageData` demands; never a `Buffer`. */
type Owned<Data> = Data extends Uint8Array
  ? ReturnType<Uint8Array['slice']>
  : Data extends { slice(): infer Copy }
    ? Copy
    : never;

// Globals that a project may have no types for.
type Float16 = typeof globalThis extends { Float16Array: { prototype: infer T } } ? T : never;
type WasmModule = object;

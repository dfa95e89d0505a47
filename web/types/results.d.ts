// From the types of an input `X` and of options `O` to those of results.
import type {
  DataType,
  Depths,
  Input,
  NumberList,
  Output,
  Owned,
  ResidentData,
  Tensor,
  TensorData,
} from './tensors.js';

/** The type of one option, which is `undefined` if it is left out. */
export type Option<O, Key> = [O] extends [never]
  ? undefined
  : Key extends keyof O
    ? O[Key]
    : undefined;

export type DataOf<X> = X extends { data: Uint8Array; depth: infer Depth extends string }
  ? ResidentData[Depths[Depth extends keyof Depths ? Depth : keyof Depths]]
  : X extends { data: infer Data }
    ? Data
    : X;

/** An image stays one if it is padded, or pooled over both of its spatial axes. */
export type AsImage<X> = X extends { width: number; height: number }
  ? { width: number; height: number; channels: number }
  : unknown;
export type ImageSize<X> = X extends { width: number; height: number }
  ? { readonly width: number; readonly height: number }
  : unknown;

type OfUint16 = 'float16' | 'bfloat16' | 'uint16';
type Big = 'int64' | 'uint64';

/** Which of its types a `Uint16Array` has, as far as the tensor's type tells. */
type StatedType<X> = X extends { depth: string }
  ? 'uint16'
  : X extends { dtype: infer Type } | { type: infer Type }
    ? [Type] extends [OfUint16]
      ? Type
      : OfUint16
    : OfUint16;

export type TypeOf<X, Data = DataOf<X>> = Data extends Uint16Array
  ? StatedType<X>
  : Data extends Uint8ClampedArray
    ? 'uint8'
    : Data extends { [Symbol.toStringTag]: `${'Big' | ''}${infer Name}Array` }
      ? Extract<Lowercase<Name>, DataType>
      : never;

/** The type that a plain array is read as. */
export type ListType<X, Otherwise> = X extends
  { dtype: infer Type extends string } | { type: infer Type extends string }
  ? Type extends DataType
    ? Type
    : DataType
  : Otherwise;

export type Typed<Type> = Type extends DataType ? Tensor<ResidentData[Type], Type> : never;

/** A tensor of the input's type and class. */
export type Values<X, OfList extends DataType = 'float64'> = [DataOf<X>] extends [NumberList]
  ? Typed<ListType<X, OfList>>
  : Tensor<Owned<Extract<DataOf<X>, TensorData>>, Extract<TypeOf<X>, DataType>>;

/** The same, but that some types give `float64`. */
type ValuesBut<X, Others, Type = Values<X>['dtype']> = [Extract<Type, Others>] extends [never]
  ? Values<X>
  : Type extends Others
    ? Typed<'float64'>
    : Tensor<Extract<Values<X>['data'], ClassOf<Type>>, Type>;

type ClassOf<Type> =
  | ResidentData[Type & DataType]
  | {
      [Symbol.toStringTag]: Type extends 'uint8'
        ? 'Uint8ClampedArray'
        : Type extends 'float16'
          ? 'Float16Array'
          : never;
    };

/** What `resultType` asks for, or else `Usual`. */
export type Chosen<O, Usual, Type = Option<O, 'resultType'>> = Type extends string
  ? Typed<Type>
  : Usual;

export type Averages<X, O> = Chosen<O, ValuesBut<X, Big>>;
export type Means<X, O> = Chosen<O, ValuesBut<X, `${string}int${string}`>>;
export type Statistics<X, O, Type = Values<X>['dtype']> = Chosen<
  O,
  Typed<Type extends 'float32' | 'float16' | 'bfloat16' ? 'float32' : 'float64'>
>;
export type Quantiles<X, O, Method = Option<O, 'method'>> = Method extends
  'linear' | 'LINEAR' | undefined
  ? Averages<X, O>
  : Chosen<O, Values<X>>;

export type Indices<O = never, Type = Option<O, 'indexType'>> = Typed<
  Type extends string ? Type : 'int32'
>;

export interface Ranked<V, I> {
  values: V;
  indices: I;
}

/** The caller's `out`, or else a new result. */
export type Given<O, Otherwise, Out = Option<O, 'out'>> = Out extends undefined ? Otherwise : Out;

/** One number, unless the option `Axis` or `keepDims` is given. */
export type Reduced<O, Axis, Result> = [Option<O, Axis | 'keepDims'>] extends [undefined]
  ? Result extends { dtype: infer Type }
    ? Type extends Big
      ? bigint
      : number
    : never
  : Given<O, Result>;

/** A row of a family's table of operators. An operator takes `out` unless that is `never`. */
export interface Signature<Options, Result, Out = Output, Takes = Input> {
  input: Takes;
  options: [Out] extends [never] ? Options : Options & { out?: Out | undefined };
  result: Result;
}

export {};

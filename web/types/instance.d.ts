/// <reference lib="es2020" />
/// <reference lib="esnext.disposable" />

// What `load` gives. Operators and `prepare` both take their types from the families' tables.
import type { FillingSignatures } from './filling.js';
import type { FusedSignatures } from './fused.js';
import type { Info } from './loading.js';
import type { Sizes, ViewOptions } from './options.js';
import type { PoolingSignatures, WindowStatisticSignatures } from './pooling.js';
import type { AxisRankSignatures, AxisSignatures } from './reduction.js';
import type { DataOf, ImageSize, ListType, TypeOf } from './results.js';
import type {
  DataType,
  Input,
  MaskInput,
  ResidentData,
  ResidentTensor,
  TensorData,
  View,
} from './tensors.js';

interface Signatures<X = never, O = never>
  extends
    PoolingSignatures<X, O>,
    WindowStatisticSignatures<X, O>,
    AxisSignatures<X, O>,
    AxisRankSignatures<X, O>,
    FusedSignatures<X, O>,
    FillingSignatures<X, O> {}

export type OperatorName = keyof Signatures;

type InputOf<Name extends OperatorName> = Signatures[Name]['input'];
type OptionsOf<Name extends OperatorName> = Signatures[Name]['options'];
type ResultOf<Name extends OperatorName, X, O> = Signatures<X, O>[Name]['result'];

/** An unknown key is refused, as it is when the call runs. */
type Known<O, Options> = Options & O & Record<Exclude<keyof O, keyof Options>, never>;

type NeedingNoOptions<Name> = Name extends OperatorName
  ? Partial<OptionsOf<Name>> extends OptionsOf<Name>
    ? Name
    : never
  : never;
type Preparable<Name> = Exclude<Name, 'findPeaks' | 'topP'>;

type Rest<Name extends OperatorName, O> =
  Name extends NeedingNoOptions<Name>
    ? [options?: Known<O, OptionsOf<Name>>]
    : [options: Known<O, OptionsOf<Name>>];

/** The type parameters do not name the options, so that a union of operators can be called. */
type Operator<Name extends OperatorName> = <X extends InputOf<Name>, O extends object = never>(
  input: X,
  ...rest: Rest<Name, O>
) => ResultOf<Name, X, O>;

export type Operators<Names extends OperatorName> = {
  [Name in keyof Pick<Signatures, Names>]: Operator<Name>;
};

/** A call that is checked and planned. A run leaves no garbage but a returned number. */
export interface Prepared<Result = unknown, Data = TensorData> extends Disposable {
  /** Runs on the tensors' present contents, or on another array of the input's class and length. */
  (data?: Data): Result;
  /** Frees the plan. */
  dispose(): void;
}

/** The class of an input's array, over any buffer. */
type ClassOf<X, Data = X extends { data: infer Own } ? Own : X> = Data extends {
  [Symbol.toStringTag]: infer Tag;
}
  ? Extract<TensorData, { [Symbol.toStringTag]: Tag }>
  : TensorData;

/** What an instance has beside its operators. */
export interface Instance<Names extends OperatorName> extends Disposable {
  readonly info: Info;
  /** How many threads may share a call, the caller's included. */
  readonly threads: number;
  /** Ends the workers. Later calls use one thread. */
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
  /** Checks and plans a call once. Its runs return the number, or `out`, which is made if none is given. */
  prepare<Name extends Preparable<Names>, X extends InputOf<Name>, const O extends OptionsOf<Name>>(
    name: Name,
    input: X,
    options: Known<O, OptionsOf<Name>>,
  ): Prepared<ResultOf<Name, X, O>, ClassOf<X>>;
  prepare<Name extends NeedingNoOptions<Preparable<Names>>, X extends InputOf<Name>>(
    name: Name,
    input: X,
  ): Prepared<ResultOf<Name, X, never>, ClassOf<X>>;
}

export {};

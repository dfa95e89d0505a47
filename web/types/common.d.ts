// What every entry point exports.
export type { Prepared } from './instance.js';
export type { Host, Info, LoadSyncOptions, Target, WasmBinary, WasmSource } from './loading.js';
export type { AxisPadding, BorderOption, IgnoreOption, Layout, ViewOptions } from './options.js';
export type {
  DataType,
  IndexInput,
  Input,
  MaskInput,
  NumberList,
  Output,
  ResidentTensor,
  Tensor,
  TensorData,
  ValueArray,
  View,
} from './tensors.js';

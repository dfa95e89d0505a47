export type Dtype =
  | 'float32'
  | 'float16'
  | 'float64'
  | 'uint8'
  | 'int8'
  | 'uint16'
  | 'int16'
  | 'uint32'
  | 'int32'
  | 'bfloat16'
  | 'uint64'
  | 'int64';
/** 64-bit integers pass for these too. Only poolpack reads them. */
export type Elements =
  | Float32Array
  | Float64Array
  | Uint8Array
  | Int8Array
  | Uint16Array
  | Int16Array
  | Uint32Array
  | Int32Array;
export type Numbers = Elements;

/** Where a tensor's elements lie in a larger array, counted in elements. */
export interface View {
  steps: number[];
  offset: number;
}

/** The union of the operators' options. A job sets only those of its own operator. */
export interface JobOptions {
  window: number[];
  strides: number;
  padding: number;
  dilations?: number;
  layout: 'nhwc' | 'nchw';
  axis?: number;
  axes?: number;
  k: number;
  limit: number;
  size: number[];
  buckets: number;
  edges: number[];
  labels: number[];
  indices?: boolean;
  footprint?: 'ellipse';
  ignore?: number;
  alpha?: boolean;
  border?: string;
  minCount?: number;
  ddof?: number;
  temperature?: number;
  /** Not an operator's: the window of the blur that follows a dilation. */
  feather: number[];
}

export interface Job {
  name: string;
  operator: string;
  dtype: Dtype;
  shape: number[];
  options: JobOptions;
  /** A key of `PATTERNS`. Uniform random data by default. */
  pattern?: string;
  /** The share of the elements that equal `options.ignore`. */
  missing?: number;
  /** Every fourth element is 255. */
  opaque?: boolean;
  /** poolpack gets the input as this view. */
  view?: View;
  /** Pads as TensorFlow's SAME does, whatever `options.padding` says. */
  padsSame?: boolean;
  /** poolpack does it in the two calls that the operator replaces. */
  inSteps?: boolean;
  /** A loop writes to the same arrays each time, as a prepared call does. */
  reusesOutputs?: boolean;
}

export interface Input {
  /** The elements in the job's type; bit patterns for the 16-bit floats. */
  data: Elements;
  /** The same elements in float32. */
  values: Float32Array;
}

/** One way of doing a job, ready to be timed. */
export interface Attempt {
  /** The timed call. It may return a promise. */
  run(): unknown;
  /** Runs once, and gives every output in the job's own layout. */
  outputs(): Numbers[] | Promise<Numbers[]>;
  /** Set by an attempt that computes something other than the job. */
  expected?: Numbers[];
  /** How much further than usual its results may be from poolpack's. */
  slack?: number;
  dispose?(): unknown;
}

/** Gives a job's outputs for these elements. */
export type Solver = (job: Job, data: Elements) => Numbers[];

/** Gives the ways that an entrant has of doing a job, if any. The fastest one races. */
export type Entrant = (
  job: Job,
  input: Input,
  expected: Numbers[],
  solve: Solver,
) => Attempt[] | Promise<Attempt[]>;

/** A file of entrants/ with a rival library. */
export interface Peer {
  roundTrip: Entrant;
  resident: Entrant;
  /** Only the first call counts. It gives the number of threads that it got. */
  start?(threads: number): number | Promise<number>;
}

/** Lanes that are timed in turns. Each is a cell of one table row. */
export interface Race {
  job: Job;
  lanes: { name: string; entrant: string; job: Job }[];
  weighsGarbage?: boolean;
}

/** Each takes the entrant that stands for poolpack. */
export type Sets = Record<string, (subject: string, layers: Settings['layers']) => Race[]>;

export interface Row {
  name: string;
  /** The median milliseconds of a call, for each lane that ran. */
  times: Record<string, number>;
  /** Why, for each lane that could not run. */
  skipped: Record<string, string>;
  /** What went wrong, for each lane that threw or answered wrongly. */
  failed: Record<string, string>;
  /** The bytes that a call leaves on the heap, for each lane where that was measured. */
  garbage?: Record<string, number>;
}

export interface Settings {
  sets: string[];
  /** A regular expression on the names of jobs. */
  filter: string;
  entrants: string[];
  layers: { seed: number; count: number };
  rounds: number;
  /** The least milliseconds in one sample. */
  sample: number;
}

export interface SizeRow {
  name: string;
  bytes: number;
}

export interface Results {
  /** Where and how the figures were taken, as lines of text. */
  about: string[];
  /** The entrant that stands for poolpack: a round trip on the best module, by default. */
  subject: string;
  /** 'node', or a browser's name. */
  engine?: string;
  sets: Record<string, Row[]>;
  memory?: SizeRow[];
  download?: SizeRow[];
}

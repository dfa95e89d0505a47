import { version } from '../../package.json';
import type { Host, Poolpack, Target } from '../poolpack.js';
import createGlue, { type OperatorName } from './glue.js';
import { Heap } from './heap.js';
import { checkKnownAnswers } from './known-answers.js';
import { createOperator } from './operator.js';
import { ResidentTensor } from './resident.js';
import { SIGNATURES } from './signatures.js';

/** `host` is 0 for the probe's answer, 1 for x86 and 2 for ARM. */
export function instantiate(compiled: WebAssembly.Module, host: unknown): Poolpack {
  const heap = new Heap((heap) => createGlue({ compiled, heap }));

  const answers = { host } as Record<string, string>;
  heap.glue.open(answers);
  const { version: moduleVersion, backend, host: chosenHost, ...kernels } = answers;
  if (moduleVersion !== version) {
    throw new Error(`it is of poolpack ${moduleVersion}, and this script of ${version}`);
  }

  const names = Object.keys(SIGNATURES) as OperatorName[];
  const pp = {
    info: Object.freeze({
      version,
      target: backend.replace(`-${chosenHost}`, '') as Target,
      host: chosenHost as Host,
      kernels: Object.freeze(kernels),
    }),
    memory: () => ({ bytes: heap.buffer.byteLength, tensors: heap.blockCount }),
    alloc: (dtype: unknown, shape: unknown) => new ResidentTensor(heap, dtype, shape),
    ...Object.fromEntries(names.map((name) => [name, createOperator(name, heap)])),
  } as unknown as Poolpack;
  checkKnownAnswers(pp);
  return pp;
}

import { version } from '../../package.json';
import type { Poolpack, Target } from '../poolpack.js';
import { Types } from './elements.js';
import { TensorReader } from './forms.js';
import { Frame } from './frame.js';
import createGlue from './glue.js';
import { Heap } from './heap.js';
import { checkKnownAnswers } from './known-answers.js';
import { addOperators } from './operators.js';
import { DISPOSE, ResidentTensor } from './resident.js';
import type { Sharing } from './threads/threads.js';
import { view } from './view.js';

/** `wantedHost` is 0 for the probe's answer, 1 for x86 and 2 for ARM. */
export function instantiate(
  compiled: WebAssembly.Module,
  wantedHost: unknown,
  sharing?: Sharing,
): Poolpack {
  const glue = createGlue({ compiled, memory: sharing?.memory });
  const facts = glue.open(Number(wantedHost ?? 0));
  if (facts.version !== version) {
    throw new Error(`it is of poolpack ${facts.version}, and this script of ${version}`);
  }
  const crew = (glue.crew = sharing?.crewFor(glue, facts.heapStart));
  const heap = (glue.heap = new Heap(glue, crew?.stacksEnd ?? facts.heapStart));
  const frame = (glue.frame = new Frame(heap, facts));
  const types = new Types(facts.types);
  const reader = new TensorReader(heap, types);

  const { host } = facts;
  const target = facts.backend.replace(`-${host}`, '') as Target;
  const dispose = () => crew?.dismiss();
  const pp = {
    info: Object.freeze({
      version,
      target,
      host,
      kernels: Object.freeze(facts.kernels),
    }),
    get threads() {
      return crew?.threads ?? 1;
    },
    dispose,
    [DISPOSE]: dispose,
    memory: () => ({ bytes: heap.views.bytes.length, tensors: heap.residentCount }),
    alloc: (dtype: unknown, shape: unknown) => new ResidentTensor(heap, types, dtype, shape),
    view: (x: unknown, options?: unknown) => view(reader, x, options),
  } as unknown as Poolpack;
  addOperators(pp, glue, reader, frame);
  checkKnownAnswers(pp, facts.types);
  return pp;
}

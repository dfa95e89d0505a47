// Makes the module for threads out of the plain one, whose code serves as it is. The two differ in
// that the memory is shared and imported, and in that starting an instance does not write the
// static data again: those go into a module of their own, which starts once.
// https://webassembly.github.io/spec/core/binary/modules.html

const enum Section {
  imports = 2,
  memory = 5,
  data = 11,
  dataCount = 12,
}

const HEADER_BYTES = 8;

export interface SharedModule {
  readonly code: WebAssembly.Module;
  readonly data: WebAssembly.Module;
  readonly limits: WebAssembly.MemoryDescriptor;
}

type Bytes = Uint8Array | number[];

class Cursor {
  constructor(public rest: Uint8Array) {}

  take(count: number): Uint8Array {
    if (count > this.rest.length) throw new Error('it is cut short, or is not a module');
    const taken = this.rest.subarray(0, count);
    this.rest = this.rest.subarray(count);
    return taken;
  }

  number(): number {
    const [byte] = this.take(1);
    return byte < 128 ? byte : byte - 128 + 128 * this.number();
  }
}

const number = (value: number): number[] =>
  value < 128 ? [value] : [(value & 127) | 128, ...number(value >>> 7)];

const name = (text: string) => [text.length, ...Array.from(text, (x) => x.charCodeAt(0))];

const lengthOf = (parts: Bytes[]) => parts.reduce((sum, part) => sum + part.length, 0);

const section = (id: number, ...parts: Bytes[]) => [[id, ...number(lengthOf(parts))], ...parts];

function compile(parts: Bytes[]): Promise<WebAssembly.Module> {
  const bytes = new Uint8Array(lengthOf(parts));
  parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
  return WebAssembly.compile(bytes);
}

export async function compileShared(plain: Uint8Array): Promise<SharedModule> {
  const file = new Cursor(plain);
  const header = file.take(HEADER_BYTES);
  const sections: { id: number; body: Uint8Array }[] = [];
  while (file.rest.length > 0) sections.push({ id: file.number(), body: file.take(file.number()) });
  const open = (wanted: Section) =>
    new Cursor(sections.find(({ id }) => id === wanted)?.body ?? new Uint8Array());

  const memories = open(Section.memory);
  memories.take(2); // There is one, and it has a maximum.
  const [initial, maximum] = [memories.number(), memories.number()];
  const sharedWithMaximum = [2, 3, ...number(initial), ...number(maximum)];
  const memory = [...name('env'), ...name('memory'), ...sharedWithMaximum];

  const withoutData = sections.flatMap(({ id, body }) => {
    if ([Section.memory, Section.data, Section.dataCount].includes(id)) return [];
    if (id !== Number(Section.imports)) return section(id, body);
    const imports = new Cursor(body);
    return section(id, number(imports.number() + 1), imports.rest, memory);
  });
  const onlyData = [
    ...section(Section.imports, [1], memory),
    ...section(Section.data, open(Section.data).rest),
  ];
  const [code, data] = await Promise.all(
    [withoutData, onlyData].map((parts) => compile([header, ...parts])),
  );
  return { code, data, limits: { initial, maximum, shared: true } };
}

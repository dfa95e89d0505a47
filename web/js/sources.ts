// Gets a module's bytes from wherever the user says they are.
import { isObject } from './checks.js';
import { className, messageOf, wrongKind } from './errors.js';

/** Gets the content of a URL, or in Node of a path. */
export type Reader = (location: string) => Promise<Response | Uint8Array>;

export type Binary = WebAssembly.Module | Uint8Array<ArrayBuffer>;

export const unreachable = (where: string, cause: unknown) =>
  new Error(
    `load: cannot get a module from ${where}: ${messageOf(cause)}. Serve poolpack's dist/wasm ` +
      "files there, say where they are with load({ wasm }), or import 'poolpack/inline'.",
    { cause },
  );

/** Bytes or a compiled module, of any realm; else nothing. */
export function asBinary(source: unknown): Binary | undefined {
  const name = className(source);
  if (name === 'WebAssembly.Module') return source as WebAssembly.Module;
  // Copies, since engines refuse to compile shared memory.
  if (name.endsWith('ArrayBuffer')) return new Uint8Array(source as ArrayBuffer).slice();
  if (!ArrayBuffer.isView(source)) return undefined;
  return new Uint8Array(source.buffer, source.byteOffset, source.byteLength).slice();
}

/** The text of a URL or a path; else nothing. */
export function locationOf(source: unknown): string | undefined {
  const location = isObject(source) ? source.href : source;
  return typeof location === 'string' ? location : undefined;
}

const isResponse = (source: unknown): source is Response =>
  isObject(source) && typeof source.arrayBuffer === 'function';

async function bodyOf(answer: Response | Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  if (isResponse(answer) && answer.ok === false) {
    throw new Error(`the server answered ${answer.status}`);
  }
  const bytes = new Uint8Array(isResponse(answer) ? await answer.arrayBuffer() : answer);
  // Many servers answer every unknown path with the application's index.html.
  if (/^(\xef\xbb\xbf)?\s*</.test(String.fromCharCode(...bytes.subarray(0, 256)))) {
    throw new Error('it is an HTML page, not WebAssembly');
  }
  return bytes;
}

/** The whole module is read before it is compiled, so its MIME type does not matter. */
export async function fetchBinary(source: unknown, read: Reader): Promise<Binary> {
  const binary = asBinary(source);
  if (binary) return binary;
  const location = locationOf(source);
  if (location === undefined && !isResponse(source)) {
    throw wrongKind('load: wasm', 'a URL, bytes, a Response or a WebAssembly.Module', source);
  }
  try {
    return await bodyOf(location === undefined ? (source as Response) : await read(location));
  } catch (cause) {
    throw unreachable(location ?? ((source as Response).url || 'the Response'), cause);
  }
}

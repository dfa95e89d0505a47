/** A short description of an argument, for the "got" part of a message. */
export function show(value: unknown, depth = 0): string {
  if (typeof value === 'string') return `'${value.slice(0, 40)}'`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) {
    const entries = depth > 1 ? [] : Array.from(value.slice(0, 9), (x) => show(x, depth + 1));
    if (entries.length < value.length) entries.push('…');
    return `[${entries.join(', ')}]`;
  }
  const name = className(value);
  if (name !== 'Object') return `${/^[AEIO]/.test(name) ? 'an' : 'a'} ${name}`;
  return `{ ${Object.keys(value).slice(0, 5).join(', ')} }`;
}

/** Tells built-in classes apart even if they are another realm's. */
export const className = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);

export const oneOf = (words: readonly string[]) =>
  words
    .map((word) => `'${word}'`)
    .join(', ')
    .replace(/, (?=[^,]*$)/, ' or ');

// A name is the whole start of a message, as in "maxPool: strides".

export const wrongKind = (name: string, need: string, got: unknown) =>
  new TypeError(`${name} must be ${need}, got ${show(got)}`);

export const wrongValue = (name: string, need: string, got: unknown) =>
  new RangeError(`${name} must be ${need}, got ${show(got)}`);

export const messageOf = (error: unknown) => (error as Error | null)?.message ?? String(error);

/** Turns the core's "max_pool: ceil_mode …" into "maxPool: ceilMode …". */
export const translate = (operator: string, message: string) =>
  operator +
  message.slice(message.indexOf(':')).replace(/_([a-z])/g, (_, x: string) => x.toUpperCase());

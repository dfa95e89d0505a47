// Finds the option that a user meant.

/** What other libraries call our options, in lower case and without underscores. */
const ALIASES: Record<string, RegExp> = {
  window: /^(k(ernel|size)|filter|poolsize|window)/,
  strides: /^step/,
  padding: /pad(s|ding)?s?$/,
  countPadding: /^count/,
  ceilMode: /round/,
  layout: /format|channels/,
  axis: /^(dims?|axes)$/,
  axes: /^(dims?|axis)$/,
  outputSize: /size|shape/,
  limit: /^(k|top|max)/,
  indexType: /type/,
  resultType: /type/,
  value: /^(fill|const|colou?r)/,
};

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(row[j] + Number(a[i] !== b[j]), row[j + 1] + 1, next[j] + 1));
    }
    row = next;
  }
  return row[b.length];
}

export function nearest(typed: string, keys: readonly string[]): string {
  const word = typed.slice(0, 40).toLowerCase().replaceAll('_', '');
  const distance = (key: string) => {
    const edits = editDistance(word, key.toLowerCase());
    // A slip of one letter is likelier than another library's word, and that than any other slip.
    return ALIASES[key]?.test(word) ? Math.min(edits, 1.5 + edits / 100) : edits;
  };
  return keys.reduce((best, key) => (distance(key) < distance(best) ? key : best));
}

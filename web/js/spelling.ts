// Finds the option that a user meant. A wrong guess is worse than none.

/** What other libraries call the very same options, in lower case and without underscores. */
const SYNONYMS: Record<string, RegExp> = {
  window: /^((kernel|filter|window)(size|shape|dimensions)?|ksize|poolsize)$/,
  strides: /^steps?$/,
  dilations: /^dilationrate$/,
  padding: /^(pads?|autopad|padwidth)$/,
  countPadding: /^countincludepad(ding)?$/,
  ceilMode: /^(dim|outputshape)?rounding(type|mode)?$/,
  layout: /^((data)?format|channels(first|last))$/,
  footprint: /^(structure|structuringelement|selem)$/,
  ignore: /^((skip|ignore|omit)(nans?|na)|(nodata|missing)(value)?)$/,
  border: /^(mode|(border|pad|padding)(mode|type)|boundary)$/,
  minCount: /^(minperiods|minsamples)$/,
  ddof: /^(correction|unbiased)$/,
  q: /^(quantile|percentile)$/,
  method: /^interpolation$/,
  p: /^topp$/,
  statistics: /^stats$/,
  axis: /^(dims?|dimension|axes)$/,
  axes: /^(dims?|dimensions?|axis)$/,
  outputSize: /^(size|outsize|outputshape)$/,
  size: /^outputsize$/,
  start: /^(begin|origin)$/,
  k: /^topk$/,
  limit: /^(k|topk|(max|num)(peaks|count|detections))$/,
  threshold: /^(thresh|thresholdabs)$/,
  temperature: /^temp$/,
  buckets: /^(bins|numbuckets|bucketcount)$/,
  bucketSize: /^(binsize|samplesperpixel)$/,
  edges: /^binedges$/,
  labels: /^(palette|lut)$/,
  indexType: /^(dtype|output(data)?type)$/,
  resultType: /^(dtype|output(data)?type)$/,
  value: /^(fill(value)?|constant(values?)?|colou?r)$/,
  fill: /^fillvalue$/,
  out: /^(output|dst|dest|destination)$/,
};

/** Whether one letter is wrong, missing or added, or two neighbours are swapped. */
function isOneSlip(a: string, b: string): boolean {
  let i = 0;
  while (i < a.length && a[i] === b[i]) i++;
  const restsAgree = (inA: number, inB: number) => a.slice(i + inA) === b.slice(i + inB);
  const swapped = a[i] === b[i + 1] && a[i + 1] === b[i] && restsAgree(2, 2);
  return restsAgree(1, 1) || restsAgree(0, 1) || restsAgree(1, 0) || swapped;
}

/** A slip in a shorter word is as likely another word. */
const SHORTEST_SLIP = 5;

export function meaningOf(typed: string, keys: readonly string[]): string | undefined {
  const word = typed.toLowerCase().replaceAll('_', '');
  return (
    keys.find((key) => word === key.toLowerCase() || SYNONYMS[key]?.test(word)) ??
    keys.find((key) => word.length >= SHORTEST_SLIP && isOneSlip(word, key.toLowerCase()))
  );
}

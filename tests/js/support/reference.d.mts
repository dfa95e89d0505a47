export interface Expected {
  shape: number[];
  dtype: string;
  /** Works out one element, and how far from it a float sum may be. */
  at(index: number): [value: number, slack?: number];
}

export const reference: Record<
  string,
  (input: object, options: object) => Expected | Record<string, Expected>
>;

export function isFloat(dtype: string): boolean;
export function product(sizes: number[]): number;
export const LIMITS: Record<string, [low: number, high: number]>;
export function numbersOf(tensor: { data: ArrayLike<number>; dtype: string }): number[];

export function isFloat(dtype: string): boolean;
export function isBigInt(dtype: string): boolean;
export function rounded(value: number, dtype: string): number;
export function product(sizes: number[]): number;
export const LIMITS: Record<string, [low: number, high: number]>;
export function numbersOf(tensor: { data: ArrayLike<number | bigint>; dtype: string }): number[];

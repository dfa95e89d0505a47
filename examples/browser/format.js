// Turns values into text for the page.

/**
 * Options as one would type them.
 * @param {object} options
 */
export function literal(options) {
  const entries = Object.entries(options).map(([key, value]) => {
    if (Array.isArray(value)) return `${key}: [${value.join(', ')}]`;
    return typeof value === 'string' ? `${key}: '${value}'` : `${key}: ${value}`;
  });
  return `{ ${entries.join(', ')} }`;
}

/** @param {{ width: number, height: number }} image */
export const sizeOf = ({ width, height }) => `${width}×${height}`;

/** @param {number} rate */
export const hertz = (rate) => `${rate.toLocaleString('en')} Hz`;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Options for a test that needs a tool: `test(name, needs(chromium, 'Chromium'), …)`.
 * Without the tool the test is reported as skipped; in CI that is a failure.
 */
export function needs(found, tool) {
  if (found) return {};
  if (process.env.CI) throw new Error(`${tool} is missing, and CI skips nothing.`);
  return { skip: `${tool} is missing` };
}

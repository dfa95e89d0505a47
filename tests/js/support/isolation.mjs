/** The headers that give a page shared memory. */
export const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** For `serve`. */
export function isolate(_request, response) {
  for (const [name, value] of Object.entries(ISOLATION)) response.setHeader(name, value);
}

/** What fixtures/share.js must give where there are threads. */
export const SHARED = { isSensible: true, threads: [2, 1], isRight: true };

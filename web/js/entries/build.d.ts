// What scripts/package/bundle.mjs supplies. It bundles this folder once for each entry point.

/** True for `poolpack` and `poolpack/inline`. */
declare const HAS_THREADS: boolean;

// esbuild's binary loader embeds the bytes, with a decoder that needs no `atob`.
declare module '*.wasm' {
  const bytes: Uint8Array;
  export default bytes;
}

// esbuild's binary loader embeds the bytes, with a decoder that needs no `atob`.
declare module '*.wasm' {
  const bytes: Uint8Array;
  export default bytes;
}

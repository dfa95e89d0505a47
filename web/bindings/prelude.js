// Replaces the glue's own fetching and compiling, so that one glue starts any of the three modules.
// Emscripten's instantiateWasm hook would do this, but it needs asynchronous start-up.
instantiateSync = (_file, imports) => [
  // Only a module for threads imports its memory.
  new WebAssembly.Instance(Module['compiled'], {
    ...imports,
    env: { ...imports['env'], memory: Module['memory'] },
  }),
];

// The glue binds the console's methods as it starts, and a bare engine has no console.
// eslint-disable-next-line no-unused-vars
const console = { log() {}, error() {} };

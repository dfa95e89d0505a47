// An Emscripten library: the functions that call.cpp imports. Each hands on to web/js/heap.ts.
addToLibrary({
  $callOf__deps: ['$Emval'],
  $callOf: (handle) => Emval.toValue(handle),

  poolpack_read_numbers__deps: ['$callOf'],
  poolpack_read_numbers: (call, key, numbers, capacity) =>
    Module['heap'].readNumbers(callOf(call), key, numbers, capacity),
  poolpack_describe: (call, key, numbers) => Module['heap'].describe(callOf(call), key, numbers),
  poolpack_create: (call, key, shape, rank) =>
    Module['heap'].create(callOf(call), key, shape, rank),
  poolpack_copy_in: (call, key, transfer) => Module['heap'].copyIn(callOf(call), key, transfer),
  poolpack_copy_out: (call, key, transfer) => Module['heap'].copyOut(callOf(call), key, transfer),
  poolpack_write_text: (call, key, text) => Module['heap'].writeText(callOf(call), key, text),
});

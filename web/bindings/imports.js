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

  // Embind registers these types in every program. None of them crosses this boundary, and their
  // converters would be a quarter of the glue.
  _embind_register_bigint: () => {},
  _embind_register_bool: () => {},
  _embind_register_float: () => {},
  _embind_register_memory_view: () => {},
  _embind_register_std_string: () => {},
  _embind_register_std_wstring: () => {},
  // No function is overloaded, and no integer is read through a pointer.
  $exposePublicSymbol: () => {},
  $replacePublicSymbol: (name, value) => (Module[name] = value),
  $integerReadValueFromPointer: () => {},
  // Only for the message about an unbound type, and it would link printf.
  $getTypeName: () => '',
});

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

  // More of Embind that this program can do without; see unused.cpp. No function is overloaded, no
  // integer is read through a pointer, no argument has a destructor, and no type is unbound.
  $exposePublicSymbol: () => {},
  $replacePublicSymbol: (name, value) => (Module[name] = value),
  $integerReadValueFromPointer: () => {},
  $throwUnboundTypeError: () => {},
  $getFunctionName: (name) => name,
  $createNamedFunction: (_name, body) => body,
  $runDestructors: () => {},
  $usesDestructorStack: () => false,
  $BindingError: '=Error',
  $embind__requireFunction__deps: ['$getWasmTableEntry'],
  $embind__requireFunction: (_signature, index) => getWasmTableEntry(index),
  $readLatin1String__deps: [],
  $readLatin1String: (text) =>
    String.fromCharCode(...HEAPU8.subarray(text, HEAPU8.indexOf(0, text))),

  // The types are registered once, and before the functions, so nothing has to wait for one.
  $sharedRegisterType__deps: ['$registeredTypes'],
  $sharedRegisterType: (id, type) => (registeredTypes[id] = type),
  $whenDependentTypesAreResolved__deps: ['$registeredTypes'],
  $whenDependentTypesAreResolved: (_own, ids, use) => use(ids.map((id) => registeredTypes[id])),
});

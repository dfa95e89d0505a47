// An Emscripten library: the functions that the bindings import. Each hands on to web/js.
addToLibrary({
  poolpack_borrow: (bytes) => Module['heap'].borrow(bytes >>> 0),
  poolpack_give_back: (block) => Module['heap'].giveBack(block),
  poolpack_create_result: (slot) => Module['frame'].createResult(slot),
  poolpack_transfer: (slot, transfer, inward) => Module['frame'].transfer(slot, transfer, inward),
});

// An Emscripten library: the functions that the bindings import. Each hands on to web/js.
addToLibrary({
  poolpack_borrow: (bytes) => Module['heap'].borrow(bytes >>> 0),
  poolpack_give_back: (block) => Module['heap'].giveBack(block),
  poolpack_create_result: (slot) => Module['frame'].createResult(slot),
  poolpack_share: (count, task, argument) => Module['crew'].share(count, task, argument),
  // A task may call these two, so web/js/threads/worker.ts has them as well.
  poolpack_transfer: (slot, transfer, inward) =>
    (Module['crew'] ?? Module['frame']).transfer(slot, transfer, inward),
  poolpack_take_ticket: (counter) => Atomics.add(Module['heap'].views.words, counter >> 2, 1),
});

// The core's working memory comes from web/js/blocks.ts, which also places the resident tensors.
// A stack overflow or a timeout can stop a call anywhere, even inside an allocator. That one
// changes its state in single steps, and knows which blocks were the call's.
#include <cstdlib>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are its own.
extern "C" {

// In imports.js.
void* poolpack_borrow(size_t bytes);
void poolpack_give_back(void* block);

void* malloc(size_t bytes) { return poolpack_borrow(bytes); }

void free(void* block) {
  if (block != nullptr) poolpack_give_back(block);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

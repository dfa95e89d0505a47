// A QEMU plugin that counts a guest's instructions. At each marker, it prints how many have run
// since the one before. Debian 12 ships no header for this API, of which these are parts of
// version 1.
#include <cstddef>
#include <cstdint>
#include <cstdio>

#include "count_marker.hpp"

extern "C" {

struct Block;
using PluginId = uint64_t;
using OnSystemCall = void (*)(PluginId, unsigned cpu, int64_t number, uint64_t, uint64_t, uint64_t,
                              uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

size_t qemu_plugin_tb_n_insns(const Block*);
void qemu_plugin_register_vcpu_tb_exec_inline(Block*, int operation, void* counter,
                                              uint64_t amount);
void qemu_plugin_register_vcpu_tb_trans_cb(PluginId, void (*)(PluginId, Block*));
void qemu_plugin_register_vcpu_syscall_cb(PluginId, OnSystemCall);

[[gnu::visibility("default")]] extern const int qemu_plugin_version = 1;

[[gnu::visibility("default")]] int qemu_plugin_install(PluginId id, const void* /*info*/,
                                                       int /*argc*/, char** /*argv*/) {
  static uint64_t instructions = 0;
  qemu_plugin_register_vcpu_tb_trans_cb(id, [](PluginId, Block* block) {
    constexpr int add = 0;
    qemu_plugin_register_vcpu_tb_exec_inline(block, add, &instructions,
                                             qemu_plugin_tb_n_insns(block));
  });
  qemu_plugin_register_vcpu_syscall_cb(
      id, [](PluginId, unsigned, int64_t, uint64_t first, uint64_t, uint64_t, uint64_t, uint64_t,
             uint64_t, uint64_t, uint64_t) {
        if (first != poolpack::bench::count_marker) return;
        std::printf("instructions %llu\n", static_cast<unsigned long long>(instructions));
        std::fflush(stdout);
        instructions = 0;
      });
  return 0;
}
}

// A plugin for qemu-user that prints how many instructions the guest ran. Debian ships no header for plugins, so the
// few entry points are declared here.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

// NOLINTBEGIN(readability-identifier-naming): the names are qemu's.
size_t qemu_plugin_tb_n_insns(const void* block);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, void (*translated)(uint64_t, void*));
void qemu_plugin_register_vcpu_tb_exec_inline(void* block, int operation, void* counter, uint64_t amount);
void qemu_plugin_register_atexit_cb(uint64_t plugin, void (*exited)(uint64_t, void*), void* data);

int qemu_plugin_version = 1;

static uint64_t count;

static void countBlock([[maybe_unused]] uint64_t plugin, void* block) {
  enum { kAdd };
  qemu_plugin_register_vcpu_tb_exec_inline(block, kAdd, &count, qemu_plugin_tb_n_insns(block));
}

static void printCount([[maybe_unused]] uint64_t plugin, [[maybe_unused]] void* data) {
  fprintf(stderr, "instructions: %llu\n", (unsigned long long)count);
}

int qemu_plugin_install(uint64_t plugin) {
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, countBlock);
  qemu_plugin_register_atexit_cb(plugin, printCount, NULL);
  return 0;
}
// NOLINTEND(readability-identifier-naming)

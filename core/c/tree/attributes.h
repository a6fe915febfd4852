// What attributes, `_Alignas` and CUDA's qualifiers say of a declaration.
#pragma once

#include <cstdint>
#include <string_view>

namespace passlens::c {

struct Symbol;

// clang-format off
enum class Attribute : uint8_t {
  Alias, Aligned, AlwaysInline, Cleanup, Cold, Common, Const, Constant, Constructor, Deprecated, Destructor, Device,
  FieldsFrom, Format, Global, GnuInline, Host, Hot, LaunchBounds, Malloc, MayAlias, Mode, NoDiscard, NoInline, NoReturn,
  Optimize, OptimizeNone, Overloadable, Packed, Pure, ReturnsTwice, Section, Shared, StackProtect, Target, TlsModel,
  TransparentUnion, Unused, Used, VectorSize, Visibility, Weak, WeakReference,
  // It changes nothing that a right program can see.
  Harmless,
  Refused,
};
// clang-format on

struct Attributes {
  bool has(Attribute attribute) const { return ((flags >> static_cast<uint8_t>(attribute)) & 1) != 0; }
  void set(Attribute attribute) { flags |= uint64_t{1} << static_cast<uint8_t>(attribute); }
  void merge(const Attributes& other);

  uint64_t flags = 0;
  uint32_t alignment = 0;
  uint32_t vectorBytes = 0;
  // Where the arguments of `optimize` start.
  uint32_t optimizeToken = 0;
  uint16_t priority = 0;
  uint16_t mostThreads = 0;
  uint16_t leastBlocks = 0;
  // The positions of the format and of the first argument that it describes, from 1.
  uint8_t format = 0;
  uint8_t firstFormatted = 0;
  bool isScanFormat = false;
  Symbol* cleanup = nullptr;
  // The symbol of `alias` or `weakref`, the intrinsic of `fields_from`, or the name of a `mode`.
  std::string_view referent;
  std::string_view section;
  std::string_view visibility;
  // That of `target` for a function, and of `tls_model` for a variable.
  std::string_view variant;
};

}  // namespace passlens::c

// The module's metadata: which types may alias, and what is asked of loops.
#pragma once

#include "core/c/lower/writer.h"
#include "core/c/tree/tree.h"

namespace passlens::c {

class Metadata {
 public:
  explicit Metadata(Arena& arena) : arena_(arena) {}

  // Each of these gives an attachment, with its comma. An access may be `offset` bytes into the struct `base`.
  std::string_view access(const Type* type, const Tag* base, uint64_t offset);
  std::string_view loop(const LoopHints* hints, bool mustProgress);
  uint32_t node(std::string_view pattern, Fillers fillers = {});

  Lines lines;

 private:
  uint32_t describe(const Type* type);
  uint32_t describeStruct(const Tag& tag);

  Arena& arena_;
  StringPool texts_;
  // By the id of a node's text.
  List<uint32_t> numbers_;
  // Each holds a node's number and 1.
  IntegerMap<uint32_t> types_;
  IntegerMap<std::string_view> accesses_;
};

}  // namespace passlens::c

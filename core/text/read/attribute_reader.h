// Reads attributes and their groups. The old words for memory effects become `memory(...)`, and `nocapture` becomes
// `captures(none)`.
#pragma once

#include "core/support/small_vector.h"
#include "core/text/read/type_reader.h"

namespace passlens {

class AttributeReader : public TypeReader {
 protected:
  using TypeReader::TypeReader;

  // A function's attributes as they are written: groups may be defined later in the text.
  struct FunctionAttributes {
    AttributeSetId direct;
    SmallVector<uint32_t, 2> groups;
  };

  // `place` is kOnParameter or kOnResult. A parameter's type is the type read last.
  AttributeSetId readAttributes(uint8_t place) {
    return at(TokenKind::Word) || at(TokenKind::String) ? readAttributeSet(place, nullptr) : AttributeSetId();
  }
  FunctionAttributes readFunctionAttributes();
  // A group that is never defined is empty, as it is to LLVM.
  AttributeSetId resolve(const FunctionAttributes& written);
  void readAttributeGroup();
  uint32_t readCallingConvention();
  // Whether the text names groups and defines none, as where a viewer hides them.
  bool lacksAllGroups() const { return namesGroup_ && !definesGroup_; }

 private:
  AttributeSetId readAttributeSet(uint8_t place, SmallVector<uint32_t, 2>* groups);
  void addEntry(const AttributeEntry& entry);
  void readNumberArgument(AttributeEntry& entry);
  void readTypeArgument(AttributeEntry& entry, TypeId pointee);
  void readTextArgument(AttributeEntry& entry, uint64_t name);
  uint32_t readMemoryEffects();
  void readRange(AttributeEntry& entry);
  void readAllocationKind();
  void readNumberPair(bool isScaleRange);
  void readWordList(std::string_view allowed, const char* what);

  std::vector<AttributeEntry> entries_;
  IntegerMap<AttributeSetId> groups_;
  bool namesGroup_ = false;
  bool definesGroup_ = false;
};

}  // namespace passlens

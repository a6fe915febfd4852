// Whether two accesses may touch the same bytes: by their objects and offsets, `noalias`, escape, and TBAA.
#pragma once

#include "core/analysis/addresses.h"

namespace passlens {

struct Location {
  static constexpr uint64_t kAnySize = ~uint64_t{0};

  Address address;
  // What the pointer is derived from; no id if that may be one of several things.
  ValueId object;
  // With kAnySize, any bytes of the object, before the pointer or after it.
  uint64_t size = kAnySize;
  MetadataId typeTag;

  // How far past the other location this one starts, if that is a constant.
  std::optional<int64_t> distanceFrom(const Location& other) const;
  bool covers(const Location& other) const;
};

// An answer holds for one set of values of the pointers' operands, so not between iterations that change them.
class AliasAnalysis : FunctionView {
 public:
  explicit AliasAnalysis(Function& function) : FunctionView(function), tbaa_(module_.strings.find("tbaa")) {}

  // What a load or store accesses, or what a bulk access writes.
  Location locationOf(ValueId access) const;
  Location locationAt(ValueId pointer, uint64_t size = Location::kAnySize) const;
  bool mayAlias(const Location& left, const Location& right);
  bool mayWrite(ValueId instruction, const Location& location) { return mayTouch(instruction, location, true); }
  bool mayRead(ValueId instruction, const Location& location) { return mayTouch(instruction, location, false); }
  // Whether a copy of the pointer may be kept where this function does not see it.
  bool isCaptured(ValueId pointer);
  // An object that only this function can reach.
  bool isPrivate(ValueId object) { return isLocalObject(object) && !isCaptured(object); }

 private:
  ValueId findObject(ValueId pointer) const;
  bool isLocalObject(ValueId object) const;
  bool areDistinct(ValueId left, ValueId right);
  bool typesMayAlias(MetadataId left, MetadataId right);
  std::optional<bool> findWithin(MetadataId tag, MetadataId part, MetadataId& root) const;
  bool mayTouch(ValueId instruction, const Location& location, bool writes);
  bool captures(UseId use) const;

  enum class Answer : uint8_t { Unknown, No, Yes };

  StringId tbaa_;
  IntegerMap<Answer> captured_;
  IntegerMap<Answer> tagsAlias_;
};

}  // namespace passlens

// Whether two accesses may touch the same bytes: by their objects, sizes and offsets, `noalias`, escape, scopes and
// TBAA.
#pragma once

#include <algorithm>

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
  // Where there is no one object, the few that it may be; or none.
  SmallVector<ValueId> candidates;
  // The lists of `!alias.scope` and `!noalias`.
  MetadataId scopes;
  MetadataId excludedScopes;
  // The bytes that are touched for certain, which `size` stops saying once the place is widened.
  uint64_t leastSize = 0;
  // It has been widened over trips that compute its base anew.
  bool hasVaryingBase = false;
  // It is read by an `!invariant.load`.
  bool isInvariant = false;

  // Whether a block for which `holds` is true computes a part of the address.
  template <typename Holds>
  bool isComputedIn(const Function& function, Holds holds) const {
    const auto isThere = [&](ValueId part) { return function.blockOf(part) && holds(function.blockOf(part)); };
    return isThere(address.base) || std::any_of(address.indices.begin(), address.indices.end(),
                                                [&](const ScaledIndex& term) { return isThere(term.index); });
  }
  // How far past the other location this one starts, if that is a constant.
  std::optional<int64_t> distanceFrom(const Location& other) const;
  bool covers(const Location& other) const;
};

// An answer holds for one set of values of the pointers' operands, and for one run of each scope's declaration. To ask
// about different trips of a cycle, pass one of the two locations through `acrossTrips`.
class AliasAnalysis : FunctionView {
 public:
  using FunctionView::FunctionView;

  // What a load or store accesses, or what a bulk access writes.
  Location locationOf(ValueId access) const;
  Location locationAt(ValueId pointer, uint64_t size = Location::kAnySize) const;
  // The same, or a lifetime marker's slot, computed once. The reference lasts until the next question.
  const Location& keptLocationOf(ValueId access);
  // What is kept outlasts replacing values by their equals, and an access's pointer or hints, but not copying code.
  void forgetLocations();
  // What a memcpy or memmove reads.
  Location sourceOf(ValueId copy) const;
  // What is left of a location over all the trips of the cycles that lie in the blocks for which `holds` is true.
  template <typename Holds>
  Location acrossTrips(Location location, Holds holds) {
    if (location.isComputedIn(function_, holds)) {
      location.size = Location::kAnySize;
      location.hasVaryingBase |= blockOf(location.address.base) && holds(blockOf(location.address.base));
    }
    dropScopesDeclaredIn(location, holds);
    return location;
  }
  template <typename Holds>
  void dropScopesDeclaredIn(Location& location, Holds holds) {
    for (MetadataId* list : {&location.scopes, &location.excludedScopes}) {
      for (const MetadataId scope : membersOf(*list)) {
        if (const BlockId block = blockOf(declarationOf(scope).call); block && holds(block)) {
          *list = {};
        }
      }
    }
  }
  bool mayAlias(const Location& left, const Location& right);
  bool mayWrite(ValueId instruction, const Location& location) { return mayTouch(instruction, location, true); }
  bool mayRead(ValueId instruction, const Location& location) { return mayTouch(instruction, location, false); }
  // Whether a copy of the pointer may be kept where this function does not see it.
  bool isCaptured(ValueId pointer);
  // An object that only this function can reach.
  bool isPrivate(ValueId object) { return isLocalObject(object) && !isCaptured(object); }

 private:
  struct Declaration {
    ValueId call;
    // Copies of a declaration no longer show where one of its runs ends, so the scope says nothing.
    bool isRepeated = false;
  };

  struct KeptLocation {
    ValueId access;
    ValueId pointer;
    AttachmentsId hints;
    Location location;
  };

  std::span<const MetadataId> membersOf(MetadataId list) const {
    return list ? module_.metadata[list].operands : std::span<const MetadataId>();
  }
  Declaration declarationOf(MetadataId scope);
  void readHints(Location& location, ValueId access) const;
  bool scopesExclude(MetadataId scopes, MetadataId excluded);
  bool areOutOfStep(const Location& left, const Location& right) const;
  bool isTooSmall(ValueId object, uint64_t size) const;
  bool callMayTouch(ValueId call, const Location& location, bool writes);
  void findObjects(Location& location) const;
  static std::span<const ValueId> objectsOf(const Location& location) {
    return location.object ? std::span(&location.object, 1) : std::span<const ValueId>(location.candidates);
  }
  bool areAllDistinct(const Location& left, const Location& right);
  bool isLocalObject(ValueId object) const;
  bool areDistinct(ValueId left, ValueId right);
  bool typesMayAlias(MetadataId left, MetadataId right);
  std::optional<bool> findWithin(MetadataId tag, MetadataId part, MetadataId& root) const;
  bool mayTouch(ValueId instruction, const Location& location, bool writes);
  bool captures(UseId use) const;

  enum class Answer : uint8_t { Unknown, No, Yes };

  std::vector<KeptLocation> kept_;
  // An access's place in that, plus one.
  IdVector<ValueId, uint32_t> keptPlaces_;
  bool hasReadDeclarations_ = false;
  IntegerMap<Declaration> declarations_;
  IntegerMap<Answer> scopesExclude_;
  IntegerMap<Answer> captured_;
  IntegerMap<Answer> tagsAlias_;
};

}  // namespace passlens

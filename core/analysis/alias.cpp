#include "core/analysis/alias.h"

#include <algorithm>
#include <numeric>

namespace passlens {

std::optional<int64_t> Location::distanceFrom(const Location& other) const {
  const Address& from = other.address;
  if (address.base != from.base ||
      !std::equal(address.indices.begin(), address.indices.end(), from.indices.begin(), from.indices.end())) {
    return std::nullopt;
  }
  return wrappingAdd(address.offset, wrappingNegate(from.offset));
}

bool Location::covers(const Location& other) const {
  const std::optional<int64_t> distance = other.distanceFrom(*this);
  return distance && size != kAnySize && other.size <= size && static_cast<uint64_t>(*distance) <= size - other.size;
}

void AliasAnalysis::findObjects(Location& location) const {
  constexpr uint32_t kMostObjects = 4;
  const ValueId pointer = location.address.base;
  constexpr uint32_t kMostSteps = 16;
  const auto isDerived = [&](ValueId value) {
    return is(value, Opcode::Phi) || is(value, Opcode::Select) || is(value, Opcode::GetElementPtr);
  };
  if (!isDerived(pointer)) {
    location.object = pointer;
    return;
  }
  SmallVector<ValueId, kMostSteps * 2> seen{pointer};
  SmallVector<ValueId> objects;
  for (uint32_t next = 0; next < seen.size(); ++next) {
    const ValueId value = seen[next];
    if (!isDerived(value)) {
      if (objects.size() == kMostObjects) {
        return;
      }
      objects.push_back(value);
      continue;
    }
    const uint32_t end = is(value, Opcode::GetElementPtr) ? 1 : function_.operandCount(value);
    if (seen.size() + end > kMostSteps) {
      return;
    }
    for (uint32_t index = is(value, Opcode::Select) ? 1 : 0; index < end; index += is(value, Opcode::Phi) ? 2 : 1) {
      if (!seen.contains(operand(value, index))) {
        seen.push_back(operand(value, index));
      }
    }
  }
  if (objects.size() == 1) {
    location.object = objects[0];
  } else {
    location.candidates = objects;
  }
}

Location AliasAnalysis::locationAt(ValueId pointer, uint64_t size) const {
  Location location{splitAddress(function_, pointer), {}, size};
  findObjects(location);
  location.leastSize = size == Location::kAnySize ? 0 : size;
  // A field's object also holds the bytes in front of it.
  if (location.leastSize != 0 && isWithNumber(pointer, Opcode::GetElementPtr) && has(pointer, kInBounds) &&
      function_.operandCount(pointer) == 2 && function_[pointer].sourceType() == kI8) {
    location.leastSize += static_cast<uint64_t>(std::clamp<int64_t>(signedNumber(rightOf(pointer)), 0, INT32_MAX));
  }
  return location;
}

void AliasAnalysis::readHints(Location& location, ValueId access) const {
  for (const Attachment& hint : module_.metadata.attachments(function_[access].attachments)) {
    if (hint.kind == knownName("tbaa") && isAccess(access)) {
      location.typeTag = hint.node;
    } else if (hint.kind == knownName("alias.scope")) {
      location.scopes = hint.node;
    } else if (hint.kind == knownName("noalias")) {
      location.excludedScopes = hint.node;
    } else if (hint.kind == knownName("invariant.load")) {
      location.isInvariant = is(access, Opcode::Load);
    }
  }
}

Location AliasAnalysis::locationOf(ValueId access) const {
  uint64_t size = Location::kAnySize;
  if (!isAccess(access)) {
    size = isNumber(operand(access, 3)) ? number(operand(access, 3)) : size;
  } else if (const TypeId type = typeOf(accessedValue(access)); layout_.hasFixedSize(type)) {
    size = layout_.storeSize(type);
  }
  Location location = locationAt(isAccess(access) ? pointerOf(access) : operand(access, 1), size);
  readHints(location, access);
  return location;
}

const Location& AliasAnalysis::keptLocationOf(ValueId access) {
  if (!keptPlaces_.contains(access)) {
    keptPlaces_.resize(function_.valueLimit());
  }
  uint32_t& place = keptPlaces_[access];
  if (place == 0) {
    kept_.push_back({access});
    place = static_cast<uint32_t>(kept_.size());
  }
  KeptLocation& kept = kept_[place - 1];
  const ValueId pointer = operand(access, is(access, Opcode::Load) ? 0 : 1);
  if (kept.pointer != pointer || kept.hints != function_[access].attachments) {
    kept = {access, pointer, function_[access].attachments,
            isMarker(access) ? locationAt(pointer) : locationOf(access)};
  }
  return kept.location;
}

void AliasAnalysis::forgetLocations() {
  for (const KeptLocation& kept : kept_) {
    keptPlaces_[kept.access] = 0;
  }
  kept_.clear();
}

Location AliasAnalysis::sourceOf(ValueId copy) const {
  Location location =
      locationAt(operand(copy, 2), isNumber(operand(copy, 3)) ? number(operand(copy, 3)) : Location::kAnySize);
  readHints(location, copy);
  return location;
}

AliasAnalysis::Declaration AliasAnalysis::declarationOf(MetadataId scope) {
  if (!std::exchange(hasReadDeclarations_, true)) {
    for (const BlockId block : function_.blocks()) {
      for (const ValueId call : function_.instructions(block)) {
        if (function_.intrinsic(call) != Intrinsic::NoAliasScope ||
            !constants_.is(operand(call, 1), ConstantKind::Metadata)) {
          continue;
        }
        for (const MetadataId declared : membersOf(constants_.metadataOf(operand(call, 1)))) {
          Declaration& declaration = declarations_[declared.index];
          declaration = {call, static_cast<bool>(declaration.call)};
        }
      }
    }
  }
  return declarations_.lookup(scope.index);
}

// Whether, in some domain, all the scopes of one access are among those that another excludes.
bool AliasAnalysis::scopesExclude(MetadataId scopes, MetadataId excluded) {
  constexpr size_t kLongestList = 64;
  const std::span<const MetadataId> own = membersOf(scopes);
  const std::span<const MetadataId> others = membersOf(excluded);
  if (own.empty() || others.empty() || own.size() > kLongestList || others.size() > kLongestList) {
    return false;
  }
  Answer& answer = scopesExclude_[pairKey(scopes.index, excluded.index)];
  if (answer == Answer::Unknown) {
    const auto domainOf = [&](MetadataId scope) {
      return membersOf(scope).size() > 1 ? membersOf(scope)[1] : MetadataId();
    };
    const auto settlesDomain = [&](MetadataId first) {
      return domainOf(first) && std::all_of(own.begin(), own.end(), [&](MetadataId scope) {
               return domainOf(scope) != domainOf(first) ||
                      (std::find(others.begin(), others.end(), scope) != others.end() &&
                       !declarationOf(scope).isRepeated);
             });
    };
    answer = std::any_of(own.begin(), own.end(), settlesDomain) ? Answer::Yes : Answer::No;
  }
  return answer == Answer::Yes;
}

// Whatever the indices, they move by multiples of one stride, within which the two lie apart: as different fields of
// any two elements of an array do. Of a product that may wrap, only its factors of two are certain.
bool AliasAnalysis::areOutOfStep(const Location& left, const Location& right) const {
  if (left.address.base != right.address.base || left.hasVaryingBase || right.hasVaryingBase || left.leastSize == 0 ||
      right.leastSize == 0 || !fitsSigned(left.address.offset, 24) || !fitsSigned(right.address.offset, 24)) {
    return false;
  }
  uint64_t stride = 0;
  for (const Location* side : {&left, &right}) {
    for (const ScaledIndex& term : side->address.indices) {
      const uint64_t scale = layout_.allocationSize(term.element);
      stride = std::gcd(stride, term.isInBounds ? scale : scale & (~scale + 1));
    }
  }
  if (stride < 2 || stride > INT16_MAX) {
    return false;
  }
  const auto period = static_cast<int64_t>(stride);
  const auto phase = static_cast<uint64_t>((((right.address.offset - left.address.offset) % period) + period) % period);
  return phase >= left.leastSize && stride - phase >= right.leastSize;
}

// No access can be to an object that is smaller than it. Another module may define a variable with another size.
bool AliasAnalysis::isTooSmall(ValueId object, uint64_t size) const {
  const GlobalId global = module_.asGlobal(object);
  if (size <= 1 || (global ? !module_.globals[global].initializer || module_.globals[global].isInterposable()
                           : !is(object, Opcode::Alloca))) {
    return false;
  }
  const uint64_t alignment =
      global ? std::max<uint64_t>(module_.globals[global].alignment, 1) : function_[object].alignment();
  const std::optional<uint64_t> bytes = objectSize(function_, object);
  return bytes && *bytes != 0 && alignUp(*bytes, alignment) < size;
}

bool AliasAnalysis::isLocalObject(ValueId object) const {
  if (is(object, Opcode::Argument)) {
    return parameterAttribute(object, Attribute::NoAlias) != nullptr ||
           parameterAttribute(object, Attribute::ByVal) != nullptr;
  }
  return is(object, Opcode::Alloca) ||
         (isCall(opcode(object)) && function_.callResultAttribute(object, Attribute::NoAlias) != nullptr);
}

bool AliasAnalysis::captures(UseId use) const {
  const ValueId user = function_[use].user;
  const uint32_t index = function_.operandIndex(use);
  if (isAccess(user)) {
    return has(user, kVolatile) || (is(user, Opcode::Store) && index == 0);
  }
  if (is(user, Opcode::ICmp)) {
    return !constants_.isZero(operand(user, 1 - index));
  }
  if (!isCall(opcode(user)) || index == 0 || index > function_.callArgumentCount(user)) {
    return true;
  }
  if (isMarker(user) || isBulkAccess(user) ||
      function_.callArgumentAttribute(user, index - 1, Attribute::ByVal) != nullptr) {
    return false;
  }
  const AttributeEntry* stated = function_.callArgumentAttribute(user, index - 1, Attribute::Captures);
  return stated == nullptr || stated->number != 0;
}

bool AliasAnalysis::isCaptured(ValueId pointer) {
  if (const Answer known = captured_.lookup(pointer.index); known != Answer::Unknown) {
    return known == Answer::Yes;
  }
  captured_[pointer.index] = Answer::Yes;
  SmallVector<ValueId, 16> pending{pointer};
  IntegerMap<bool> joins;
  while (!pending.empty()) {
    const ValueId value = pending.back();
    pending.pop_back();
    for (const UseId use : function_.uses(value)) {
      const ValueId user = function_[use].user;
      if (is(user, Opcode::Phi) || is(user, Opcode::Select)) {
        if (!std::exchange(joins[user.index], true)) {
          pending.push_back(user);
        }
      } else if (is(user, Opcode::GetElementPtr) && types_.isPointer(typeOf(user))) {
        if (user != value) {
          pending.push_back(user);
        }
      } else if (captures(use)) {
        return true;
      }
    }
  }
  captured_[pointer.index] = Answer::No;
  return false;
}

bool AliasAnalysis::areDistinct(ValueId left, ValueId right) {
  const auto isGlobal = [&](ValueId object) {
    return module_.asGlobal(object) && module_.globals[module_.asGlobal(object)].kind == GlobalKind::Variable;
  };
  if (!isLocalObject(left)) {
    std::swap(left, right);
  }
  if (!isLocalObject(left)) {
    return isGlobal(left) && isGlobal(right);
  }
  if (isLocalObject(right) || isGlobal(right) || is(right, Opcode::Argument)) {
    return true;
  }
  return (is(right, Opcode::Load) || isCall(opcode(right)) || is(right, Opcode::IntToPtr)) && !isCaptured(left);
}

// Nothing is accessed through a null pointer, so that among several objects is distinct from all.
bool AliasAnalysis::areAllDistinct(const Location& left, const Location& right) {
  const auto isNull = [&](ValueId object, const Location& location) {
    return !location.object && typeOf(object) == kPointer && constants_.isZero(object) &&
           !function_.hasAttribute(Attribute::NullPointerIsValid);
  };
  for (const ValueId first : objectsOf(left)) {
    for (const ValueId second : objectsOf(right)) {
      if (!isNull(first, left) && !isNull(second, right) && (first == second || !areDistinct(first, second))) {
        return false;
      }
    }
  }
  return !objectsOf(left).empty() && !objectsOf(right).empty();
}

// Follows an access from its outermost type down through fields, and then up through more general scalar types. If it
// meets the outermost type of `part`, the two alias exactly when they are at the same place in that.
std::optional<bool> AliasAnalysis::findWithin(MetadataId tag, MetadataId part, MetadataId& root) const {
  constexpr uint32_t kDeepest = 64;
  const MetadataStore& metadata = module_.metadata;
  const auto offsetAt = [&](const MetadataNode& node, size_t index) {
    return index < node.operands.size() && node.operands[index] && isNumber(metadata[node.operands[index]].constant)
               ? number(metadata[node.operands[index]].constant)
               : 0;
  };
  if (metadata[tag].operands.size() < 3 || metadata[part].operands.size() < 3) {
    return true;
  }
  uint64_t offset = offsetAt(metadata[tag], 2);
  root = metadata[tag].operands[0];
  for (uint32_t depth = 0; depth < kDeepest && root; ++depth) {
    const MetadataNode& type = metadata[root];
    if (type.operands.empty() || !type.operands[0] || metadata[type.operands[0]].kind != MetadataKind::String) {
      break;
    }
    if (root == metadata[part].operands[0]) {
      return offset == offsetAt(metadata[part], 2) || root == metadata[part].operands[1] ||
             root == metadata[tag].operands[1];
    }
    if (type.operands.size() < 2) {
      return std::nullopt;
    }
    // After its name, a type lists each field's type and offset, with the offsets rising.
    size_t low = 0;
    for (size_t high = type.operands.size() / 2; high - low > 1;) {
      const size_t middle = (low + high) / 2;
      (offsetAt(type, (middle * 2) + 2) <= offset ? low : high) = middle;
    }
    const size_t field = (low * 2) + 1;
    offset -= offsetAt(type, field + 1);
    root = type.operands[field];
  }
  return true;
}

bool AliasAnalysis::typesMayAlias(MetadataId left, MetadataId right) {
  if (!left || !right || left == right) {
    return true;
  }
  Answer& answer = tagsAlias_[pairKey(left.index, right.index)];
  if (answer == Answer::Unknown) {
    MetadataId roots[2];
    std::optional<bool> found = findWithin(left, right, roots[0]);
    found = found ? found : findWithin(right, left, roots[1]);
    answer = found.value_or(roots[0] != roots[1]) ? Answer::Yes : Answer::No;
  }
  return answer == Answer::Yes;
}

bool AliasAnalysis::mayAlias(const Location& left, const Location& right) {
  if (const std::optional<int64_t> distance = right.distanceFrom(left);
      distance && left.size != Location::kAnySize && right.size != Location::kAnySize) {
    const uint64_t mask = lowMask(indexWidth(left.address.base));
    return (static_cast<uint64_t>(*distance) & mask) < left.size ||
           (static_cast<uint64_t>(wrappingNegate(*distance)) & mask) < right.size;
  }
  if (areAllDistinct(left, right) || areOutOfStep(left, right)) {
    return false;
  }
  if (left.object != right.object &&
      (isTooSmall(left.object, right.leastSize) || isTooSmall(right.object, left.leastSize))) {
    return false;
  }
  return typesMayAlias(left.typeTag, right.typeTag) && !scopesExclude(left.scopes, right.excludedScopes) &&
         !scopesExclude(right.scopes, left.excludedScopes);
}

bool AliasAnalysis::mayTouch(ValueId instruction, const Location& location, bool writes) {
  if (const GlobalId global = module_.asGlobal(location.object);
      writes && (location.isInvariant || (global && module_.globals[global].isConstant))) {
    return false;
  }
  if (isSimpleAccess(instruction)) {
    return is(instruction, Opcode::Store) == writes && mayAlias(keptLocationOf(instruction), location);
  }
  if (!isCall(opcode(instruction))) {
    return writes ? mayWriteMemory(function_, instruction) : mayReadMemory(function_, instruction);
  }
  if (isMarker(instruction)) {
    return writes && mayAlias(keptLocationOf(instruction), location);
  }
  if (isBulkAccess(instruction)) {
    return writes ? mayAlias(keptLocationOf(instruction), location)
                  : !isFill(instruction) && mayAlias(sourceOf(instruction), location);
  }
  if (!callMayTouch(instruction, location, writes)) {
    return false;
  }
  if ((!location.scopes && !location.excludedScopes) || isConvergent(function_, instruction)) {
    return true;
  }
  Location own;
  readHints(own, instruction);
  return !scopesExclude(own.scopes, location.excludedScopes) && !scopesExclude(location.scopes, own.excludedScopes);
}

bool AliasAnalysis::callMayTouch(ValueId instruction, const Location& location, bool writes) {
  if (function_.intrinsic(instruction) == Intrinsic::StackRestore) {
    return true;
  }
  const uint32_t effects = callMemoryEffects(function_, instruction) & (writes ? kWritesAnything : kReadsAnything);
  if (effects == 0) {
    return false;
  }
  // At a barrier other threads' accesses take effect, and they have the same `noalias` arguments.
  if ((effects & (kReadsOther | kWritesOther)) != 0 &&
      (!isPrivate(location.object) || location.object == instruction ||
       (is(location.object, Opcode::Argument) && isConvergent(function_, instruction)))) {
    return true;
  }
  // `setjmp` reaches even slots that it is not given.
  if (function_.callAttribute(instruction, Attribute::ReturnsTwice) != nullptr) {
    return true;
  }
  if ((effects & (kReadsArguments | kWritesArguments)) == 0) {
    return false;
  }
  for (uint32_t index = 0; index < function_.callArgumentCount(instruction); ++index) {
    const ValueId argument = function_.callArgument(instruction, index);
    const auto says = [&](Attribute attribute) {
      return function_.callArgumentAttribute(instruction, index, attribute) != nullptr;
    };
    if (!types_.isPointer(types_.scalar(typeOf(argument))) ||
        (types_.isPointer(typeOf(argument)) && !mayAlias(locationAt(argument), location))) {
      continue;
    }
    if (says(Attribute::ByVal)
            ? !writes
            : !says(Attribute::ReadNone) && !says(writes ? Attribute::ReadOnly : Attribute::WriteOnly)) {
      return true;
    }
  }
  return false;
}

}  // namespace passlens

// Shortens the way that bytes take through temporaries: what reads a copy reads the original instead, and what is built
// only to be copied is built at its destination. A run of stores of one byte becomes a memset.
#include <algorithm>

#include "core/analysis/memory_dependences.h"
#include "core/analysis/value_words.h"
#include "core/ir/library.h"
#include "core/passes/memory/constant_slots.h"
#include "core/passes/memory/fill_runs.h"
#include "core/passes/passes.h"
#include "core/transform/bulk_accesses.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class CopyOptimizer : Editor {
 public:
  using Editor::Editor;

  bool run() {
    bool changed = false;
    const std::vector<ValueId> copies = findCopies();
    for (const ValueId copy : copies) {
      changed |= replaceConstantSlot(function_, context_, copy);
    }
    if (!copies.empty()) {
      memory_.emplace(function_, context_.graph(), context_.dominators());
      for (const BlockId block : context_.graph().reversePostorder()) {
        for (const ValueId instruction : function_.instructions(block)) {
          changed |= visit(instruction);
        }
      }
    }
    return mergeFillRuns(function_, context_) || changed;
  }

 private:
  // The instructions from a temporary's first use to its copy.
  static constexpr uint32_t kLongestBuild = 200;

  // A bulk access that last wrote some bytes, which start so far into its own.
  struct Origin {
    ValueId write;
    int64_t offset = 0;
  };

  AliasAnalysis& alias() { return memory_->alias(); }
  bool isCopy(ValueId value) const {
    return (function_.intrinsic(value) == Intrinsic::Memcpy || function_.intrinsic(value) == Intrinsic::Memmove) &&
           isBulkAccess(value);
  }

  std::vector<ValueId> findCopies() {
    std::vector<ValueId> found;
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (isCopy(instruction)) {
          found.push_back(instruction);
          copiedInto_[stripOffsets(function_, operand(instruction, 1)).base.index] = true;
        }
      }
    }
    return found;
  }

  bool isTemporary(ValueId pointer) {
    const ValueId base = stripOffsets(function_, pointer).base;
    return is(base, Opcode::Alloca) && copiedInto_.lookup(base.index);
  }

  bool visit(ValueId instruction) {
    if (isCopy(instruction)) {
      return forwardCopy(instruction) || buildInPlace(instruction) || sharpenMove(instruction);
    }
    if (is(instruction, Opcode::Load)) {
      return isSimpleAccess(instruction) && isTemporary(leftOf(instruction)) && forwardLoad(instruction);
    }
    bool changed = false;
    if (isCall(opcode(instruction)) && function_.intrinsic(instruction) == Intrinsic::None) {
      for (uint32_t index = 0; index < function_.callArgumentCount(instruction); ++index) {
        changed |= forwardArgument(instruction, index);
      }
    }
    return changed;
  }

  // For a copy, its source must still hold the bytes where the reader stands.
  Origin findOrigin(MemoryState change, ValueId reader, const Location& location) {
    const ValueId write = memory_->writeOf(change);
    if (!isBulkAccess(write)) {
      return {};
    }
    const Location written = alias().locationOf(write);
    const bool hasSameLength = isCopy(reader) && operand(reader, 3) == operand(write, 3);
    if (!written.covers(location) && !(hasSameLength && location.distanceFrom(written) == 0)) {
      return {};
    }
    // A memmove may itself have changed its source, which a memcpy cannot.
    const MemoryState since = function_.intrinsic(write) == Intrinsic::Memmove ? memory_->before(write) : change;
    if (!isFill(write) && !memory_->isUnchanged(since, memory_->before(reader), unscoped(alias().sourceOf(write)))) {
      context_.remarks().declined(lineOf(reader), [&, obstacle = memory_->obstacle()] {
        return accessInWords(function_, reader) + " still reads what " + accessInWords(function_, write) + " copied" +
               (obstacle ? ", since " + accessInWords(function_, obstacle) + " may change the original" : "");
      });
      return {};
    }
    return {write, *location.distanceFrom(written)};
  }

  // An access's scopes speak of that access, and not of one that is made from it elsewhere.
  static Location unscoped(Location location) {
    location.scopes = location.excludedScopes = location.typeTag = {};
    location.isInvariant = false;
    return location;
  }

  AlignedPointer originalOf(Builder& builder, const Origin& origin) const {
    const AlignedPointer source = alignedArgument(function_, origin.write, 1);
    return {builder.offsetPointer(source.pointer, origin.offset),
            alignmentAtOffset(source.alignment, static_cast<uint64_t>(origin.offset))};
  }

  void reportForwarding(ValueId reader, const Origin& origin) const {
    context_.remarks().applied(lineOf(reader), [&] {
      return accessInWords(function_, reader) + " now reads the original of what " +
             accessInWords(function_, origin.write) + " copied";
    });
  }

  void replaceCopy(ValueId copy, Intrinsic intrinsic, AlignedPointer source) {
    Builder builder(function_, copy);
    const ValueId fresh =
        emitBulkAccess(builder, intrinsic, alignedArgument(function_, copy, 0), source, operand(copy, 3));
    memory_->noteReplacement(copy, fresh);
    function_.erase(copy);
  }

  bool forwardCopy(ValueId copy) {
    const Location read = alias().sourceOf(copy);
    const MemoryState change = memory_->lastChange(memory_->before(copy), read);
    if (memory_->isFresh(change, read)) {
      applied(lineOf(copy), "removed a copy of {}, which holds nothing yet", read.object);
      function_.erase(copy);
      return true;
    }
    const Origin origin = findOrigin(change, copy, read);
    if (!origin.write) {
      return false;
    }
    if (isFill(origin.write)) {
      if (!mayIntroduceCall(function_, "memset")) {
        return false;
      }
      context_.remarks().applied(lineOf(copy), [&] {
        return accessInWords(function_, copy) + " is now a memset, since it copies what " +
               accessInWords(function_, origin.write) + " filled";
      });
      replaceCopy(copy, Intrinsic::Memset, {operand(origin.write, 2)});
      return true;
    }
    Location original = alias().locationAt(operand(origin.write, 2), read.size);
    original.address.offset = wrappingAdd(original.address.offset, origin.offset);
    const Location written = unscoped(alias().locationOf(copy));
    if (original.distanceFrom(written) == 0) {
      applied(lineOf(copy), "removed a copy that puts back what {} holds", operand(copy, 1));
      function_.erase(copy);
      return true;
    }
    // A short memmove costs no more than a memcpy, and either may save the first copy.
    const bool mayOverlap = alias().mayAlias(original, written);
    if (typeOf(operand(origin.write, 2)) != typeOf(operand(copy, 2)) ||
        (mayOverlap && (!is(read.object, Opcode::Alloca) || !mayIntroduceCall(function_, "memmove")))) {
      return false;
    }
    reportForwarding(copy, origin);
    Builder builder(function_, copy);
    replaceCopy(copy, mayOverlap ? Intrinsic::Memmove : Intrinsic::Memcpy, originalOf(builder, origin));
    return true;
  }

  bool forwardLoad(ValueId load) {
    const Location read = alias().locationOf(load);
    const Origin origin = findOrigin(memory_->lastChange(memory_->before(load), read), load, read);
    if (!origin.write || isFill(origin.write) ||
        alignmentAtOffset(alignedArgument(function_, origin.write, 1).alignment, static_cast<uint64_t>(origin.offset)) <
            function_[load].alignment()) {
      return false;
    }
    reportForwarding(load, origin);
    Builder builder(function_, load);
    const AlignedPointer original = originalOf(builder, origin);
    const ValueId fresh = builder.load(typeOf(load), original.pointer, original.alignment);
    function_[fresh].name = function_[load].name;
    memory_->noteRead(fresh, memory_->before(load));
    function_.replaceAndErase(load, fresh);
    return true;
  }

  // The callee cannot tell the copy from the original if it gets a copy anyway, or if it only reads.
  bool forwardArgument(ValueId call, uint32_t index) {
    const ValueId slot = function_.callArgument(call, index);
    if (!is(slot, Opcode::Alloca) || !copiedInto_.lookup(slot.index) || !objectSize(function_, slot)) {
      return false;
    }
    const auto stated = [&](Attribute attribute) { return function_.callArgumentAttribute(call, index, attribute); };
    const bool isCopied = stated(Attribute::ByVal) != nullptr;
    const bool isOnlyRead = stated(Attribute::ReadOnly) != nullptr && stated(Attribute::NoAlias) != nullptr &&
                            stated(Attribute::Captures) != nullptr && stated(Attribute::Captures)->number == 0;
    if ((!isCopied && !isOnlyRead) || has(call, kMustTail)) {
      return false;
    }
    const Location read = alias().locationAt(slot, *objectSize(function_, slot));
    const Origin origin = findOrigin(memory_->lastChange(memory_->before(call), read), call, read);
    if (!origin.write || isFill(origin.write) || origin.offset != 0) {
      return false;
    }
    const AlignedPointer original = alignedArgument(function_, origin.write, 1);
    if (typeOf(original.pointer) != typeOf(slot) || original.alignment < function_[slot].alignment() ||
        (!isCopied && alias().mayWrite(call, unscoped(alias().sourceOf(origin.write))))) {
      return false;
    }
    reportForwarding(call, origin);
    function_.setOperand(call, index + 1, original.pointer);
    function_[call].flags &= ~kTail;
    dropAliasScopes(call);
    return true;
  }

  bool sharpenMove(ValueId copy) {
    if (function_.intrinsic(copy) != Intrinsic::Memmove || !mayIntroduceCall(function_, "memcpy") ||
        alias().mayAlias(unscoped(alias().locationOf(copy)), unscoped(alias().sourceOf(copy)))) {
      return false;
    }
    applied(lineOf(copy), "the memmove to {} is now a memcpy, since its two sides cannot overlap", operand(copy, 1));
    replaceCopy(copy, Intrinsic::Memcpy, alignedArgument(function_, copy, 1));
    return true;
  }

  // All that uses a slot or an address within it, but for the copy and the markers. Nothing if there are too many.
  std::optional<SmallVector<ValueId, 16>> findBuilders(ValueId slot, ValueId copy) const {
    SmallVector<ValueId, 16> users{slot};
    for (uint32_t next = 0; next < users.size(); ++next) {
      if (next != 0 && !is(users[next], Opcode::GetElementPtr)) {
        continue;
      }
      for (const ValueId user : function_.users(users[next])) {
        if (users.size() > kLongestBuild / 2 || is(user, Opcode::Phi) || is(user, Opcode::Select)) {
          return std::nullopt;
        }
        if (user != copy && !isMarker(user) && !users.contains(user)) {
          users.push_back(user);
        }
      }
    }
    users.erase(0);
    return users;
  }

  struct Build {
    // The first access of the temporary.
    ValueId first;
    // Between that and the copy, the function may be left, or a branch be taken.
    bool mayUnwind = false;
    bool mayBranch = false;
    // The destination's life begins only after the first access.
    bool beginsLife = false;
  };

  // Goes back from the copy until it has met all the builders, past nothing that touches the destination.
  std::optional<Build> findBuild(ValueId copy, std::span<const ValueId> builders, const Location& destination) {
    Build build;
    size_t unmet = builders.size();
    ValueId instruction = copy;
    for (uint32_t count = 0; unmet != 0; ++count) {
      const BlockId source =
          function_[instruction].previous ? BlockId() : function_.singlePredecessor(blockOf(instruction));
      instruction = source ? terminator(source) : function_[instruction].previous;
      if (!instruction || instruction == copy || instruction == destination.address.base || count == kLongestBuild) {
        return std::nullopt;
      }
      const bool builds = std::find(builders.begin(), builders.end(), instruction) != builders.end();
      unmet -= builds ? 1 : 0;
      if (isPure(opcode(instruction))) {
        continue;
      }
      if (function_.intrinsic(instruction) == Intrinsic::LifetimeStart &&
          operand(instruction, 1) == destination.address.base) {
        build.beginsLife = true;
      } else if (alias().mayRead(instruction, destination) || alias().mayWrite(instruction, destination)) {
        context_.remarks().declined(lineOf(copy), [&] {
          return accessInWords(function_, copy) + " stays, since " + accessInWords(function_, instruction) +
                 " may touch its destination while the source is built";
        });
        return std::nullopt;
      }
      build.first = builds ? instruction : build.first;
      build.mayUnwind |= mayNotReachNext(function_, instruction);
      build.mayBranch |= source && !is(instruction, Opcode::Jump);
    }
    return build.first ? std::optional(build) : std::nullopt;
  }

  // Whether nobody can tell that the destination is written before the copy would have been reached.
  bool mayWriteEarly(const Location& destination, const Build& build) {
    const ValueId object = destination.address.base;
    if (is(object, Opcode::Alloca)) {
      const MemoryState change = memory_->lastChange(memory_->before(build.first), destination);
      const ValueId write = memory_->writeOf(change);
      return (!build.mayBranch && (!build.mayUnwind || alias().isPrivate(object))) ||
             memory_->isFresh(change, destination) || (isMarker(write) && operand(write, 1) == object);
    }
    const AttributeSetId set = module_.attributes.ofParameter(function_.global().attributes, object.index);
    return !build.mayBranch && (!build.mayUnwind || module_.attributeText(set, "dead_on_unwind"));
  }

  // How many bytes may be written at a slot or at the place of the function's result, and their alignment.
  std::pair<uint64_t, uint64_t> roomAt(ValueId object) const {
    if (is(object, Opcode::Alloca)) {
      return {objectSize(function_, object).value_or(0), function_[object].alignment()};
    }
    const AttributeEntry* result =
        is(object, Opcode::Argument) ? parameterAttribute(object, Attribute::StructReturn) : nullptr;
    if (result == nullptr || parameterAttribute(object, Attribute::NoAlias) == nullptr ||
        !layout_.hasFixedSize(result->type)) {
      return {0, 1};
    }
    const AttributeEntry* aligned = parameterAttribute(object, Attribute::Align);
    return {layout_.allocationSize(result->type), aligned != nullptr ? aligned->number : 1};
  }

  void eraseMarkers(ValueId slot) {
    for (const UseId use : function_.uses(slot)) {
      if (const ValueId user = function_[use].user; isMarker(user)) {
        function_.erase(user);
      }
    }
  }

  bool buildInPlace(ValueId copy) {
    const ValueId slot = operand(copy, 2);
    const Location destination = unscoped(alias().locationOf(copy));
    const ValueId object = destination.address.base;
    const auto offset = static_cast<uint64_t>(destination.address.offset);
    const auto [room, alignment] = roomAt(object);
    if (!is(slot, Opcode::Alloca) || objectSize(function_, slot) != destination.size || object == slot ||
        typeOf(object) != typeOf(slot) || !destination.address.indices.empty() || offset >= room ||
        destination.size > room - offset || alignmentAtOffset(alignment, offset) < function_[slot].alignment() ||
        !alias().isPrivate(slot)) {
      return false;
    }
    const std::optional<SmallVector<ValueId, 16>> builders = findBuilders(slot, copy);
    const std::optional<Build> build = builders ? findBuild(copy, *builders, destination) : std::nullopt;
    const Location temporary = alias().locationAt(slot);
    if (!build || !mayWriteEarly(destination, *build) ||
        !memory_->isFresh(memory_->lastChange(memory_->before(build->first), temporary), temporary)) {
      return false;
    }
    context_.remarks().applied(lineOf(copy), [&] {
      return nameInWords(function_, slot) + " is now built in " + nameInWords(function_, object) +
             ", so its copy is not needed";
    });
    function_.erase(copy);
    eraseMarkers(slot);
    if (build->beginsLife) {
      eraseMarkers(object);
    }
    for (const ValueId user : *builders) {
      // Its types and scopes set it apart from the destination's accesses.
      function_[user].attachments =
          isAccess(user) || isBulkAccess(user) ? AttachmentsId() : function_[user].attachments;
      dropAliasScopes(user);
    }
    Builder builder(function_, slot);
    builder.setPosition(is(object, Opcode::Alloca) ? function_.after(object) : function_.atStart(function_.entry()));
    function_.replaceAndErase(slot,
                              builder.offsetPointer(object, destination.address.offset, kInBounds | kNoSignedWrap));
    return true;
  }

  std::optional<MemoryDependences> memory_;
  // By base.
  IntegerMap<bool> copiedInto_;
};

}  // namespace

bool optimizeCopies(Function& function, PassContext& context) {
  return CopyOptimizer(function, context).run();
}

}  // namespace passlens

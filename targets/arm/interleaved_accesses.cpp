// A wide load whose lanes are dealt out in turn to two, three or four vectors is one instruction for each register's
// worth, and so is a store of vectors that are interleaved. They are found before the legalizer splits them up.
#include <algorithm>

#include "core/ir/builder.h"
#include "core/machine/select/patterns.h"
#include "targets/arm/target.h"

namespace passlens::arm {

namespace {

constexpr uint32_t kMostVectors = 4;

// The lane where the mask's lanes `first`, `first + stride` and so on start, if they then go up by `step`.
std::optional<int32_t> findStart(const ShuffleMask& mask, uint32_t first, uint32_t stride, int32_t step) {
  std::optional<int32_t> start;
  for (uint32_t position = first; position < mask.size(); position += stride) {
    const int32_t implied = mask[position] - (static_cast<int32_t>(position / stride) * step);
    if (mask[position] >= 0 && (implied < 0 || start.value_or(implied) != implied)) {
      return std::nullopt;
    }
    start = mask[position] >= 0 ? implied : start;
  }
  return start.value_or(0);
}

ShuffleMask lanesFrom(int32_t first, uint32_t count, int32_t limit) {
  ShuffleMask mask;
  for (int32_t lane = first; mask.size() < count; ++lane) {
    mask.push_back(lane < limit ? lane : -1);
  }
  return mask;
}

class Interleaver {
 public:
  Interleaver(Function& function, const ArmTarget& target, PassContext& context)
      : function_(function), types_(function.types()), target_(target), context_(context) {}

  bool rewriteLoad(ValueId load) {
    std::vector<ValueId> shuffles;
    for (const ValueId user : function_.users(load)) {
      if (function_.opcode(user) != Opcode::ShuffleVector || function_.operand(user, 1) == load ||
          (!shuffles.empty() && function_.type(user) != function_.type(shuffles[0]))) {
        return false;
      }
      shuffles.push_back(user);
    }
    if (shuffles.empty() ||
        !plan(load, function_.type(load),
              types_.lanes(function_.type(load)) / types_.lanes(function_.type(shuffles[0]))) ||
        types_.lanes(function_.type(shuffles[0])) != lanes_ * parts_) {
      return false;
    }
    std::vector<uint32_t> members;
    for (const ValueId shuffle : shuffles) {
      const std::optional<int32_t> start =
          findStart(shuffleMask(function_, shuffle), 0, 1, static_cast<int32_t>(factor_));
      if (!start || static_cast<uint32_t>(*start) >= factor_) {
        return false;
      }
      members.push_back(static_cast<uint32_t>(*start));
    }
    Builder builder(function_, load);
    std::vector<ValueId> groups;
    for (uint32_t part = 0; part < parts_; ++part) {
      groups.push_back(callFor(builder, function_.operand(load, 0), part, {}));
    }
    for (size_t index = 0; index < shuffles.size(); ++index) {
      builder.placeBefore(shuffles[index]);
      std::vector<ValueId> pieces;
      for (const ValueId group : groups) {
        pieces.push_back(builder.extractValue(group, members[index]));
      }
      function_.replaceAndErase(shuffles[index], concatenate(builder, pieces));
    }
    finish(load, groups[0], "a load and its shuffles became ");
    return true;
  }

  bool rewriteStore(ValueId store) {
    const ValueId shuffle = function_.operand(store, 0);
    const ShuffleMask mask = shuffleMask(function_, shuffle);
    for (uint32_t factor = 2; factor <= kMostVectors; ++factor) {
      SmallVector<int32_t> starts;
      for (uint32_t member = 0; member < factor; ++member) {
        starts.push_back(findStart(mask, member, factor, 1).value_or(-1));
      }
      if (starts.contains(-1) || !plan(store, function_.type(shuffle), factor)) {
        continue;
      }
      const auto limit = static_cast<int32_t>(2 * types_.lanes(function_.type(function_.operand(shuffle, 0))));
      Builder builder(function_, store);
      ValueId call;
      for (uint32_t part = 0; part < parts_; ++part) {
        SmallVector<ValueId> members;
        builder.setOrigin(shuffle);
        for (const int32_t start : starts) {
          members.push_back(builder.shuffle(function_.operand(shuffle, 0), function_.operand(shuffle, 1),
                                            lanesFrom(start + static_cast<int32_t>(part * lanes_), lanes_, limit)));
        }
        builder.setOrigin(store);
        call = callFor(builder, function_.operand(store, 1), part, members);
      }
      finish(store, call, "a store and its shuffle became ");
      function_.erase(shuffle);
      return true;
    }
    return false;
  }

 private:
  // Each member is 64 bits, or a power of two of whole registers.
  bool plan(ValueId access, TypeId whole, uint32_t factor) {
    constexpr uint32_t kMostParts = 16;
    const TypeId element = types_.element(whole);
    const uint32_t bits = types_.bits(element);
    const uint32_t count = types_.lanes(whole);
    const ValueId pointer = function_.operand(access, function_.operandCount(access) - 1);
    if (factor < 2 || factor > kMostVectors || count % factor != 0 || count == factor ||
        function_.type(pointer) != kPointer || (target_.description.legalVectorElements & typeBit(element)) == 0 ||
        bits > target_.wordBytes * 8 ||
        (!target_.cpu.has(kUnalignedAccess) && function_[access].alignment() * 8 < bits)) {
      return false;
    }
    const uint32_t memberBits = count / factor * bits;
    factor_ = factor;
    parts_ = std::max(memberBits / 128, 1U);
    lanes_ = count / factor / parts_;
    member_ = types_.vector(element, lanes_);
    return memberBits >= 64 && std::has_single_bit(memberBits) && parts_ <= kMostParts;
  }

  // A store has members. ARMv7's intrinsics take the address first, and an alignment last.
  ValueId callFor(Builder& builder, ValueId pointer, uint32_t part, std::span<const ValueId> members) {
    Module& module = function_.module();
    const ValueId address = builder.offsetPointer(
        pointer, static_cast<int64_t>(uint64_t{part} * factor_ * module.layout.storeSize(member_)));
    const bool isAddressFirst = !target_.is64Bit() || members.empty();
    SmallVector<ValueId> arguments(isAddressFirst ? 1 : 0, address);
    arguments.append(members);
    if (!isAddressFirst || !target_.is64Bit()) {
      arguments.push_back(isAddressFirst ? module.constants.integer(kI32, 1) : address);
    }
    SmallVector<TypeId> parameters;
    for (const ValueId argument : arguments) {
      parameters.push_back(function_.type(argument));
    }
    const std::string type = "." + module.mangleType(member_);
    mnemonic_ = std::string(target_.is64Bit() ? "" : "v") + (members.empty() ? "ld" : "st") + std::to_string(factor_);
    const std::string name = (target_.is64Bit() ? "llvm.aarch64.neon." : "llvm.arm.neon.") + mnemonic_ +
                             (isAddressFirst && !members.empty() ? ".p0" + type : type + ".p0");
    const TypeId result = members.empty() ? types_.structure(SmallVector<TypeId>(factor_, member_)) : kVoid;
    return builder.call(module.declareFunction(name, types_.function(result, parameters)), arguments);
  }

  ValueId concatenate(Builder& builder, std::vector<ValueId> pieces) const {
    for (uint32_t count = lanes_ * 2; pieces.size() > 1; count *= 2) {
      for (size_t index = 0; index < pieces.size() / 2; ++index) {
        pieces[index] = builder.shuffle(pieces[index * 2], pieces[(index * 2) + 1], lanesFrom(0, count, INT32_MAX));
      }
      pieces.resize(pieces.size() / 2);
    }
    return pieces[0];
  }

  void finish(ValueId access, ValueId heir, const char* words) {
    context_.remarks().applied(function_[access].line,
                               [&] { return words + mnemonic_ + ", which interleaves by itself"; });
    function_.noteDerivation(DerivationKind::Merged, function_[access].serial, function_[heir].serial);
    function_.erase(access);
  }

  Function& function_;
  TypeStore& types_;
  const ArmTarget& target_;
  PassContext& context_;
  // Of the access in hand: so many instructions, on so many members each, of this type.
  uint32_t parts_ = 0;
  uint32_t factor_ = 0;
  uint32_t lanes_ = 0;
  TypeId member_;
  std::string mnemonic_;
};

}  // namespace

bool ArmTarget::useOwnIntrinsics(Function& function, PassContext& context) const {
  Interleaver interleaver(function, *this, context);
  bool changed = false;
  const uint32_t limit = cpu.has(kNeon) ? function.valueLimit() : 0;
  for (ValueId value(function.argumentCount()); value.index < limit; ++value.index) {
    const Opcode opcode = function.opcode(value);
    if ((opcode != Opcode::Load && opcode != Opcode::Store) || !function.isInstruction(value) ||
        !function[value].isSimpleAccess()) {
      continue;
    }
    const ValueId accessed = opcode == Opcode::Load ? value : function.operand(value, 0);
    if (!function.types().isVector(function.type(accessed))) {
      continue;
    }
    if (opcode == Opcode::Load) {
      changed |= interleaver.rewriteLoad(value);
    } else if (function.opcode(accessed) == Opcode::ShuffleVector && function.hasOneUse(accessed)) {
      changed |= interleaver.rewriteStore(value);
    }
  }
  return changed;
}

}  // namespace passlens::arm

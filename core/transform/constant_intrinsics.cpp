#include "core/transform/constant_intrinsics.h"

#include <algorithm>

#include "core/analysis/addresses.h"
#include "core/ir/library.h"
#include "core/support/text.h"
#include "core/transform/editor.h"
#include "core/transform/simplify.h"

namespace passlens {
namespace {

// An object of `count * each` bytes. No id for `count` stands for 1.
struct Extent {
  ValueId each;
  ValueId count;
};

std::optional<Extent> extentOf(Function& function, ValueId object) {
  Module& module = function.module();
  const auto sizeOf = [&](TypeId type, ValueId count = {}) {
    return module.layout.hasFixedSize(type)
               ? std::optional(Extent{module.constants.integer(kI64, module.layout.allocationSize(type)), count})
               : std::nullopt;
  };
  if (const GlobalId id = module.asGlobal(object)) {
    const Global& global = module.globals[id];
    const bool isFinal = global.kind == GlobalKind::Variable && global.initializer && !global.isInterposable();
    return isFinal ? sizeOf(global.valueType) : std::nullopt;
  }
  if (function.opcode(object) == Opcode::Alloca) {
    return sizeOf(function[object].sourceType(), function.operand(object, 0));
  }
  if (function.opcode(object) == Opcode::Argument) {
    const AttributeEntry* byValue = module.attributes.find(
        module.attributes.ofParameter(function.global().attributes, object.index), Attribute::ByVal);
    return byValue != nullptr ? sizeOf(byValue->type) : std::nullopt;
  }
  if (function.intrinsic(object) == Intrinsic::ThreadLocalAddress && isConstant(function.callArgument(object, 0))) {
    return extentOf(function, function.callArgument(object, 0));
  }
  if (!isCall(function.opcode(object))) {
    return std::nullopt;
  }
  // It numbers the one or two arguments whose product is the size.
  std::string_view numbers = function.callAttributeText(object, "allocsize").value_or("");
  const auto takeArgument = [&] {
    dropPrefix(numbers, " ");
    const uint32_t index = leadingNumber(takeUntil(numbers, ',')).value_or(~0U);
    const ValueId argument =
        index < function.callArgumentCount(object) ? function.callArgument(object, index) : ValueId();
    return argument && module.types.isInteger(function.type(argument)) ? argument : ValueId();
  };
  const ValueId each = takeArgument();
  return each ? std::optional(Extent{each, takeArgument()}) : std::nullopt;
}

// The bytes from a pointer to the end of its object, where both are constants.
std::optional<uint64_t> bytesLeft(Function& function, ValueId base, int64_t offset) {
  const ConstantStore& constants = function.constants();
  const std::optional<Extent> extent = extentOf(function, base);
  if (!extent || !constants.isSmallInteger(extent->each) ||
      (extent->count && !constants.isSmallInteger(extent->count))) {
    return std::nullopt;
  }
  uint64_t size = 0;
  if (__builtin_mul_overflow(constants.unsignedValue(extent->each),
                             extent->count ? constants.unsignedValue(extent->count) : 1, &size)) {
    return std::nullopt;
  }
  return offset < 0 ? 0 : size - std::min(size, static_cast<uint64_t>(offset));
}

ValueId sizeConstant(Function& function, ValueId call, std::optional<uint64_t> bytes) {
  const TypeId type = function.type(call);
  return bytes && *bytes <= lowMask(function.types().bits(type)) ? function.constants().integer(type, *bytes)
                                                                 : ValueId();
}

class Answerer : Editor {
 public:
  using Editor::Editor;

  bool run() {
    std::vector<ValueId> questions;
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (isQuestion(instruction)) {
          questions.push_back(instruction);
        }
      }
    }
    if (questions.empty()) {
      return false;
    }
    // A question may be about the answer to an earlier one.
    for (const ValueId call : questions) {
      if (isQuestion(call)) {
        replace(call, answer(call));
      }
    }
    // A folded branch leaves phis with fewer entries, which may decide further branches.
    constexpr uint32_t kMostRounds = 16;
    for (uint32_t round = 0; round < kMostRounds && tidyFlow(); ++round) {
      for (const BlockId block : function_.blocks()) {
        for (const ValueId phi : function_.phis(block)) {
          pending_.push_back(phi);
        }
      }
      propagate();
    }
    return true;
  }

 private:
  bool isQuestion(ValueId value) const {
    const Intrinsic intrinsic = function_.intrinsic(value);
    return is(value, Opcode::Call) && (intrinsic == Intrinsic::IsConstant || intrinsic == Intrinsic::ObjectSize);
  }

  bool isSet(ValueId call, uint32_t argument) const {
    return !constants_.isZero(function_.callArgument(call, argument));
  }

  ValueId answer(ValueId call) {
    const ValueId subject = function_.callArgument(call, 0);
    if (function_.intrinsic(call) == Intrinsic::IsConstant) {
      const bool isManifest = isManifestConstant(function_, subject);
      applied(lineOf(call), isManifest ? "{} is a constant" : "{} has not become a constant", subject);
      return constants_.boolean(isManifest);
    }
    const bool wantsLeast = isSet(call, 1);
    if (const ValueId bound = sizeConstant(function_, call, boundOf(subject, wantsLeast))) {
      applied(lineOf(call), "{} has # bytes left in its object", subject, constants_.bits(bound).low64());
      return bound;
    }
    if (const ValueId computed = isSet(call, 3) ? computeSize(call, subject) : ValueId()) {
      applied(lineOf(call), "the bytes left after {} are computed at run time", subject);
      return computed;
    }
    declined(lineOf(call), "the size of the object of {} is unknown", subject);
    const bool isEmpty = constants_.isZero(subject) && !isSet(call, 2);
    return constants_.signedInteger(typeOf(call), wantsLeast || isEmpty ? 0 : -1);
  }

  // Over the objects that selects and phis choose from.
  std::optional<uint64_t> boundOf(ValueId pointer, bool wantsLeast) {
    constexpr uint32_t kMostChoices = 32;
    std::vector<std::pair<ValueId, int64_t>> choices{{pointer, 0}};
    std::optional<uint64_t> bound;
    for (size_t index = 0; index < choices.size(); ++index) {
      const Address address = stripOffsets(function_, choices[index].first);
      const int64_t offset = wrappingAdd(choices[index].second, address.offset);
      if (is(address.base, Opcode::Select) || is(address.base, Opcode::Phi)) {
        for (const ValueId source : function_.operands(address.base)) {
          if (typeOf(source) == typeOf(address.base)) {
            choices.emplace_back(source, offset);
          }
        }
        if (choices.size() > kMostChoices) {
          return std::nullopt;
        }
        continue;
      }
      const std::optional<uint64_t> bytes = bytesLeft(function_, address.base, offset);
      if (!bytes) {
        return std::nullopt;
      }
      bound = wantsLeast ? std::min(bound.value_or(*bytes), *bytes) : std::max(bound.value_or(*bytes), *bytes);
    }
    return bound;
  }

  ValueId computeSize(ValueId call, ValueId pointer) {
    const ValueId base = splitAddress(function_, pointer).base;
    const std::optional<Extent> extent = extentOf(function_, base);
    if (!extent) {
      return {};
    }
    const TypeId type = typeOf(call);
    Builder builder(function_, call);
    ValueId size = builder.resize(extent->each, type, false);
    if (extent->count) {
      size = builder.binary(Opcode::Mul, size, builder.resize(extent->count, type, false));
    }
    if (base == pointer) {
      return size;
    }
    const ValueId start = builder.cast(Opcode::PtrToInt, base, type);
    const ValueId offset = builder.binary(Opcode::Sub, builder.cast(Opcode::PtrToInt, pointer, type), start);
    return builder.intrinsic(Intrinsic::USubSaturate, type, {size, offset});
  }

  void replace(ValueId instruction, ValueId replacement) {
    replaceAndNoteUsers(instruction, replacement);
    propagate();
  }

  void replaceAndNoteUsers(ValueId instruction, ValueId replacement) {
    for (const ValueId user : function_.users(instruction)) {
      pending_.push_back(user);
    }
    function_.replaceAllUses(instruction, replacement);
    eraseIfDead(instruction);
  }

  void propagate() {
    while (!pending_.empty()) {
      const ValueId value = pending_.back();
      pending_.pop_back();
      if (is(value, Opcode::Call) && function_.intrinsic(value) == Intrinsic::None) {
        dropNeedlessCheck(value);
      } else if (const ValueId simpler = function_.isInstruction(value) && function_.hasUses(value)
                                             ? simplifyInstruction(function_, context_, value)
                                             : ValueId()) {
        replaceAndNoteUsers(value, simpler);
      }
    }
  }

  void dropNeedlessCheck(ValueId call) {
    Builder builder(function_, call);
    if (const ValueId result = buildUncheckedCopy(builder, call)) {
      applied(lineOf(call), "the check of {} cannot fail, or knows no size", leftOf(call));
      function_.replaceAndErase(call, result);
    }
  }

  std::vector<ValueId> pending_;
};

}  // namespace

// Constants nest only as deep as the reader allows.
bool isManifestConstant(const Function& function, ValueId value) {
  if (!isConstant(value)) {
    return false;
  }
  const ConstantStore& constants = function.constants();
  const std::span<const ValueId> parts = constants.operands(value);
  return (constants.kind(value) < ConstantKind::Global || constants.kind(value) == ConstantKind::Expression) &&
         std::all_of(parts.begin(), parts.end(), [&](ValueId part) { return isManifestConstant(function, part); });
}

ValueId exactObjectSize(Function& function, ValueId call) {
  const Address address = stripOffsets(function, function.callArgument(call, 0));
  return sizeConstant(function, call, bytesLeft(function, address.base, address.offset));
}

ValueId buildUncheckedCopy(Builder& builder, ValueId call) {
  Function& function = builder.function();
  ConstantStore& constants = function.constants();
  const std::string_view name = libraryCallee(function, call);
  const Intrinsic plain = name == "__memcpy_chk"    ? Intrinsic::Memcpy
                          : name == "__memmove_chk" ? Intrinsic::Memmove
                          : name == "__memset_chk"  ? Intrinsic::Memset
                                                    : Intrinsic::None;
  if (plain == Intrinsic::None || function.callArgumentCount(call) != 4 || function.opcode(call) != Opcode::Call) {
    return {};
  }
  const ValueId destination = function.callArgument(call, 0);
  const ValueId source = function.callArgument(call, 1);
  const ValueId length = function.callArgument(call, 2);
  const ValueId room = function.callArgument(call, 3);
  const bool fits = constants.isAllOnes(room) || (constants.isSmallInteger(room) && constants.isSmallInteger(length) &&
                                                  constants.unsignedValue(length) <= constants.unsignedValue(room));
  if (!fits || function.type(call) != kPointer || function.type(destination) != kPointer ||
      !function.types().isInteger(function.type(length)) ||
      function.type(source) != (plain == Intrinsic::Memset ? kI32 : kPointer)) {
    return {};
  }
  const ValueId from = plain == Intrinsic::Memset ? builder.cast(Opcode::Trunc, source, kI8) : source;
  builder.intrinsic(plain, kVoid, {destination, from, length, constants.boolean(false)});
  return destination;
}

bool answerConstantIntrinsics(Function& function, PassContext& context) {
  return Answerer(function, context).run();
}

}  // namespace passlens

#include "core/verify/annotation_checks.h"

#include <algorithm>

#include "core/ir/typing.h"
#include "core/text/lexer.h"
#include "core/text/print/printer.h"

namespace passlens {
namespace {

using enum Attribute;

std::string nameOf(const Module& module, const AttributeEntry& entry) {
  return "'" + std::string(entry.name ? module.strings[entry.name] : attributeName(entry.kind)) + "'";
}

bool suitsType(const Module& module, const AttributeEntry& entry, TypeId type) {
  const TypeStore& types = module.types;
  switch (entry.kind) {
    case SignExtend:
    case ZeroExtend:
      return types.isInteger(type);
    case Range:
      return types.scalar(type) == entry.type;
    case NoFpClass:
      return flagsAllowedOn(types, Opcode::Call, type) != 0;
    case NoUndef:
      return type != kVoid;
    case Align:
      return types.isPointer(types.scalar(type));
    case InRegister:
    case Returned:
    case ImmediateArgument:
    case AlignStack:
    case NoFree:
    case SwiftSelf:
    case SwiftAsync:
    case Quoted:
      return true;
    case Other:
      return module.strings[entry.name] == "allocalign" || module.strings[entry.name] == "noext"
                 ? types.isInteger(type)
                 : types.isPointer(type);
    default:
      return types.isPointer(type);
  }
}

void checkExclusive(const Module& module, AttributeSetId set, std::initializer_list<Attribute> rivals, uint32_t line) {
  Attribute found = Other;
  for (const Attribute rival : rivals) {
    if (!module.attributes.has(set, rival)) {
      continue;
    }
    if (found != Other) {
      failInvalid("the attributes '" + std::string(attributeName(found)) + "' and '" +
                      std::string(attributeName(rival)) + "' cannot go together",
                  line);
    }
    found = rival;
  }
}

void checkValueAttributes(const Module& module, AttributeSetId set, TypeId type, uint32_t line) {
  const std::span<const AttributeEntry> entries = module.attributes.entries(set);
  for (const AttributeEntry& entry : entries) {
    if (!suitsType(module, entry, type)) {
      failInvalid("the attribute " + nameOf(module, entry) + " does not apply to the type " + printType(module, type),
                  line);
    }
    if (entry.type && entry.kind != ElementType && !isSized(module, entry.type)) {
      failInvalid("the attribute " + nameOf(module, entry) + " needs a type that has a size", line);
    }
  }
  if (entries.size() > 1) {
    checkExclusive(module, set, {SignExtend, ZeroExtend}, line);
    checkExclusive(module, set, {ReadNone, ReadOnly, WriteOnly}, line);
    checkExclusive(module, set, {ByVal, ByRef, InAlloca, Preallocated, Nest, StructReturn}, line);
    checkExclusive(module, set, {ByVal, ByRef, InAlloca, Preallocated, Nest, InRegister}, line);
    checkExclusive(module, set, {StructReturn, Returned}, line);
    checkExclusive(module, set, {InAlloca, ReadOnly}, line);
  }
}

bool isValidSetting(std::string_view name, std::string_view value) {
  switch (wordHash(name)) {
    case "no-jump-tables"_word:
    case "no-infs-fp-math"_word:
    case "no-nans-fp-math"_word:
    case "no-signed-zeros-fp-math"_word:
    case "no-inline-line-tables"_word:
    case "less-precise-fpmad"_word:
    case "profile-sample-accurate"_word:
    case "use-sample-profile"_word:
      return value.empty() || value == "true" || value == "false";
    case "frame-pointer"_word:
      return value == "all" || value == "none" || value == "reserved" || value.starts_with("non-leaf");
    case "patchable-function-entry"_word:
    case "patchable-function-prefix"_word:
    case "warn-stack-size"_word:
      return !value.starts_with('-') &&
             WideInteger::fromDecimal(64, value).value_or(WideInteger::allOnes(64)).fitsUnsigned(32);
    default:
      return true;
  }
}

// The argument of `allocsize` is one or two numbers of parameters.
bool namesIntegerParameters(const TypeStore& types, std::string_view list, std::span<const TypeId> parameters) {
  for (const std::string_view number : {list.substr(0, list.find(',')), list.substr(list.rfind(' ') + 1)}) {
    const uint64_t index = WideInteger::fromDecimal(64, number).value_or(WideInteger()).low64();
    if (index >= parameters.size() || !types.isInteger(parameters[static_cast<size_t>(index)])) {
      return false;
    }
  }
  return true;
}

void checkFunctionAttributes(const Module& module, AttributeSetId set, std::span<const TypeId> parameters,
                             uint32_t line) {
  checkExclusive(module, set, {NoInline, AlwaysInline}, line);
  checkExclusive(module, set, {OptimizeNone, OptimizeSize}, line);
  checkExclusive(module, set, {OptimizeNone, MinSize}, line);
  for (const AttributeEntry& entry : module.attributes.entries(set)) {
    const std::string_view name = module.strings[entry.name];
    const std::string_view argument = module.strings[entry.argument];
    if ((entry.kind == Quoted && !isValidSetting(name, argument)) ||
        (entry.kind == Other && name == "allocsize" && !namesIntegerParameters(module.types, argument, parameters))) {
      failInvalid("the attribute " + nameOf(module, entry) + " cannot have the value '" + std::string(argument) + "'",
                  line);
    }
  }
}

// The integer that a node stands for, or no id.
ValueId integerOf(const Module& module, MetadataId node) {
  const bool holds = node && module.constants.is(module.metadata[node].constant, ConstantKind::Integer);
  return holds ? module.metadata[node].constant : ValueId();
}

bool isTuple(const Module& module, MetadataId node) {
  return node && module.metadata[node].kind == MetadataKind::Tuple;
}

bool isRangeList(const Module& module, std::span<const MetadataId> bounds, TypeId type) {
  if (bounds.empty() || bounds.size() % 2 != 0) {
    return false;
  }
  SmallVector<ValueId> values;
  for (const MetadataId bound : bounds) {
    values.push_back(integerOf(module, bound));
    if (!values.back() || module.constants.type(values.back()) != type) {
      return false;
    }
  }
  const auto bits = [&](uint32_t index) { return module.constants.bits(values[index % values.size()]); };
  // A point that is in a range, or just past its end.
  const auto touches = [&](uint32_t range, uint32_t point) {
    return (bits(point) - bits(range)).ule(bits(range + 1) - bits(range));
  };
  for (uint32_t low = 0; low < values.size(); low += 2) {
    if (values[low] == values[low + 1] || (low != 0 && !bits(low - 2).slt(bits(low))) ||
        (values.size() > 2 && (touches(low, low + 2) || touches(low + 2, low)))) {
      return false;
    }
  }
  return true;
}

bool suitsInstruction(const Function& function, ValueId instruction, uint64_t kind, const MetadataNode& node) {
  const Module& module = function.module();
  const Instruction& header = function[instruction];
  const std::span<const MetadataId> operands = node.operands;
  const bool givesPointer = module.types.isPointer(header.type);
  const ValueId only = operands.size() == 1 ? integerOf(module, operands[0]) : ValueId();
  const bool hasByteCount = only && module.constants.type(only) == kI64;
  const auto isScope = [&](MetadataId scope) {
    if (!isTuple(module, scope)) {
      return false;
    }
    const std::vector<MetadataId>& parts = module.metadata[scope].operands;
    return (parts.size() == 2 || parts.size() == 3) && isTuple(module, parts[1]);
  };
  const auto isGroup = [&](MetadataId group) {
    return isTuple(module, group) && module.metadata[group].distinct && module.metadata[group].operands.empty();
  };
  switch (kind) {
    case "range"_word:
      return (header.opcode == Opcode::Load || isCall(header.opcode)) &&
             isRangeList(module, operands, module.types.scalar(header.type));
    case "nonnull"_word:
      return header.opcode == Opcode::Load && givesPointer && operands.empty();
    case "align"_word:
      return header.opcode == Opcode::Load && givesPointer && hasByteCount &&
             module.constants.bits(only).isPowerOfTwo() && module.constants.unsignedValue(only) <= uint64_t{1} << 32;
    case "dereferenceable"_word:
    case "dereferenceable_or_null"_word:
      return (header.opcode == Opcode::Load || header.opcode == Opcode::IntToPtr) && givesPointer && hasByteCount;
    case "fpmath"_word:
      return flagsAllowedOn(module.types, Opcode::Call, header.type) != 0 && operands.size() == 1;
    case "alias.scope"_word:
    case "noalias"_word:
      return std::all_of(operands.begin(), operands.end(), isScope);
    case "llvm.access.group"_word:
      return std::all_of(operands.begin(), operands.end(), isGroup);
    case "tbaa"_word:
      return isCall(header.opcode) || isMemoryOperation(header.opcode) || header.opcode == Opcode::VaArg;
    case "prof"_word: {
      const bool hasName =
          !operands.empty() && operands[0] && module.metadata[operands[0]].kind == MetadataKind::String;
      if (!hasName || module.strings[module.metadata[operands[0]].text] != "branch_weights" || isCall(header.opcode)) {
        return hasName;
      }
      const auto weights = std::count_if(operands.begin(), operands.end(),
                                         [&](MetadataId weight) { return !!integerOf(module, weight); });
      return static_cast<uint32_t>(weights) ==
             (header.opcode == Opcode::Select ? 2 : function.successorCount(instruction));
    }
    default:
      return true;
  }
}

bool isValidModuleFlag(const Module& module, std::span<const MetadataId> parts) {
  constexpr uint64_t kAppend = 5;
  constexpr uint64_t kMaximum = 7;
  constexpr uint64_t kLastBehaviour = 8;
  if (parts.size() != 3 || !integerOf(module, parts[0]) || !parts[1] ||
      module.metadata[parts[1]].kind != MetadataKind::String) {
    return false;
  }
  const uint64_t behaviour = module.constants.bits(integerOf(module, parts[0])).limitedTo(kLastBehaviour + 1);
  const std::string_view name = module.strings[module.metadata[parts[1]].text];
  if (behaviour == 0 || behaviour > kLastBehaviour) {
    return false;
  }
  if (behaviour >= kMaximum || name == "wchar_size" || name == "SemanticInterposition") {
    return static_cast<bool>(integerOf(module, parts[2]));
  }
  return behaviour < kAppend || isTuple(module, parts[2]);
}

}  // namespace

void checkAttributes(const Module& module, AttributeListId attributes, TypeId result,
                     std::span<const TypeId> parameters, uint32_t line) {
  if (!attributes) {
    return;
  }
  const AttributeStore& store = module.attributes;
  checkFunctionAttributes(module, store.ofFunction(attributes), parameters, line);
  checkValueAttributes(module, store.ofResult(attributes), result, line);
  SmallVector<Attribute> taken;
  for (uint32_t index = 0; index < parameters.size(); ++index) {
    const AttributeSetId set = store.ofParameter(attributes, index);
    checkValueAttributes(module, set, parameters[index], line);
    for (const Attribute single : {Nest, Returned, StructReturn, SwiftSelf, SwiftAsync, SwiftError}) {
      if (store.has(set, single) && taken.contains(single)) {
        failInvalid("only one parameter can be '" + std::string(attributeName(single)) + "'", line);
      }
      if (store.has(set, single)) {
        taken.push_back(single);
      }
    }
    if ((store.has(set, StructReturn) && index > 1) || (store.has(set, InAlloca) && index + 1 != parameters.size())) {
      failInvalid("'sret' goes on the first or second parameter, and 'inalloca' on the last", line);
    }
    if (store.has(set, Returned) && parameters[index] != result && !module.types.isVector(result)) {
      failInvalid("a 'returned' parameter must have the result's type", line);
    }
  }
}

void checkAttachments(const Function& function, ValueId instruction) {
  const Module& module = function.module();
  for (const Attachment& attachment : module.metadata.attachments(function[instruction].attachments)) {
    const std::string_view kind = module.strings[attachment.kind];
    if (!suitsInstruction(function, instruction, wordHash(kind), module.metadata[attachment.node])) {
      failInvalid("the '!" + std::string(kind) + "' metadata is malformed, or does not suit this '" +
                      std::string(opcodeName(function.opcode(instruction))) + "'",
                  function[instruction].line);
    }
  }
}

void checkModuleFlags(const Module& module) {
  for (const NamedMetadata& named : module.metadata.named) {
    if (module.strings[named.name] != "llvm.module.flags") {
      continue;
    }
    for (const MetadataId flag : named.operands) {
      if (!isValidModuleFlag(module, module.metadata[flag].operands)) {
        failInvalid("a module flag needs a behaviour from 1 to 8, a name, and a value that suits them",
                    module.metadata[flag].line);
      }
    }
  }
}

}  // namespace passlens

// The words of IR that declare a function: its linkage, its types as the ABI has them, and its attributes.
#include <algorithm>

#include "core/c/lower/module_lowering.h"
#include "core/c/tree/builtins.h"
#include "core/support/text.h"

namespace passlens::c {
namespace {

// From what `__attribute__((target(...)))` takes.
std::string describeProcessor(std::string_view options) {
  std::string attributes;
  std::string features;
  while (!options.empty()) {
    std::string_view option = takeUntil(options, ',');
    if (dropPrefix(option, "arch=") || dropPrefix(option, "cpu=")) {
      appendFilled(attributes, " \"target-cpu\"=\"{}\"", {escapeBytes(option)});
    } else if (!option.starts_with("tune=")) {
      const bool isOff = dropPrefix(option, "no-");
      dropPrefix(option, "+");
      appendFilled(features, "{}{}{}", {features.empty() ? "" : ",", isOff ? "-" : "+", escapeBytes(option)});
    }
  }
  return features.empty() ? attributes : filled("{} \"target-features\"=\"{}\"", {attributes, features});
}

}  // namespace

std::string ModuleLowering::linkageOf(const Symbol& symbol) const {
  const bool isReference = symbol.has(Attribute::WeakReference);
  const bool isDefined = symbol.isDefined && !isReference;
  if (isDefined && symbol.linkage != Linkage::External) {
    return "internal ";
  }
  const bool isWeak = symbol.has(Attribute::Weak) || isReference;
  const bool isOnlyInline = symbol.isInline && !symbol.isExportedInline && !symbol.has(Attribute::Global);
  std::string words;
  if (!isDefined) {
    words = isWeak ? "extern_weak " : symbol.isFunction() ? "" : "external ";
  } else if (isOnlyInline) {
    // C leaves open whether a call uses an inline definition, so keeping it makes a program link at every level.
    words = symbol.has(Attribute::GnuInline) ? "available_externally " : "linkonce_odr ";
  } else {
    const bool isCommon = symbol.has(Attribute::Common) && symbol.initializer == nullptr && !symbol.isFunction();
    words = isWeak ? "weak dso_local " : isCommon ? "common dso_local " : "dso_local ";
  }
  const std::string_view visibility = symbol.attributes.visibility;
  return words + (visibility == "protected"                            ? "protected "
                  : visibility == "hidden" || visibility == "internal" ? "hidden "
                                                                       : "");
}

std::string_view ModuleLowering::resultType(const Signature& signature, const Type* result) {
  const Passing& passing = signature.result;
  if (passing.kind == Passing::Kind::Direct) {
    return passing.attribute.empty() ? ir.ofValue(result)
                                     : ir.arena.fill("{} {}", {passing.attribute.substr(1), ir.ofValue(result)});
  }
  if (passing.kind != Passing::Kind::Coerced) {
    return "void";
  }
  const std::span<const Passing::Piece> pieces = passing.pieces();
  return pieces.size() == 1 ? pieces[0].type : ir.arena.fill("{ {}, {} }", {pieces[0].type, pieces[1].type});
}

std::string_view ModuleLowering::resultParameterType(const Type* result) {
  return ir.arena.fill("ptr noalias sret({}) align {}", {ir.inMemory(result), result->alignment()});
}

std::string_view ModuleLowering::parameterType(const Passing& passing, const Type* type, uint32_t piece) {
  switch (passing.kind) {
    case Passing::Kind::Direct:
      return ir.arena.fill("{} noundef{}", {ir.ofValue(type), passing.attribute});
    case Passing::Kind::Coerced:
      return ir.arena.fill("{}{}", {passing.storage[piece].type, passing.attribute});
    case Passing::Kind::OnStack:
      return ir.arena.fill("ptr noundef byval({}) align {}", {ir.inMemory(type), passing.alignment});
    default:
      return "ptr noundef";
  }
}

std::string ModuleLowering::parameterList(const Signature& signature, const Type* function, bool hasAttributes) {
  std::string list;
  const auto add = [&](std::string_view type) { appendFilled(list, "{}{}", {list.empty() ? "" : ", ", type}); };
  if (signature.result.isIndirect()) {
    add(hasAttributes ? resultParameterType(function->base) : "ptr");
  }
  for (uint32_t index = 0; index < function->parameters.size(); ++index) {
    const Passing& passing = signature.arguments[index];
    const Type* type = function->parameters[index];
    for (uint32_t piece = 0; piece < passing.pieceCount; ++piece) {
      add(hasAttributes ? parameterType(passing, type, piece) : passing.storage[piece].type);
    }
    if (passing.kind == Passing::Kind::Direct || passing.isIndirect()) {
      add(hasAttributes ? parameterType(passing, type, 0) : passing.isIndirect() ? "ptr" : ir.ofValue(type));
    }
  }
  if (function->isVariadic || !function->hasPrototype) {
    add("...");
  }
  return list;
}

std::string ModuleLowering::functionAttributes(const Symbol& function, const Signature& signature) {
  constexpr std::pair<Attribute, const char*> kSpellings[] = {
      {Attribute::Cold, " cold"},         {Attribute::Hot, " hot"},
      {Attribute::NoInline, " noinline"}, {Attribute::OptimizeNone, " noinline optnone"},
      {Attribute::NoReturn, " noreturn"}, {Attribute::StackProtect, " sspreq"}};
  std::string words = abi.isGpu && !function.has(Attribute::Const) ? " convergent" : "";
  for (const auto& [attribute, spelling] : kSpellings) {
    words += function.has(attribute) ? spelling : "";
  }
  if (!function.has(Attribute::NoInline) && !function.has(Attribute::OptimizeNone) && function.body != nullptr) {
    words += function.has(Attribute::AlwaysInline) ? " alwaysinline" : function.isInline ? " inlinehint" : "";
  }
  if (function.has(Attribute::ReturnsTwice) ||
      isListed("setjmp,_setjmp,sigsetjmp,__sigsetjmp,vfork,getcontext", function.name)) {
    words += " returns_twice";
  }
  const bool usesMemory =
      signature.result.isIndirect() || std::ranges::any_of(signature.arguments, &Passing::isIndirect);
  if ((function.has(Attribute::Const) || function.has(Attribute::Pure)) && !usesMemory &&
      !function.has(Attribute::NoReturn) && !function.type->base->isVoid()) {
    words += function.has(Attribute::Const) ? " nounwind willreturn memory(none)" : " nounwind willreturn memory(read)";
  }
  const auto isWideVector = [](const Type* type) { return type->isVector() && type->size() > 16; };
  if (function.has(Attribute::Target) && usesMemory && function.linkage == Linkage::External &&
      (isWideVector(function.type->base) || std::ranges::any_of(function.type->parameters, isWideVector))) {
    program.refuse(
        at(function.token),
        "the attribute 'target' cannot change how '{}' passes its vectors; choose the CPU for the whole file",
        {function.name});
  }
  if (function.body == nullptr) {
    return words;
  }
  const Attributes& asked = function.attributes;
  words += (abi.isGpu ? " nounwind" : " nounwind uwtable") + describeProcessor(asked.variant);
  words += asked.mostThreads != 0 ? filled(" \"nvvm.maxntid\"=\"{}\"", {asked.mostThreads}) : "";
  words += asked.leastBlocks != 0 ? filled(" \"nvvm.minctasm\"=\"{}\"", {asked.leastBlocks}) : "";
  words += asked.section.empty() ? "" : filled(" section \"{}\"", {escapeBytes(asked.section)});
  return asked.alignment != 0 ? filled("{} align {}", {words, asked.alignment}) : words;
}

}  // namespace passlens::c

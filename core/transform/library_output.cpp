// Folds of the functions of <stdio.h>. Those that write to a stream have different results, so theirs must be unused.
#include "core/analysis/addresses.h"
#include "core/description/machine_description.h"
#include "core/transform/library_folder.h"

namespace passlens {

// The one argument after the format, if that is this format and the argument has this type.
ValueId LibraryFolder::soleConversion(uint32_t formatIndex, std::string_view format, TypeId type) const {
  const bool matches = function_.callArgumentCount(call_) == formatIndex + 2 &&
                       typeOf(argument(formatIndex + 1)) == type && stringAt(argument(formatIndex)) == format;
  return matches ? argument(formatIndex + 1) : ValueId();
}

// The constant string that is written as it stands, if there is one.
ValueId LibraryFolder::literalOutput(uint32_t formatIndex) const {
  const Text format = stringAt(argument(formatIndex));
  if (format && format->find('%') == std::string_view::npos) {
    return argument(formatIndex);
  }
  const ValueId inserted = soleConversion(formatIndex, "%s", kPointer);
  return inserted && stringAt(inserted) ? inserted : ValueId();
}

// The new string is named after the old one, so that the name does not depend on what other functions have made.
ValueId LibraryFolder::printLine(std::string_view line, ValueId source) {
  if (!context_.machine->library.hasCLibrary || layout_.globalAddressSpace() != 0 ||
      !declareLibraryFunction(function_, "puts")) {
    return {};
  }
  const Address address = stripOffsets(function_, source);
  const GlobalId old = module_.asGlobal(address.base);
  const Global& original = module_.globals[old];
  std::string name = original.name ? std::string(module_.name(old)) : "str." + std::to_string(old.index);
  name += address.offset != 0 ? ".line" + std::to_string(address.offset) : ".line";
  const ValueId bytes = constants_.bytes(std::string(line) + '\0');
  GlobalId shortened = module_.findGlobal(name);
  if (!shortened) {
    shortened = module_.addGlobal({.linkage = Linkage::Private,
                                   .unnamedAddress = UnnamedAddress::Global,
                                   .isConstant = true,
                                   .name = module_.strings.intern(name),
                                   .valueType = typeOf(bytes),
                                   .initializer = bytes,
                                   .alignment = 1,
                                   .line = original.line});
  }
  const ValueId pointer = module_.globals[shortened].address;
  return typeOf(pointer) == kPointer && stringAt(pointer) == line ? callOf("puts", {pointer}) : ValueId();
}

ValueId LibraryFolder::foldPrint() {
  const ValueId literal = literalOutput(0);
  const Text text = literal ? stringAt(literal) : stringAt(argument(0)) == "%%" ? Text("%") : std::nullopt;
  if (text == "") {
    return vanished(Rewrite::PrintNothing);
  }
  if (function_.hasUses(call_)) {
    return {};
  }
  if (text && text->size() == 1) {
    return becameCall(Rewrite::PrintfToPutchar, callOf("putchar", {numberOfLetter(text->front())}));
  }
  if (text && text->ends_with('\n')) {
    return becameCall(Rewrite::PrintfToPuts, printLine(text->substr(0, text->size() - 1), literal));
  }
  if (const ValueId line = soleConversion(0, "%s\n", kPointer)) {
    return becameCall(Rewrite::PrintfToPuts, callOf("puts", {line}));
  }
  const ValueId letter = soleConversion(0, "%c", kI32);
  return letter ? becameCall(Rewrite::PrintfToPutchar, callOf("putchar", {letter})) : ValueId();
}

ValueId LibraryFolder::foldStreamText(ValueId source, ValueId stream) {
  const Text text = stringAt(source);
  if (text && text->size() == 1) {
    return becameCall(Rewrite::PrintToFputc, callOf("fputc", {numberOfLetter(text->front()), stream}));
  }
  // `fwrite` takes two more arguments.
  if (!text || function_.hasAttribute(Attribute::OptimizeSize) || function_.hasAttribute(Attribute::MinSize)) {
    return {};
  }
  return becameCall(Rewrite::PrintToFwrite,
                    callOf("fwrite", {source, sizeConstant(1), sizeConstant(text->size()), stream}));
}

ValueId LibraryFolder::foldStreamPrint() {
  if (function_.hasUses(call_)) {
    return {};
  }
  if (const ValueId literal = literalOutput(1)) {
    return foldStreamText(literal, argument(0));
  }
  if (const ValueId text = soleConversion(1, "%s", kPointer)) {
    return becameCall(Rewrite::FprintfToFputs, callOf("fputs", {text, argument(0)}));
  }
  const ValueId letter = soleConversion(1, "%c", kI32);
  return letter ? becameCall(Rewrite::PrintToFputc, callOf("fputc", {letter, argument(0)})) : ValueId();
}

ValueId LibraryFolder::foldStreamWrite() {
  return constants_.isZero(argument(1)) || constants_.isZero(argument(2)) ? vanished(Rewrite::PrintNothing) : ValueId();
}

ValueId LibraryFolder::foldPrintToMemory(uint32_t formatIndex, uint64_t room) {
  const ValueId destination = argument(0);
  if (const ValueId literal = literalOutput(formatIndex)) {
    const uint64_t length = stringAt(literal)->size();
    if (room == 0) {
      return became(Rewrite::SnprintfOnlyMeasures, numberLike(call_, length));
    }
    const ValueId bulk = length < room ? copy(destination, literal, sizeConstant(length + 1)) : ValueId();
    return bulk ? became(Rewrite::SprintfToMemcpy, numberLike(call_, length), bulk) : ValueId();
  }
  if (const ValueId letter = room >= 2 ? soleConversion(formatIndex, "%c", kI32) : ValueId()) {
    const ValueId store = builder_.store(builder_.cast(Opcode::Trunc, letter, kI8), destination, 1);
    builder_.store(constants_.zero(kI8), builder_.offsetPointer(destination, 1), 1);
    return became(Rewrite::SprintfToStores, numberLike(call_, 1), store);
  }
  const ValueId text = formatIndex == 1 && !function_.hasUses(call_) ? soleConversion(1, "%s", kPointer) : ValueId();
  return text ? becameCall(Rewrite::SprintfToStrcpy, callOf("strcpy", {destination, text})) : ValueId();
}

}  // namespace passlens

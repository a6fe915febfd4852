// The class behind `foldLibraryCall`, whose folds lie in a file for each part of the library.
#pragma once

#include "core/ir/library_table.h"
#include "core/transform/rule_editor.h"

namespace passlens {

class LibraryFolder : RuleEditor {
 public:
  LibraryFolder(Builder& builder, PassContext& context, ValueId call)
      : RuleEditor(builder.function(), context), builder_(builder), call_(call), firstNew_(function_.valueLimit()) {}

  // No id if the call stays.
  ValueId fold(const LibraryEntry& entry);
  ValueId foldPower();

 private:
  using Text = std::optional<std::string_view>;

  // library_strings.cpp
  ValueId foldBulk(LibraryFunction which);
  ValueId foldLength();
  ValueId foldBoundedLength();
  ValueId foldComparison(bool isString, ValueId limit);
  ValueId foldLetterSearch(LibraryFunction which);
  ValueId foldTextSearch(LibraryFunction which);
  ValueId foldStringCopy(LibraryFunction which);
  ValueId foldPaddedCopy();

  // library_output.cpp
  ValueId foldPrint();
  ValueId printLine(std::string_view line, ValueId source);
  ValueId foldStreamPrint();
  ValueId foldStreamText(ValueId source, ValueId stream);
  ValueId foldStreamWrite();
  ValueId foldPrintToMemory(uint32_t formatIndex, uint64_t room);
  ValueId literalOutput(uint32_t formatIndex) const;
  ValueId soleConversion(uint32_t formatIndex, std::string_view format, TypeId type) const;

  // library_numbers.cpp
  ValueId foldInteger(LibraryFunction which);
  bool isNeverBelowZero(ValueId value) const;
  ValueId foldWidenedRoot(bool isSafe);
  ValueId foldMath(const LibraryEntry& entry);
  ValueId foldConstantPower(ValueId base, double exponent);
  std::optional<double> floatOf(ValueId value) const;
  ValueId floatLike(double value) const;

  // library_calls.cpp
  ValueId argument(uint32_t index) const { return function_.callArgument(call_, index); }
  // The constant bytes that a pointer is known to point to, as far as they are known; and those before the first zero.
  std::string_view bytesAt(ValueId pointer) const;
  Text stringAt(ValueId pointer) const;
  bool isOnlyTestedForZero() const;
  ValueId sizeConstant(uint64_t bytes) const { return constants_.integer(module_.pointerSizedInteger(), bytes); }
  ValueId numberOfLetter(char letter) const { return constants_.integer(kI32, static_cast<uint8_t>(letter)); }
  // These two give no id, and build nothing, where the function may not be called.
  ValueId callOf(std::string_view name, std::initializer_list<ValueId> arguments);
  ValueId copy(ValueId destination, ValueId source, ValueId length);
  // Makes the remark, and gives the result. `shown` is what does the work, where that is not the result. If the rule
  // is turned off, it takes back what was built, and gives no id.
  ValueId became(Rewrite rule, ValueId result, ValueId shown = {}) const;
  // For a call whose result is unused: the same, if there is a replacement.
  ValueId becameCall(Rewrite rule, ValueId replacement) const;
  ValueId vanished(Rewrite rule) const;
  std::string spell(ValueId value, uint32_t depth) const;

  Builder& builder_;
  ValueId call_;
  uint32_t firstNew_;
};

}  // namespace passlens

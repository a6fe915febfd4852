// Writes the parts of the text that need no function: names, types, constants, attributes and references to metadata.
#pragma once

#include <memory>
#include <string>

#include "core/ir/function.h"
#include "core/support/bit_set.h"
#include "core/text/vocabulary.h"

namespace passlens {

// What makes each local's name unique within its function.
class LocalNames {
 public:
  explicit LocalNames(const Function& function);

  // For a local or a block: its number if it has no name; otherwise its suffix, or 0 for none.
  uint32_t numberOf(ValueId value) const { return isLocal(value) ? values_[value] : blocks_[asBlock(value)]; }
  BlockId addressedBlock(uint32_t serial) const { return addressedBlocks_.lookup(serial); }

 private:
  IdVector<ValueId, uint32_t> values_;
  IdVector<BlockId, uint32_t> blocks_;
  IntegerMap<BlockId> addressedBlocks_;
};

class TextWriter {
 public:
  // Text that stands alone is not part of a printed module.
  explicit TextWriter(const Module& module, bool standsAlone = false)
      : module_(module), types_(module.types), words_(vocabulary()), standsAlone_(standsAlone) {}

  std::string take() { return std::exchange(out_, {}); }
  void writeType(TypeId type);
  void writeGlobalName(GlobalId global);
  void writeLocalName(const Function& function, ValueId value, std::string_view sigil = "%");

 protected:
  void write(std::string_view text) { out_ += text; }
  void writeNumber(uint64_t number);
  // A space before the word, or after it; nothing for an empty word.
  void writeBefore(std::string_view word);
  void writeAfter(std::string_view word);
  // Writes a comma unless `first`, which it clears.
  void separate(bool& first) { write(std::exchange(first, false) ? "" : ", "); }
  void writeString(std::string_view text);
  void writeString(StringId text) { writeString(module_.strings[text]); }
  void writeName(std::string_view sigil, std::string_view name);
  void writeMetadataName(StringId name);
  void writeTypeList(std::span<const TypeId> types, bool variadic);
  void writeFields(const Type& type);
  void writeAddressSpace(std::string_view before, uint32_t space);
  void writeConstant(ValueId constant);
  void writeTypedConstant(ValueId constant);
  // Each with a space before it.
  void writeFlags(Opcode opcode, uint32_t flags, TypeId result);
  void writeAttributes(AttributeSetId set, bool inGroup = false);
  void writeAttributeGroup(AttributeSetId set);
  void writeConvention(uint32_t convention);
  void writeMetadata(MetadataId node);
  void writeNodeContents(MetadataId node);
  void writeAttachments(AttachmentsId attachments, std::string_view separator);
  // Variables, aliases, ifuncs and then functions.
  const std::vector<GlobalId>& globalsInOrder();

  const Module& module_;
  const TypeStore& types_;
  const Vocabulary& words_;
  // What the text so far refers to by number.
  std::vector<MetadataId> usedNodes_;
  std::vector<AttributeSetId> usedGroups_;

 private:
  const LocalNames& namesOf(const Function& function);
  void writeEscape(char character);
  void writeFloat(TypeId type, const WideInteger& bits);
  void writeAggregate(ValueId constant);
  void writeOperandList(std::span<const ValueId> operands);
  void writeExpression(ValueId constant);
  void writeBlockAddress(ValueId constant);
  void writeMemoryEffects(uint64_t effects);

  std::string out_;
  BitSet nodeIsUsed_;
  bool standsAlone_;
  BitSet groupIsUsed_;
  std::vector<GlobalId> globalOrder_;
  IdVector<GlobalId, uint32_t> globalNumbers_;
  IdVector<TypeId, uint32_t> typeNumbers_;
  IdVector<GlobalId, std::unique_ptr<LocalNames>> localNames_;
};

}  // namespace passlens

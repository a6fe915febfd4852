// The names inside one function. A use that comes before its definition is an operand of a fourth kind, beside locals,
// blocks and constants, until the body ends; so values and blocks get their ids in the order of the text.
#pragma once

#include "core/ir/function.h"
#include "core/text/read/metadata_reader.h"

namespace passlens {

class LocalReader : public MetadataReader {
 protected:
  using MetadataReader::MetadataReader;

  struct LocalName {
    // No id for a numbered local, or one that takes the next number.
    StringId text;
    uint32_t number = 0;
    // Absent when no name was written.
    SourcePlace place;
  };

  bool atLocal() const { return at(TokenKind::LocalName) || at(TokenKind::LocalNumber); }
  // From a local's or a label's token.
  LocalName takeLocalName();
  void beginLocals(Function& function);
  // Gives the name's `symbolKey`.
  uint64_t defineLocal(const LocalName& name, ValueId value);
  void resolveForwardUses();

  ValueId readValue(TypeId type);
  TypeId typeOf(ValueId value) const {
    return isForward(value) ? forwardUses_[value.index - kForwardTag].type : function_->type(value);
  }

  Function* function_ = nullptr;

 private:
  static constexpr uint32_t kForwardTag = 3U << kValueKindShift;

  struct ForwardUse {
    LocalName name;
    TypeId type;
    ValueId value;
  };
  struct NamedLocal {
    // The body that defined it: the table is not cleared between bodies.
    uint32_t generation = 0;
    ValueId value;
  };
  struct NumberedLocal {
    uint32_t number;
    ValueId value;
  };

  static bool isForward(ValueId value) { return value && value.index >= kForwardTag; }
  ValueId findLocal(const LocalName& name) const;
  bool atKnownValue() override;
  [[noreturn]] void failWrongType(const LocalName& name, ValueId value, TypeId type) const;
  ValueId resolved(ValueId value) const {
    return isForward(value) ? forwardUses_[value.index - kForwardTag].value : value;
  }

  uint32_t generation_ = 0;
  IdVector<StringId, NamedLocal> namedLocals_;
  // In rising order. Numbers may skip, but seldom do.
  std::vector<NumberedLocal> numberedLocals_;
  std::vector<ForwardUse> forwardUses_;
};

}  // namespace passlens

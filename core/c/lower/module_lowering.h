// Writes a checked unit as IR. Only what is exported, and what that uses, is written.
#pragma once

#include "core/c/lower/abi.h"
#include "core/c/lower/metadata.h"
#include "core/c/tree/constants.h"
#include "core/c/tree/program.h"

namespace passlens::c {

class ModuleLowering {
 public:
  ModuleLowering(Program& program, const Abi& abi)
      : program(program), abi(abi), ir(program.arena, program.types), metadata(program.arena) {}

  Lines lower(std::string_view path);

  // module_lowering.cpp. The address of a function or a static variable, which is then written in its turn.
  std::string_view addressOf(Symbol* symbol);
  Symbol* libraryFunction(std::string_view name, const Type* type);
  std::string_view declareIntrinsic(std::string_view name, std::string_view result, std::span<const Value> arguments);
  uint32_t alignmentOf(const Symbol& variable) const;

  // signatures.cpp
  Signature classify(const Type* function) {
    return abi.classify(ir, function->base, function->parameters, function->isVariadic);
  }
  std::string_view resultType(const Signature& signature, const Type* result);
  // With its attributes, as a parameter or an argument of IR has it. `piece` counts those of a coerced value.
  std::string_view parameterType(const Passing& passing, const Type* type, uint32_t piece);
  std::string_view resultParameterType(const Type* result);
  // The types alone, as a variadic call spells them; or with their attributes.
  std::string parameterList(const Signature& signature, const Type* function, bool hasAttributes);
  std::string functionAttributes(const Symbol& function, const Signature& signature);
  std::string linkageOf(const Symbol& symbol) const;

  // data.cpp. The type may differ from the object's, where that cannot hold the value.
  Value constantFor(const Initializer* initializer, const Type* type);
  std::string_view addressOfString(const Expression* string);
  std::string_view addressOfConstant(std::string_view name, const Value& value, uint32_t alignment, Span span);

  Program& program;
  const Abi& abi;
  IrTypes ir;
  Metadata metadata;

 private:
  class Pieces;

  struct Chunk {
    uint32_t token;
    Lines lines;
  };

  std::string_view linkNameOf(const Symbol& symbol);
  std::string_view uniqueName(std::string_view hint);
  Symbol*& ownerOf(std::string_view linkName);
  void write(Symbol& symbol, Writer& writer);
  void writeVariable(Symbol& variable);
  void writeAlias(Symbol& alias);
  void writeSpecialLists();

  Value scalarConstant(const Expression* expression, const Type* type);
  Value stringConstant(const Expression* string, const Type* type);
  Value arrayConstant(const Initializer& initializer, const Type* type);
  Value recordConstant(const Initializer& initializer, const Type* type);
  uint64_t sizeWithTail(const Initializer* initializer, const Type* type);

  StringPool names_;
  IdVector<StringId, Symbol*> owners_;
  StringPool strings_;
  IdVector<StringId, std::string_view> stringAddresses_;
  List<Symbol*> wanted_;
  std::vector<Chunk> functions_;
  Lines variables_;
  Lines declarations_;
  uint32_t suffixCount_ = 0;
};

}  // namespace passlens::c

// Reads types. A typed pointer becomes `ptr`.
#pragma once

#include "core/support/small_vector.h"
#include "core/text/read/token_reader.h"

namespace passlens {

class TypeReader : public TokenReader {
 protected:
  explicit TypeReader(const ReaderInput& input);
  virtual ~TypeReader() = default;

  static constexpr const char* kCureForMissingType =
      "paste its '= type' line too, which a pass's dump has only under -print-module-scope";

  // Any type but `void`.
  TypeId readType() {
    const SourcePlace place = here();
    const TypeId type = readTypeOrVoid();
    if (type == kVoid) {
      fail(place, "'void' can only be the result of a function");
    }
    return type;
  }
  TypeId readTypeOrVoid();
  TypeId readParameterType();

  // Gives the function's type. `readRest` reads what follows each parameter's type.
  template <typename ReadRest>
  TypeId readParameterList(TypeId result, ReadRest readRest) {
    SmallVector<TypeId, 8> parameters;
    expect('(');
    for (bool first = true; continuesList(first, ')');) {
      if (accept(TokenKind::Ellipsis)) {
        expect(')');
        return types_.function(result, parameters, true);
      }
      parameters.push_back(readParameterType());
      readRest();
    }
    return types_.function(result, parameters);
  }

  bool atType() const;
  // `addrspace(N)`, if that follows.
  uint32_t readAddressSpace(uint32_t otherwise);
  void readTypeDefinition();
  // Refuses a struct that contains itself or nests too deep. Nothing may ask for a size before this.
  void checkStructNesting();
  void checkResultType(SourcePlace place, TypeId type) const;
  std::string spell(TypeId type) const;

  struct NamedType {
    TypeId type;
    SourcePlace place;
    bool defined = false;
  };

  TypeStore& types_;
  // In the order of first mention.
  std::vector<NamedType> namedTypes_;
  // What the type read last points to, if it was written as a typed pointer.
  TypeId pointee_;
  // The top level has been read.
  bool allTypesAreKnown_ = false;

 private:
  // Whether the function that is being read has defined a value of the current token's name.
  virtual bool atKnownValue() = 0;
  void refuseUndefinedType();
  TypeId readBaseType();
  bool atTypeSuffix() const { return at('*') || at('(') || at("addrspace"); }
  [[gnu::noinline]] TypeId readTypeSuffixes(SourcePlace place, TypeId type, bool isOpaquePointer);
  TypeId readSequenceType(bool isVector);
  TypeId readFunctionType(SourcePlace place, TypeId result);
  TypeId readTargetType();
  std::vector<TypeId> readFields(bool packed);
  uint32_t findNamedType();

  // One more than a position in `namedTypes_`.
  IntegerMap<uint32_t> namedTypeIndex_;
};

}  // namespace passlens

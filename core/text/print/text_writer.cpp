#include "core/text/print/text_writer.h"

#include <algorithm>
#include <cmath>

#include "core/ir/typing.h"
#include "core/support/exact_float.h"
#include "core/support/sort.h"
#include "core/text/lexer.h"

namespace passlens {
namespace {

// Decimal digits take time in the square of their number, and the reader takes only so many.
std::string spellWideInteger(const WideInteger& bits) {
  constexpr uint32_t kMostDecimalBits = 16384;
  return bits.fitsSigned(kMostDecimalBits) ? bits.toDecimal(true)
                                           : "u0x" + bits.truncate(bits.activeBits()).toHexadecimal();
}

// Seven digits, as in "1.500000e+00", if they give the value back exactly; otherwise empty.
std::string shortDecimal(const WideInteger& bits) {
  const double magnitude = std::abs(std::bit_cast<double>(bits.low64()));
  if (magnitude != 0 && !(magnitude > 1e-30 && magnitude < 1e30)) {
    return {};
  }
  int power = 6;
  double scaled = magnitude;
  for (; scaled >= 9999999.5; ++power) {
    scaled /= 10;
  }
  for (; scaled != 0 && scaled < 999999.95; --power) {
    scaled *= 10;
  }
  power = scaled == 0 ? 0 : power;
  std::string text = scaled == 0 ? "0000000" : std::to_string(static_cast<uint32_t>(std::round(scaled)));
  text.insert(1, ".");
  text += power < 0 ? "e-" : "e+";
  text += std::to_string(100 + std::abs(power)).substr(1);
  text.insert(0, bits.isNegative() ? "-" : "");
  return floatFromDecimal(FloatFormat::Double, text) == bits ? text : std::string();
}

}  // namespace

void TextWriter::writeNumber(uint64_t number) {
  write(std::to_string(number));
}

void TextWriter::writeBefore(std::string_view word) {
  write(word.empty() ? "" : " ");
  write(word);
}

void TextWriter::writeAfter(std::string_view word) {
  write(word);
  write(word.empty() ? "" : " ");
}

void TextWriter::writeEscape(char character) {
  out_ += '\\';
  out_ += WideInteger(8, static_cast<uint8_t>(character)).toHexadecimal();
}

void TextWriter::writeString(std::string_view text) {
  out_ += '"';
  for (const char character : text) {
    if (character >= ' ' && character <= '~' && character != '"' && character != '\\') {
      out_ += character;
    } else {
      writeEscape(character);
    }
  }
  out_ += '"';
}

void TextWriter::writeName(std::string_view sigil, std::string_view name) {
  write(sigil);
  const bool isPlain =
      !name.empty() && (name[0] < '0' || name[0] > '9') && std::all_of(name.begin(), name.end(), isNameCharacter);
  if (isPlain) {
    write(name);
  } else {
    writeString(name);
  }
}

void TextWriter::writeMetadataName(StringId name) {
  out_ += '!';
  bool first = true;
  for (const char character : module_.strings[name]) {
    if (!isNameCharacter(character) || (first && character >= '0' && character <= '9')) {
      writeEscape(character);
    } else {
      out_ += character;
    }
    first = false;
  }
}

const std::vector<GlobalId>& TextWriter::globalsInOrder() {
  if (!globalNumbers_.empty()) {
    return globalOrder_;
  }
  for (const GlobalId global : module_.globals.ids()) {
    if (!module_.globals[global].erased) {
      globalOrder_.push_back(global);
    }
  }
  // Declarations that the reader made stand where LLVM's own reader puts them.
  const auto rank = [&](GlobalId id) {
    const Global& global = module_.globals[id];
    const uint32_t kind = global.kind == GlobalKind::Function ? 4 : static_cast<uint32_t>(global.kind);
    return std::tuple(kind, global.origin, global.assumedRank, id.index);
  };
  sortStably(globalOrder_, [&](GlobalId left, GlobalId right) { return rank(left) < rank(right); });
  globalNumbers_.resize(module_.globals.size());
  uint32_t next = 0;
  for (const GlobalId global : globalOrder_) {
    globalNumbers_[global] = module_.globals[global].name ? 0 : next++;
  }
  return globalOrder_;
}

void TextWriter::writeGlobalName(GlobalId global) {
  if (module_.globals[global].name) {
    writeName("@", module_.name(global));
    return;
  }
  globalsInOrder();
  write("@");
  writeNumber(globalNumbers_[global]);
}

const LocalNames& TextWriter::namesOf(const Function& function) {
  std::unique_ptr<LocalNames>& names = localNames_.grownTo(function.id());
  if (!names) {
    names = std::make_unique<LocalNames>(function);
  }
  return *names;
}

void TextWriter::writeLocalName(const Function& function, ValueId value, std::string_view sigil) {
  const std::string_view name = module_.strings[isLocal(value) ? function[value].name : function[asBlock(value)].name];
  const uint32_t number = namesOf(function).numberOf(value);
  if (name.empty()) {
    write(sigil);
    writeNumber(number);
  } else if (number == 0) {
    writeName(sigil, name);
  } else {
    writeName(sigil, std::string(name) + "." + std::to_string(number));
  }
}

void TextWriter::writeTypeList(std::span<const TypeId> types, bool variadic) {
  bool first = true;
  for (const TypeId type : types) {
    separate(first);
    writeType(type);
  }
  if (variadic) {
    separate(first);
    write("...");
  }
}

void TextWriter::writeFields(const Type& type) {
  write(type.packed ? "<{" : "{");
  write(type.members.empty() ? "" : " ");
  writeTypeList(type.members, false);
  write(type.members.empty() ? "" : " ");
  write(type.packed ? "}>" : "}");
}

void TextWriter::writeAddressSpace(std::string_view before, uint32_t space) {
  write(before);
  write("addrspace(");
  writeNumber(space);
  write(")");
}

void TextWriter::writeType(TypeId id) {
  const Type& type = types_[id];
  switch (type.kind) {
    case TypeKind::Integer:
      write("i");
      writeNumber(type.bits);
      break;
    case TypeKind::Pointer:
      write("ptr");
      if (type.addressSpace != 0) {
        writeAddressSpace(" ", type.addressSpace);
      }
      break;
    case TypeKind::Vector:
    case TypeKind::ScalableVector:
    case TypeKind::Array:
      write(type.kind == TypeKind::Array ? "[" : "<");
      write(type.kind == TypeKind::ScalableVector ? "vscale x " : "");
      writeNumber(type.length);
      write(" x ");
      writeType(type.element);
      write(type.kind == TypeKind::Array ? "]" : ">");
      break;
    case TypeKind::Struct:
      if (!type.identified) {
        writeFields(type);
      } else if (type.name) {
        writeName("%", module_.strings[type.name]);
      } else {
        for (uint32_t index = typeNumbers_.size(); index <= id.index; ++index) {
          const TypeId previous(index - 1);
          typeNumbers_.add(index == 0 ? 0
                                      : typeNumbers_[previous] +
                                            (types_[previous].identified && !types_[previous].name ? 1 : 0));
        }
        write("%");
        writeNumber(typeNumbers_[id]);
      }
      break;
    case TypeKind::Function:
      writeType(type.element);
      write(" (");
      writeTypeList(type.members, type.variadic);
      write(")");
      break;
    case TypeKind::TargetExtension:
      write("target(");
      writeString(type.name);
      write(type.members.empty() ? "" : ", ");
      writeTypeList(type.members, false);
      for (const uint32_t number : type.numbers) {
        write(", ");
        writeNumber(number);
      }
      write(")");
      break;
    default:
      write(words_.simpleTypes[id.index]);
  }
}

void TextWriter::writeFloat(TypeId type, const WideInteger& bits) {
  const auto format = static_cast<FloatFormat>(type.index - kHalf.index);
  if (type == kFloat || type == kDouble) {
    const WideInteger wide = floatConvertExactly(format, FloatFormat::Double, bits).value_or(bits);
    const std::string decimal = shortDecimal(wide);
    write(decimal.empty() ? "0x" + wide.toHexadecimal() : decimal);
    return;
  }
  write("0x");
  out_ += "HR??KLM"[static_cast<uint8_t>(format)];
  write(bits.width() == 128 ? (bits.shl(64) | bits.lshr(64)).toHexadecimal() : bits.toHexadecimal());
}

void TextWriter::writeTypedConstant(ValueId constant) {
  writeType(module_.constants.type(constant));
  write(" ");
  writeConstant(constant);
}

void TextWriter::writeOperandList(std::span<const ValueId> operands) {
  bool first = true;
  for (const ValueId operand : operands) {
    separate(first);
    writeTypedConstant(operand);
  }
}

void TextWriter::writeAggregate(ValueId constant) {
  const ConstantStore& constants = module_.constants;
  const TypeId type = constants.type(constant);
  std::span<const ValueId> parts = constants.operands(constant);
  std::string_view open = types_.isVector(type) ? "<" : "[";
  std::string_view close = types_.isVector(type) ? ">" : "]";
  if (types_.isStruct(type)) {
    open = types_[type].packed ? "<{ " : "{ ";
    close = types_[type].packed ? " }>" : " }";
  } else if (constants.kind(constant) == ConstantKind::Splat ||
             (types_.isVector(type) && isNumberKind(constants.kind(parts[0])) &&
              std::equal(parts.begin() + 1, parts.end(), parts.begin()))) {
    open = "splat (";
    close = ")";
    parts = parts.first(1);
  }
  write(open);
  writeOperandList(parts);
  write(close);
}

void TextWriter::writeFlags(Opcode opcode, uint32_t flags, TypeId result) {
  flags &= flags != 0 ? flagsAllowedOn(types_, opcode, result) : 0;
  if (opcode == Opcode::GetElementPtr && (flags & (kInBounds | kNoSignedWrap)) != 0) {
    write((flags & kInBounds) != 0 ? " inbounds" : " nusw");
    flags &= kNoUnsignedWrap;
  }
  if ((flags & kFastMathFlags) == kFastMathFlags) {
    write(" fast");
    return;
  }
  // LLVM wants `weak` before `volatile`.
  write((flags & kWeak) != 0 ? " weak" : "");
  for (flags &= ~kWeak; flags != 0; flags &= flags - 1) {
    writeBefore(words_.flags[std::countr_zero(flags)]);
  }
}

void TextWriter::writeExpression(ValueId constant) {
  const CompositeConstant& expression = module_.constants.contents(constant);
  write(opcodeName(expression.opcode));
  writeFlags(expression.opcode, isCast(expression.opcode) ? 0 : expression.flags, {});
  if (expression.text) {
    write(" inrange(");
    write(module_.strings[expression.text]);
    write(")");
  }
  write(" (");
  if (expression.opcode == Opcode::GetElementPtr) {
    writeType(expression.sourceType);
    write(", ");
  }
  writeOperandList(expression.operands);
  if (isCast(expression.opcode)) {
    write(" to ");
    writeType(module_.constants.type(constant));
  }
  write(")");
}

void TextWriter::writeBlockAddress(ValueId constant) {
  const GlobalId global = module_.constants.globalOf(constant);
  const Function* function = module_.body(global);
  const BlockId block =
      function != nullptr ? namesOf(*function).addressedBlock(module_.constants.blockSerialOf(constant)) : BlockId();
  if (!block) {
    // Nothing can jump to a block that is gone; its address only has to differ from null.
    write("inttoptr (i32 1 to ");
    writeType(module_.constants.type(constant));
  } else {
    write("blockaddress(");
    writeGlobalName(global);
    write(", ");
    writeLocalName(*function, asValue(block));
  }
  write(")");
}

void TextWriter::writeConstant(ValueId constant) {
  const ConstantStore& constants = module_.constants;
  const TypeId type = constants.type(constant);
  const ConstantKind kind = constants.kind(constant);
  switch (kind) {
    case ConstantKind::Integer:
      if (type == kI1) {
        write(constants.isZero(constant) ? "false" : "true");
      } else {
        write(constants.isSmallInteger(constant) ? std::to_string(constants.signedValue(constant))
                                                 : spellWideInteger(constants.bits(constant)));
      }
      break;
    case ConstantKind::Float:
      writeFloat(type, constants.bits(constant));
      break;
    case ConstantKind::Zero:
      if (type == kToken) {
        write("none");
      } else {
        write(types_.isPointer(type) ? "null" : "zeroinitializer");
      }
      break;
    case ConstantKind::Undef:
    case ConstantKind::Poison:
      write(kind == ConstantKind::Undef ? "undef" : "poison");
      break;
    case ConstantKind::Aggregate:
    case ConstantKind::Splat:
      writeAggregate(constant);
      break;
    case ConstantKind::Bytes:
      write("c");
      writeString(constants.bytesOf(constant));
      break;
    case ConstantKind::Global:
      // Metadata and debug records are not uses, so they can outlive a global.
      if (module_.globals[constants.globalOf(constant)].erased) {
        write("poison");
      } else {
        writeGlobalName(constants.globalOf(constant));
      }
      break;
    case ConstantKind::Expression:
      writeExpression(constant);
      break;
    case ConstantKind::BlockAddress:
      writeBlockAddress(constant);
      break;
    case ConstantKind::DsoLocalEquivalent:
    case ConstantKind::NoCfi:
      write(kind == ConstantKind::NoCfi ? "no_cfi " : "dso_local_equivalent ");
      writeConstant(constants.operands(constant)[0]);
      break;
    case ConstantKind::PointerAuthentication:
      write("ptrauth (");
      writeOperandList(constants.operands(constant));
      write(")");
      break;
    case ConstantKind::InlineAssembly:
      write("asm ");
      for (uint32_t flags = constants.contents(constant).flags; flags != 0; flags &= flags - 1) {
        writeAfter(words_.assemblyFlags[std::countr_zero(flags)]);
      }
      writeString(constants.contents(constant).text);
      write(", ");
      writeString(constants.contents(constant).constraints);
      break;
    case ConstantKind::Metadata:
      writeMetadata(constants.metadataOf(constant));
      break;
  }
}

}  // namespace passlens

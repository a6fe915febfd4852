#include "targets/x86_64/c_abi.h"

#include <algorithm>

#include "core/c/lower/abi.h"
#include "core/support/text.h"
#include "targets/x86_64/features.h"

namespace passlens::x86 {
namespace {

using c::Passing;
using c::Type;
using c::Value;

constexpr c::DataModel kModel{
    .triple = kTriple,
    .dataLayout = kDataLayout,
    .macros =
        "#define __x86_64__ 1\n#define __x86_64 1\n#define __amd64__ 1\n#define __amd64 1\n#define __SSE_MATH__ 1\n"
        "#define __SSE2_MATH__ 1\n#define __GCC_ASM_FLAG_OUTPUTS__ 1\n",
    .longDouble = FloatFormat::X87,
    .hasFloat128 = true,
    .mostVectorAlignment = 1 << 13,
    .largeArrayBytes = 16};

// The ABI's classes of eight bytes, such that merging two keeps the greater unless one is the x87's.
enum class Class : uint8_t { None, SseUpper, Sse, X87, X87Upper, Integer, Memory };

struct Eightbytes {
  void add(Class added, uint64_t offset, uint64_t size) {
    for (uint64_t index = offset / 8; index * 8 < offset + size; ++index) {
      const auto [lesser, greater] = std::minmax({classes[index], added});
      const bool mixesX87 =
          lesser != greater && lesser != Class::None && (greater == Class::X87 || greater == Class::X87Upper);
      classes[index] = mixesX87 ? Class::Memory : greater;
      used[index] = std::max(used[index], static_cast<uint32_t>(std::min<uint64_t>(offset + size - (index * 8), 8)));
    }
  }

  void add(const Type* type, uint64_t offset) {
    const uint64_t size = type->size();
    if (type->isRecord()) {
      for (const c::Member& member : type->tag->members) {
        if (!member.isBitField) {
          add(member.type, offset + member.offset);
        } else if (member.width != 0) {
          add(Class::Integer, offset + member.offset + (member.firstBit / 8),
              ((member.firstBit % 8) + member.width + 7) / 8);
        }
      }
    } else if (type->isArray() || type->isComplex()) {
      for (uint64_t inner = 0; inner < size; inner += type->base->size()) {
        add(type->base, offset + inner);
      }
    } else if (offset % type->plainAlignment != 0 || (type->isVector() && type->count == 1 && type->base->isFloat())) {
      add(Class::Memory, offset, size);
    } else if (type->isFloat() || (type->isVector() && size >= 8)) {
      const bool isX87 = type->isFloat() && type->format == FloatFormat::X87;
      add(isX87 ? Class::X87 : Class::Sse, offset, std::min<uint64_t>(size, 8));
      if (size == 16) {
        add(isX87 ? Class::X87Upper : Class::SseUpper, offset + 8, 8);
      }
      widest[offset / 8] = size >= 8 ? type : widest[offset / 8];
    } else {
      add(Class::Integer, offset, size);
      widest[offset / 8] = type->isPointer() ? type : widest[offset / 8];
    }
  }

  Class classes[3] = {};
  // How many bytes of each hold anything, and a member that fills it.
  uint32_t used[3] = {};
  const Type* widest[3] = {};
};

struct Classified {
  Passing passing;
  uint32_t integerCount = 0;
  uint32_t vectorCount = 0;
  bool isInteger[2] = {};
  bool isInMemory = false;
  bool isX87 = false;
};

Classified classifyValue(c::IrTypes& ir, const Type* type) {
  Classified result{.isInMemory = type->size() > 16};
  Eightbytes bytes;
  if (!result.isInMemory) {
    bytes.add(type, 0);
  }
  const auto [low, high, unused] = bytes.classes;
  result.isX87 = low == Class::X87 && high == Class::X87Upper;
  result.isInMemory |=
      !result.isX87 && (low == Class::Memory || high == Class::Memory || low == Class::X87 || high == Class::X87Upper);
  Passing& passing = result.passing;
  if (result.isInMemory) {
    return result;
  }
  if (result.isX87 || (low == Class::Sse && high == Class::SseUpper)) {
    passing = Passing::coerced(result.isX87 ? "x86_fp80" : "<2 x i64>", 16);
    result.vectorCount = result.isX87 ? 0 : 1;
    return result;
  }
  for (uint32_t index = 0; index < 2; ++index) {
    if (bytes.classes[index] == Class::None) {
      continue;
    }
    const bool isInteger = result.isInteger[passing.pieceCount] = bytes.classes[index] == Class::Integer;
    const uint32_t used = bytes.used[index];
    const Type* whole = bytes.widest[index];
    ++(isInteger ? result.integerCount : result.vectorCount);
    std::string_view piece = used <= 2 ? "half" : used <= 4 ? "float" : whole != nullptr ? "double" : "<2 x float>";
    if (isInteger) {
      piece = whole != nullptr && whole->isPointer() ? "ptr" : ir.arena.fill("i{}", {used * 8});
    }
    passing.storage[passing.pieceCount++] = {piece, index * 8, isInteger ? used : std::bit_ceil(used)};
  }
  passing.kind = passing.pieceCount == 0 ? Passing::Kind::Ignored : Passing::Kind::Coerced;
  return result;
}

// The back end knows where these go, in registers or not.
bool isPlain(const Type* type) {
  return type->isVoid() || type->isPointer() || (type->isReal() && !(type->isBitInteger() && type->bits > 64)) ||
         (type->isVector() && type->size() == 16 && type->count > 1);
}

// A vector, or an aggregate that holds one and nothing else.
bool isOneVector(const Type* type) {
  if (type->isRecord()) {
    return std::ranges::all_of(type->tag->members, [&](const c::Member& member) {
      return member.type->size() == type->size() && isOneVector(member.type);
    });
  }
  return type->isArray() ? type->count == 1 && isOneVector(type->base) : type->isVector();
}

class SystemV final : public c::Abi {
 public:
  constexpr explicit SystemV(uint32_t registerBytes) : registerBytes_(registerBytes) {
    countsVectorArguments = true;
    impliedClobbers = ",~{dirflag},~{fpsr},~{flags}";
  }

  const c::DataModel& model() const override { return kModel; }

  const Type* makeListType(c::Types& types, c::Arena& arena) const override {
    const Type* offset = types.of(c::Basic::UnsignedInt);
    return types.arrayOf(
        makeOpaqueStruct(types, arena, "__va_list_tag", {offset, offset, types.voidPointer(), types.voidPointer()}), 1);
  }

  c::Signature classify(c::IrTypes& ir, const Type* result, std::span<const Type* const> arguments,
                        bool isVariadic) const override {
    c::Signature signature{.result = Passing::direct(result, true)};
    if (result->isComplex() && result->base->isFloat() && result->base->format == FloatFormat::X87) {
      signature.result = {
          .kind = Passing::Kind::Coerced, .pieceCount = 2, .storage = {{"x86_fp80", 0, 16}, {"x86_fp80", 16, 16}}};
    } else if (fillsWideRegister(result)) {
      signature.result = passWide(ir, result);
    } else if (!isPlain(result)) {
      const Classified classified = classifyValue(ir, result);
      signature.result = classified.isInMemory ? Passing{.kind = Passing::Kind::ByAddress} : classified.passing;
    }
    uint32_t freeIntegers = signature.result.isIndirect() ? 5 : 6;
    uint32_t freeVectors = 8;
    for (const Type* type : arguments) {
      if (fillsWideRegister(type) && freeVectors > 0 && !isVariadic) {
        --freeVectors;
        signature.arguments.push_back(passWide(ir, type));
        continue;
      }
      const bool isWord = type->isPointer() || (type->isInteger() && type->bits <= 64);
      const Classified classified = isWord ? Classified{.integerCount = 1} : classifyValue(ir, type);
      const bool fits = !classified.isInMemory && !classified.isX87 && classified.integerCount <= freeIntegers &&
                        classified.vectorCount <= freeVectors;
      freeIntegers -= fits ? classified.integerCount : 0;
      freeVectors -= fits ? classified.vectorCount : 0;
      signature.arguments.push_back(isPlain(type) ? Passing::direct(type, true)
                                    : fits        ? classified.passing
                                                  : Passing::onStack(stackAlignment(type)));
    }
    return signature;
  }

  Value fetchArgument(c::Writer& writer, c::IrTypes& ir, const Value& list, const Type* type) const override {
    const Classified classified = classifyValue(ir, type);
    const auto fetchOverflow = [&] {
      return fetchFromStack(writer, ir, writer.offset("overflow_arg_area_p", list, 8), type->size(),
                            stackAlignment(type), 8);
    };
    if (classified.isInMemory || classified.isX87) {
      return fetchOverflow();
    }
    c::Block* inRegisters = writer.newBlock("vaarg.in_reg");
    c::Block* inMemory = writer.newBlock("vaarg.in_mem");
    c::Block* end = writer.newBlock("vaarg.end");
    const Value places[] = {writer.offset("fp_offset_p", list, 4), list};
    Value offsets[] = {writer.load("fp_offset", "i32", places[0]), writer.load("gp_offset", "i32", places[1])};
    const Value hasVectors =
        writer.compute("fits_in_fp", "i1", "icmp ule {}, {}", {offsets[0], 176 - (16 * classified.vectorCount)});
    const Value hasIntegers =
        writer.compute("fits_in_gp", "i1", "icmp ule {}, {}", {offsets[1], 48 - (8 * classified.integerCount)});
    writer.branch(writer.compute({}, "i1", "and {}, {}", {hasVectors, hasIntegers.text}), inRegisters, inMemory);
    writer.place(inRegisters);
    const Value area = writer.load("reg_save_area", "ptr", writer.offset({}, list, 16));
    SmallVector<Value, 2> sources;
    for (uint32_t piece = 0; piece < classified.passing.pieceCount; ++piece) {
      const size_t bank = classified.isInteger[piece] ? 1 : 0;
      sources.push_back(
          c::pointerValue(writer.compute({}, "ptr", "getelementptr i8, {}, {}", {area, offsets[bank]}).text, 8));
      offsets[bank] = writer.compute({}, "i32", "add {}, {}", {offsets[bank], bank == 1 ? 8 : 16});
      writer.store(offsets[bank], places[bank]);
    }
    c::Incoming incoming[2] = {writer.handOn(gatherPieces(writer, ir, type, classified.passing.pieces(), sources))};
    writer.jump(end);
    writer.place(inMemory);
    incoming[1] = writer.handOn(fetchOverflow());
    writer.place(end);
    return c::pointerValue(writer.merge("vaarg.addr", "ptr", incoming).text, stackAlignment(type));
  }

  std::string takeConstraint(std::string_view& text) const override {
    constexpr std::pair<std::string_view, const char*> kSpellings[] = {{"a", "{ax}"}, {"b", "{bx}"},    {"c", "{cx}"},
                                                                       {"d", "{dx}"}, {"S", "{si}"},    {"D", "{di}"},
                                                                       {"t", "{st}"}, {"u", "{st(1)}"}, {"Yz", "^Yz"}};
    for (const auto& [letters, spelling] : kSpellings) {
      if (dropPrefix(text, letters)) {
        return spelling;
      }
    }
    return {};
  }

 private:
  bool fillsWideRegister(const Type* type) const {
    return type->size() > 16 && type->size() <= registerBytes_ && isOneVector(type);
  }

  static Passing passWide(c::IrTypes& ir, const Type* type) {
    return type->isVector() ? Passing()
                            : Passing::coerced(ir.arena.fill("<{} x i64>", {type->size() / 8}), type->size());
  }

  // What a typedef asks for does not count.
  static uint32_t stackAlignment(const Type* type) {
    return std::max(type->isRecord() ? type->tag->alignment : type->plainAlignment, 8U);
  }

  uint32_t registerBytes_;
};

}  // namespace

const c::Abi& cAbi(const CpuRequest& cpu) {
  static constexpr SystemV kByWidth[] = {SystemV(16), SystemV(32), SystemV(64)};
  const uint64_t features = featuresOf(cpu);
  return kByWidth[(features & kAvx512) != 0 ? 2 : (features & kAvx) != 0 ? 1 : 0];
}

}  // namespace passlens::x86

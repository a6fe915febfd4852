// What a triple says of the C on its platform. The targets know the triples, and fill this in.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace passlens {

// What a `va_list` holds.
enum class ListKind : uint8_t {
  // One pointer, to the next argument.
  Pointer,
  // That pointer and then zeros, which say that the registers are used up.
  PointerThenZeros,
  // Two offsets into the saved registers, that pointer, and one to the registers.
  OffsetsThenPointers,
};

struct VariadicLayout {
  static constexpr uint32_t kAnyAlignment = 1U << 12;

  ListKind list;
  // An argument takes whole slots. It has its own alignment where that is from `leastAlignment` up, to a limit.
  uint32_t slot;
  uint32_t mostAlignment;
  uint32_t leastAlignment = 1;
  // The back end passes the address of a copy in place of a wider argument, and on some platforms of any `byval` one.
  uint32_t widestArgument = UINT32_MAX;
  bool holdsByValue = true;
};

enum class LongDouble : uint8_t { Unknown, Double, X87, Quad };

struct Platform {
  // Null if it is not known.
  const VariadicLayout* variadicLayoutOf(uint32_t callingConvention) const {
    for (const auto& [convention, layout] : foreignLayouts) {
      if (convention == callingConvention) {
        return layout;
      }
    }
    return variadicLayout;
  }

  bool isBigEndian = false;
  // Its C ABI is not Linux's, whatever the processor.
  bool isOtherSystem = false;
  uint32_t wideCharacterBits = 32;
  // A `long` has 32 bits, whatever a pointer has.
  bool hasNarrowLong = false;
  LongDouble longDouble = LongDouble::Unknown;
  const VariadicLayout* variadicLayout = nullptr;
  // Those of the calling conventions that belong to another system.
  std::vector<std::pair<uint32_t, const VariadicLayout*>> foreignLayouts;
};

}  // namespace passlens

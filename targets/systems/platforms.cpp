#include "targets/systems/platforms.h"

#include <algorithm>
#include <string>

#include "core/ir/module.h"
#include "core/support/text.h"

namespace passlens {
namespace {

struct Row {
  // How the triple starts, and a word that it must have.
  std::string_view architecture;
  std::string_view system;
  VariadicLayout layout;
};

// The first that fits is the one. Every x86 name is first made "x86_64" or "i386", and every AArch64 name "arm64".
constexpr Row kRows[] = {
    {"x86_64", "windows", {ListKind::Pointer, 8, 8, 1, 8}},
    {"x86_64", "", {ListKind::OffsetsThenPointers, 8, VariadicLayout::kAnyAlignment}},
    {"i386", "windows", {ListKind::Pointer, 4, 4}},
    {"i386", "linux", {ListKind::Pointer, 4, 64, 16}},
    {"arm64_32", "", {ListKind::Pointer, 4, 16}},
    {"arm64", "apple", {ListKind::Pointer, 8, 16}},
    {"arm64", "windows", {ListKind::Pointer, 8, 8}},
    {"arm64", "", {ListKind::PointerThenZeros, 8, 16}},
    {"armv7k", "", {ListKind::Pointer, 4, 16}},
    {"arm", "apple", {ListKind::Pointer, 4, 4}},
    {"arm", "", {ListKind::Pointer, 4, 8}},
    {"riscv64", "", {ListKind::Pointer, 8, 16, 1, 16}},
    {"riscv32", "", {ListKind::Pointer, 4, 8, 1, 8}},
    {"loongarch64", "", {ListKind::Pointer, 8, 16, 1, 16}},
    {"wasm", "", {ListKind::Pointer, 4, VariadicLayout::kAnyAlignment, 1, UINT32_MAX, false}},
    {"nvptx", "", {ListKind::Pointer, 1, VariadicLayout::kAnyAlignment}},
};

constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {
    {"amd64", "x86_64"},  {"i486", "i386"},     {"i586", "i386"},      {"i686", "i386"},
    {"aarch64", "arm64"}, {"thumb", "arm"},     {"darwin", "apple"},   {"macos", "apple"},
    {"win32", "windows"}, {"mingw", "windows"}, {"cygwin", "windows"}, {"uefi", "windows"}};

std::string inPlainSpelling(std::string triple) {
  for (const auto& [spelling, meaning] : kSpellings) {
    if (const size_t position = triple.find(spelling); position != std::string::npos) {
      triple.replace(position, spelling.size(), meaning);
    }
  }
  return triple;
}

const VariadicLayout* findLayout(const std::string& given) {
  const std::string triple = inPlainSpelling(given);
  const Row* found = std::find_if(std::begin(kRows), std::end(kRows), [&](const Row& row) {
    return triple.starts_with(row.architecture) && triple.find(row.system) != std::string::npos;
  });
  return found != std::end(kRows) ? &found->layout : nullptr;
}

bool mentionsAny(std::string_view triple, std::initializer_list<std::string_view> words) {
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return triple.find(word) != std::string_view::npos; });
}

LongDouble longDoubleOf(std::string_view triple) {
  // Microsoft's compiler and MinGW differ, and so do Android and the rest.
  if (mentionsAny(triple, {"windows", "android"})) {
    return triple.ends_with("msvc") ? LongDouble::Double : LongDouble::Unknown;
  }
  if (triple.starts_with("x86_64") || triple.starts_with("i386")) {
    return LongDouble::X87;
  }
  if (triple.starts_with("arm")) {
    return triple.starts_with("arm64") && !isAppleTriple(triple) ? LongDouble::Quad : LongDouble::Double;
  }
  return mentionsAny(triple, {"riscv", "loongarch", "wasm"}) ? LongDouble::Quad : LongDouble::Unknown;
}

bool isBigEndianTriple(std::string_view triple) {
  const std::string_view architecture = takeUntil(triple, '-');
  return architecture.ends_with("_be") || architecture.starts_with("armeb") || architecture.starts_with("thumbeb") ||
         isListed("powerpc,powerpc64,ppc,ppc64,s390x,sparc,sparcv9,sparc64,mips,mips64,m68k", architecture);
}

}  // namespace

bool isAppleTriple(std::string_view triple) {
  return mentionsAny(triple, {"-apple", "-darwin", "-macos", "-ios"});
}

bool isWindowsTriple(std::string_view triple) {
  return mentionsAny(triple, {"-windows", "-win32", "-mingw", "-cygwin", "-uefi"});
}

Platform describePlatform(std::string_view triple, uint32_t pointerBits) {
  const std::string likely = pointerBits == 64 ? "x86_64" : "arm";
  const std::string own = triple.empty() ? likely : std::string(triple);
  return {.isBigEndian = isBigEndianTriple(triple),
          .isOtherSystem = isAppleTriple(triple) || isWindowsTriple(triple),
          .wideCharacterBits = isWindowsTriple(triple) ? 16U : 32U,
          .hasNarrowLong = isWindowsTriple(triple),
          .longDouble = longDoubleOf(inPlainSpelling(own)),
          .variadicLayout = findLayout(own),
          .foreignLayouts = {{kX86SystemVConvention, findLayout(likely)},
                             {kWin64Convention, findLayout(own + "-windows")}}};
}

}  // namespace passlens

// Any text may be refused as C, but with a reason, and none may end in an internal error. The target comes from a hash
// of the text, so that a saved input fails again by itself.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "core/support/hash_index.h"
#include "targets/c_abis.h"
#include "tests/fuzz/fuzzer.h"

using namespace passlens;

std::span<const std::string_view> wordFamilies() {
  static constexpr std::string_view kFamilies[] = {
      "void|_Bool|char|short|int|long|long long|unsigned|unsigned char|__int128|_BitInt(7)|float|double|long double|"
      "_Float16|double _Complex|int _Complex|int *|void *|_Atomic int|_Atomic(long double)|struct {}|struct s|enum e|"
      "union { int a; float b; }|struct { int a : 3, : 0; char b[]; }|typeof(int[2])|typeof(int(void))|auto|"
      "int __attribute__((vector_size(16)))|float __attribute__((vector_size(8)))|__builtin_va_list",
      "0|1|-1|2|3|7|8|31|32|64|255|65536|2147483647|4294967296|0xffffffffffffffff|1u|1ll|0.5|1e400|2.0fi|0x1p-3L|'a'|"
      "\"s\"|L\"w\"|nullptr|(void)0|{}|{0}|sizeof(int)|(int[]){1}|({ 1; })|&&l|__func__|__LINE__",
      "static|extern|typedef|register|inline|const|volatile|restrict|constexpr|_Thread_local|_Noreturn|_Alignas(32)|"
      "__attribute__((packed))|__attribute__((aligned(64)))|__attribute__((weak))|[[maybe_unused]]",
      "struct|union|enum",
      "if|while|switch|for",
      "return|break|continue|goto|case|default|else|do",
      "sizeof|_Alignof|typeof|__real__|__imag__|__extension__|_Generic|__builtin_constant_p",
      "#define|#undef|#if|#ifdef|#ifndef|#elif|#else|#endif|#include|#pragma|#line|#embed",
      "__VA_ARGS__|__VA_OPT__|##|#|defined|_Pragma|__has_include|__COUNTER__",
      "__global__|__device__|__host__|__shared__|__constant__|__managed__|extern \"C\"|template|namespace",
      "static_cast|reinterpret_cast|const_cast",
      "threadIdx|blockDim|warpSize|atomicAdd|__shfl_sync|min|sqrt|printf|make_float2"};
  return kFamilies;
}

namespace {

void expect(bool holds, const char* promise, std::string_view target, const c::Translation& translation) {
  if (holds) {
    return;
  }
  std::fprintf(stderr, "fault with --target %s: %s\n", std::string(target).c_str(), promise);
  for (const c::Problem& problem : translation.problems) {
    std::fprintf(stderr, "  %s\n", problem.message.c_str());
  }
  std::abort();
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr std::string_view kProcessors[] = {"x86-64", "aarch64", "armv7", "armv7-soft"};
  c::Request request = {.path = "source.c", .text = std::string(data, data + size)};
  const bool isCuda = request.text.find("__global__") != std::string::npos;
  request.language = isCuda ? c::Language::Cuda : c::Language::C;
  const std::string_view target = isCuda ? "ptx" : kProcessors[hashBytes(request.text) % std::size(kProcessors)];
  const c::Translation translation = c::translate(request, *findCAbi(target));

  const bool hasError =
      std::ranges::find(translation.problems, Severity::Error, &c::Problem::severity) != translation.problems.end();
  expect(translation.status != Status::Internal, "no internal error", target, translation);
  expect(hasError != (translation.status == Status::Ok), "an error just if it fails", target, translation);
  const auto check = [&](c::Span span) {
    const c::Location place = translation.sources.locate(span);
    expect(span.begin <= span.end && place.line <= place.endLine, "spans run forward", target, translation);
  };
  std::ranges::for_each(translation.problems, check, &c::Problem::span);
  std::ranges::for_each(translation.spans, check);
  // It has no compiler behind it, so the script that runs it has the IR verified afterwards.
  if (const char* folder = std::getenv("PASSLENS_FUZZ_IR"); folder != nullptr && translation.status == Status::Ok) {
    const std::string path =
        std::string(folder) + "/" + std::string(target) + "-" + std::to_string(hashBytes(request.text));
    std::ofstream(path + ".c") << request.text;
    std::ofstream(path + ".ll") << translation.ir;
  }
  return 0;
}

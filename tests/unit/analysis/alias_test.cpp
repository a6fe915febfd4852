#include "core/analysis/alias.h"

#include <catch2/catch_test_macros.hpp>

#include "tests/unit/analysis/parsed_function.h"

namespace passlens {
namespace {

constexpr std::string_view kSurroundings = R"(
@first = global [4 x i32] zeroinitializer
@second = global [4 x i32] zeroinitializer
declare void @anything()
declare void @keep(ptr)
declare void @borrow(ptr captures(none))
declare void @reader() memory(read)
declare void @writesArguments(ptr) memory(argmem: write)
!0 = !{!"root"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!10 = !{!1, !1, i64 0}
!20 = !{!2, !2, i64 0}
!30 = !{!3, !3, i64 0}
!40 = distinct !{!40}
!41 = distinct !{!41, !40}
!42 = distinct !{!42, !40}
define void @f(ptr %p, ptr %q, ptr noalias %own, i64 %i, i1 %c) {
  %slot = alloca [4 x i32]
  %other = alloca [4 x i32]
)";

// Whether the last of the instructions may change what a load with these operands reads.
bool clobbers(const std::string& instructions, const std::string& load) {
  const ParsedFunction parsed(std::string(kSurroundings) + instructions + "\n%r = load " + load + "\nret void\n}");
  const std::vector<ValueId> all = parsed.instructions();
  AliasAnalysis alias(parsed.function());
  return alias.mayWrite(all[all.size() - 3], alias.locationOf(all[all.size() - 2]));
}

TEST_CASE("accesses from one pointer alias exactly where their bytes overlap") {
  for (int offset = -9; offset <= 9; ++offset) {
    for (const int written : {1, 2, 4, 8}) {
      for (const int read : {1, 2, 4, 8}) {
        CAPTURE(offset, written, read);
        const std::string store = "%a = getelementptr i8, ptr %p, i64 " + std::to_string(offset) + "\nstore i" +
                                  std::to_string(written * 8) + " 0, ptr %a";
        CHECK(clobbers(store, "i" + std::to_string(read * 8) + ", ptr %p") == (offset < read && offset + written > 0));
      }
    }
  }
}

TEST_CASE("a variable index may lead anywhere, but the same one twice cancels") {
  const std::string element = "%a = getelementptr inbounds i32, ptr %p, i64 %i\n";
  CHECK(clobbers(element + "store i32 0, ptr %a", "i32, ptr %p"));
  CHECK_FALSE(clobbers(element + "%b = getelementptr inbounds i32, ptr %a, i64 1\nstore i32 0, ptr %b", "i32, ptr %a"));
}

TEST_CASE("different fields of any two elements do not alias, unless a product may wrap") {
  const auto fields = [](const std::string& flags, int offset) {
    return "%a = getelementptr " + flags + " [3 x i32], ptr %p, i64 %i\n%b = getelementptr i8, ptr %a, i64 " +
           std::to_string(offset) + "\nstore i32 0, ptr %b";
  };
  for (int offset = -12; offset <= 12; ++offset) {
    const int phase = (offset + 12) % 12;
    CHECK(clobbers(fields("inbounds", offset), "i32, ptr %p") == (phase < 4 || phase > 8));
    CHECK(clobbers(fields("", offset), "i32, ptr %p"));
  }
}

TEST_CASE("a pointer that may be one of several objects misses all others") {
  const std::string either = "%a = select i1 %c, ptr %other, ptr @first\nstore i32 0, ptr %a";
  CHECK_FALSE(clobbers(either, "i32, ptr %slot"));
  CHECK(clobbers(either, "i32, ptr %p"));
}

TEST_CASE("distinct objects do not alias") {
  CHECK(clobbers("store i32 0, ptr %q", "i32, ptr %p"));
  CHECK(clobbers("store i32 0, ptr %q", "i32, ptr @first"));
  CHECK_FALSE(clobbers("store i32 0, ptr @second", "i32, ptr @first"));
  CHECK_FALSE(clobbers("store i32 0, ptr %other", "i32, ptr %slot"));
  CHECK_FALSE(clobbers("store i32 0, ptr %p", "i32, ptr %slot"));
  CHECK_FALSE(clobbers("store i32 0, ptr %p", "i32, ptr %own"));
  CHECK(clobbers("%a = select i1 %c, ptr %slot, ptr %other\nstore i32 0, ptr %a", "i32, ptr %slot"));
}

TEST_CASE("a slot is out of others' reach until its address escapes") {
  const std::string storeThroughMemory = "%a = load ptr, ptr %q\nstore i32 0, ptr %a";
  CHECK_FALSE(clobbers(storeThroughMemory, "i32, ptr %slot"));
  CHECK(clobbers("store ptr %slot, ptr %p\n" + storeThroughMemory, "i32, ptr %slot"));
  CHECK_FALSE(clobbers("call void @borrow(ptr %slot)\ncall void @anything()", "i32, ptr %slot"));
  CHECK(clobbers("call void @keep(ptr %slot)\ncall void @anything()", "i32, ptr %slot"));
  CHECK(clobbers("call void @borrow(ptr %slot)", "i32, ptr %slot"));
}

TEST_CASE("a call writes only what its attributes allow") {
  CHECK(clobbers("call void @anything()", "i32, ptr @first"));
  CHECK_FALSE(clobbers("call void @reader()", "i32, ptr @first"));
  CHECK_FALSE(clobbers("call void @writesArguments(ptr @second)", "i32, ptr @first"));
  CHECK(clobbers("call void @writesArguments(ptr %p)", "i32, ptr @first"));
}

TEST_CASE("an access misses one that excludes all its scopes of a domain") {
  CHECK_FALSE(clobbers("store i32 0, ptr %q, !noalias !{!41}", "i32, ptr %p, !alias.scope !{!41}"));
  CHECK_FALSE(clobbers("call void @anything(), !noalias !{!41, !42}", "i32, ptr %p, !alias.scope !{!41}"));
  CHECK(clobbers("store i32 0, ptr %q, !noalias !{!41}", "i32, ptr %p, !alias.scope !{!41, !42}"));
  CHECK(clobbers("store i32 0, ptr %q, !noalias !{!41}", "i32, ptr %p, !noalias !{!41}"));
}

TEST_CASE("nothing writes what an invariant load reads, or an object that is smaller than the write") {
  CHECK_FALSE(clobbers("call void @anything()", "i32, ptr %p, !invariant.load !{}"));
  CHECK_FALSE(clobbers("store i256 0, ptr %q", "i32, ptr @first"));
  CHECK(clobbers("store i128 0, ptr %q", "i32, ptr @first"));
}

TEST_CASE("types keep accesses apart, but a character may be anything") {
  CHECK_FALSE(clobbers("store float 0.0, ptr %q, !tbaa !30", "i32, ptr %p, !tbaa !20"));
  CHECK(clobbers("store i32 0, ptr %q, !tbaa !20", "i32, ptr %p, !tbaa !20"));
  CHECK(clobbers("store i8 0, ptr %q, !tbaa !10", "i32, ptr %p, !tbaa !20"));
  CHECK(clobbers("store float 0.0, ptr %q", "i32, ptr %p, !tbaa !20"));
}

}  // namespace
}  // namespace passlens

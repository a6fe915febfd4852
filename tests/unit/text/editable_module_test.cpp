// Which edits are read alone, and what the module is after those that are not.
#include "core/text/read/editable_module.h"

#include <catch2/catch_test_macros.hpp>

#include "core/text/print/printer.h"
#include "core/verify/verifier.h"

namespace passlens {
namespace {

constexpr std::string_view kSource = R"(@count = global i32 0
define i32 @first(i32 %x) {
  %room = alloca [7 x i8]
  %y = add i32 %x, 1
  ret i32 %y
}
define i32 @second(i32 %x) {
  %z = mul i32 %x, 2
  ret i32 %z
}
)";

std::string edited(std::string_view from, std::string_view to) {
  std::string text(kSource);
  return text.replace(text.find(from), from.size(), to);
}

struct Subject {
  bool read(const std::string& text) { return editable.readEdit(text, verifyFunction); }
  bool isAs(std::string_view text) {
    return printModule(editable.module()) == printModule(*parseModule(text, {}, warnings));
  }
  uint32_t lastLineOfSecond() const {
    const Function& second = *editable.module().body(editable.module().findGlobal("second"));
    return second[second.terminator(second.entry())].line;
  }

  std::vector<Diagnostic> warnings;
  EditableModule editable{kSource, {}, warnings};
};

TEST_CASE("an edit within a body is read alone, and later lines move") {
  Subject subject;
  const std::string longer = edited("%y = add i32 %x, 1", "%w = load i32, ptr @count\n\n  %y = sub i32 %x, %w");
  REQUIRE(subject.read(longer));
  CHECK(subject.isAs(longer));
  CHECK(subject.lastLineOfSecond() == 11);
  std::string both = longer;
  both.replace(both.find("mul"), 3, "xor");
  REQUIRE(subject.read(both));
  CHECK(subject.isAs(both));
}

TEST_CASE("a wrong or a wider edit leaves the module as it was") {
  Subject subject;
  for (const std::string& text :
       {edited("%x, 1", "%x,"), edited("%x, 1", "%y, 1"), edited("global i32 0", "global i32 1"),
        edited("ret i32 %y", "ret i32 %y\n}\ndefine void @third() {\n ret void"),
        edited("%room = alloca [7 x i8]", "")}) {
    CHECK_FALSE(subject.read(text));
    CHECK(subject.isAs(kSource));
  }
  CHECK(subject.read(edited("%x, 1", "%x, 5")));
}

TEST_CASE("an edit that names a new global spoils the module") {
  Subject subject;
  CHECK_THROWS_AS(subject.read(edited("add i32 %x, 1", "load i32, ptr @other")), EditableModule::Spoiled);
}

}  // namespace
}  // namespace passlens

// A watched run finds each kind of broken promise, and says nothing of a near twin that keeps it.
#include <array>
#include <catch2/catch_test_macros.hpp>

#include "core/interpret/interpreter.h"
#include "core/text/read/parser.h"
#include "core/verify/verifier.h"

namespace passlens {
namespace {

// The program has `kept` or `broken` in the place of `$`.
struct Case {
  const char* program;
  const char* kept;
  const char* broken;
  const char* complaint;
};

// The fault with its line, or else the first warning.
std::string complaintOf(std::string source, const char* filling, Strictness strictness) {
  source.replace(source.find('$'), 1, filling);
  source += "\n@g = global [4 x i32] zeroinitializer  @h = global ptr null  @c = constant i32 1";
  std::vector<Diagnostic> diagnostics;
  const std::unique_ptr<Module> module = parseModule(source, {}, diagnostics);
  verifyModule(*module);
  const Execution run = interpret(*module, module->findGlobal("f"), {}, {}, {}, strictness);
  if (!run.isFinished()) {
    return std::to_string(run.line) + ": " + run.message.substr(run.message.find(": ") + 2);
  }
  return run.warnings.empty() ? "" : run.warnings[0].message;
}

void checkAll(std::initializer_list<Case> cases, Strictness strictness = Strictness::Initialization) {
  for (const auto& [program, kept, broken, complaint] : cases) {
    CAPTURE(program, broken);
    CHECK(complaintOf(program, kept, strictness) == "");
    CHECK(complaintOf(program, broken, strictness) == complaint);
  }
}

TEST_CASE("poison names its cause in a plain run, also after a stay in memory") {
  constexpr std::array<const char*, 3> kCauses[] = {
      {"add nuw nsw i8 126, 1", "add nuw nsw i8 127, 1", "breaks 'nsw'"},
      {"sub nuw nsw i8 1, 1", "sub nuw nsw i8 0, 1", "breaks 'nuw'"},
      {"trunc nuw i16 255 to i8", "trunc nuw i16 256 to i8", "breaks 'nuw'"},
      {"lshr exact i8 2, 1", "lshr exact i8 3, 1", "breaks 'exact'"},
      {"or disjoint i8 2, 1", "or disjoint i8 3, 1", "breaks 'disjoint'"},
      {"zext nneg i4 7 to i8", "zext nneg i4 8 to i8", "breaks 'nneg'"},
      {"shl nsw i8 0, 7", "shl nsw i8 0, 8", "shifts by the width or more"},
      {"fptosi double 127.0 to i8", "fptosi double 128.0 to i8", "converts a number that does not fit"},
      {"extractelement <2 x i8> splat (i8 1), i32 1", "extractelement <2 x i8> splat (i8 1), i32 2",
       "names a lane that the vector lacks"},
      {"call i8 @llvm.abs.i8(i8 -128, i1 false)", "call i8 @llvm.abs.i8(i8 -128, i1 true)",
       "gives llvm.abs an operand that it excludes"}};
  for (const auto& [kept, broken, cause] : kCauses) {
    const std::string complaint = std::string("4: a branch on poison, since line 2 ") + cause;
    checkAll(
        {{"define void @f() { %unused = add nsw i8 127, 127\n%x = $\n"
          "%p = alloca i8  store i8 %x, ptr %p  call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr %p, i64 1, i1 false)\n"
          "%y = load i8, ptr @g  %c = icmp eq i8 %y, 9  br i1 %c, label %a, label %a  a: ret void }",
          kept, broken, complaint.c_str()}},
        Strictness::Plain);
  }
  checkAll({{"define i1 @f() { %r = icmp samesign ult i8 1, $\nret i1 %r }", "2", "-2",
             "the result is poison, since line 1 breaks 'samesign'"},
            {"define float @f() { %r = fdiv nnan ninf float 1.0, $\nret float %r }", "2.0", "0.0",
             "the result is poison, since line 1 breaks 'ninf'"}},
           Strictness::Plain);
}

TEST_CASE("a getelementptr keeps to its flags") {
  const char* loading =
      "define i32 @f() { %p = getelementptr $\n%q = getelementptr i8, ptr %p, i64 -8\n"
      "%r = load i32, ptr %q  ret i32 %r }";
  const char* returning = "define ptr @f() { %p = getelementptr $\nret ptr %p }";
  checkAll({
      {loading, "inbounds i32, ptr @g, i64 4", "inbounds i32, ptr @g, i64 5",
       "3: an address depends on poison, since line 1 breaks 'inbounds'"},
      {loading, "[4 x i32], ptr @g, i64 -1, i64 6", "inbounds [4 x i32], ptr @g, i64 -1, i64 6",
       "3: an address depends on poison, since line 1 breaks 'inbounds'"},
      {returning, "inbounds i8, ptr null, i64 0", "inbounds i8, ptr null, i64 1",
       "the result is poison, since line 1 breaks 'inbounds'"},
      {returning, "nusw i32, ptr @g, i64 -9", "nusw i32, ptr @g, i64 4611686018427387904",
       "the result is poison, since line 1 breaks 'nusw'"},
      {returning, "nuw i32, ptr @g, i64 9", "nuw i32, ptr @g, i64 -1",
       "the result is poison, since line 1 breaks 'nuw'"},
      {"define void @f() { %unused = getelementptr inbounds i8, ptr @g, i64 -1\n"
       "%a = ptrtoint ptr @g to i64  %b = ptrtoint ptr @h to i64  %d = sub i64 %b, %a  %sum = add i64 %a, %d\n"
       "%p = $  store i8 0, ptr %p  ret void }",
       "inttoptr i64 %sum to ptr", "getelementptr i8, ptr @g, i64 %d",
       "3: a write uses a pointer that is based on another object, or on one that is gone"},
  });
}

TEST_CASE("attributes and metadata hold of values") {
  checkAll({
      {"define ptr @id(ptr nonnull %p) { ret ptr %p }\ndefine ptr @f() { %r = call ptr @id(ptr $) ret ptr %r }", "@g",
       "null", "the result is poison, since line 2 breaks 'nonnull', promised on line 1"},
      {"define void @use(ptr %p) { ret void }\n"
       "define void @f() { %p = getelementptr i8, ptr @g, i64 $  call void @use(ptr noundef align 8 %p) ret void }",
       "8", "4", "2: poison breaks 'noundef', promised on line 2, since line 2 breaks 'align', promised on line 2"},
      {"define range(i8 -2, 3) i8 @f() {\nret i8 $ }", "-2", "3",
       "the result is poison, since line 2 breaks 'range(i8 -2, 3)', promised on line 1"},
      {"define nofpclass(nan nzero) float @f() {\nret float $ }", "0.0", "-0.0",
       "the result is poison, since line 2 breaks 'nofpclass(nan nzero)', promised on line 1"},
      {"define float @f() { %r = select ninf i1 true, float $, float 1.0  ret float %r }", "2.0", "0x7FF0000000000000",
       "the result is poison, since line 1 breaks 'ninf'"},
      {"define void @use(ptr dereferenceable($) %p) { ret void }\ndefine void @f() { call void @use(ptr @g) ret void }",
       "16", "17", "2: a pointer breaks 'dereferenceable', promised on line 1"},
      {"define dereferenceable_or_null(8) ptr @f() {\nret ptr $ }", "null", "@c",
       "2: a pointer breaks 'dereferenceable_or_null', promised on line 1"},
      {"define void @use(i8 noundef %x) { ret void }\ndefine void @f() { call void @use(i8 $) ret void }", "0", "undef",
       "2: an uninitialized value breaks 'noundef', promised on line 1"},
      {"define i32 @f() { %r = load i32, ptr @c, !range !{i32 -9, i32 -5, i32 $, i32 4}  ret i32 %r }", "1", "2",
       "the result is poison, since line 1 breaks '!range', promised on line 1"},
      {"define ptr @f() { store ptr $, ptr @h\n%r = load ptr, ptr @h, !nonnull !{}  ret ptr %r }", "@g", "null",
       "the result is poison, since line 2 breaks '!nonnull', promised on line 2"},
      {"define void @f() { store ptr @g, ptr @h\n%r = load ptr, ptr @h, !dereferenceable !{i64 $}  ret void }", "16",
       "20", "2: a pointer breaks '!dereferenceable', promised on line 2"},
      {"define void @f() { call void @llvm.assume(i1 true) [\"nonnull\"(ptr @g), \"align\"(ptr @g, i64 8, i64 $)] ret "
       "void }",
       "8", "4", "1: the assumption 'align' is false"},
      {"define void @f() { call void @llvm.assume(i1 true) [\"separate_storage\"(ptr @g, ptr $)] ret void }", "@h",
       "@g", "1: the assumption 'separate_storage' is false"},
  });
}

TEST_CASE("a call keeps to what its function's attributes say") {
  const auto with = [](const std::string& attributes, const char* kept, const char* broken,
                       const std::string& subject) {
    const std::string program = "define i32 @callee(ptr %p, i32 %n) " + attributes + " {\n$\nret i32 0 }\n" +
                                "define void @f() { %p = call ptr @calloc(i64 1, i64 8)\n" +
                                "call i32 @callee(ptr %p, i32 1) ret void }\n" +
                                "define void @put(ptr %p) { store i8 1, ptr %p  ret void }";
    const std::string complaint = subject + " breaks '" + attributes + "', promised on line 1";
    checkAll({{program.c_str(), kept, broken, complaint.c_str()}});
  };
  with("memory(none)", "%s = alloca i8  call void @put(ptr %s)  load i32, ptr @c", "load i32, ptr @g", "2: a read");
  with("memory(read)", "load i8, ptr %p", "call void @put(ptr %p)", "6: a write");
  with("memory(read)", "%m = call ptr @malloc(i64 1)  call void @put(ptr %m)", "call i32 @putchar(i32 10)",
       "2: output");
  with("memory(write)", "call void @put(ptr @g)  load i8, ptr @g", "load i8, ptr @g", "2: a read");
  with("memory(argmem: readwrite)",
       "%s = alloca ptr  store ptr %p, ptr %s  %q = load ptr, ptr %s  call void @put(ptr %q)", "call void @put(ptr @g)",
       "6: a write");
  with("memory(readwrite, argmem: none)", "call i64 @strlen(ptr @g)", "call i64 @strlen(ptr %p)", "2: a read");
  with("nofree", "%m = call ptr @malloc(i64 1)  call void @free(ptr %m)", "call void @free(ptr %p)", "2: freeing");
  with("willreturn", "", "call void @exit(i32 0)", "2: an exit");
  with("noreturn", "call void @exit(i32 0)", "", "3: a return");
  with("norecurse", "",
       "%c = trunc i32 %n to i1  br i1 %c, label %a, label %b  a: call i32 @callee(ptr %p, i32 0)  br label %b  b:",
       "2: a call");
  checkAll({
      {"define i8 @id(i8 returned %x) {\nret i8 $ }\ndefine void @f() { call i8 @id(i8 1) ret void }", "1", "2",
       "2: the result breaks 'returned', promised on line 1"},
      {"define ptr @make() memory($) { %m = call ptr @malloc(i64 1)\nret ptr %m }\ndefine void @f() { call ptr @make() "
       "ret void }",
       "inaccessiblemem: readwrite", "none", "2: an allocation breaks 'memory(none)', promised on line 1"},
      {"define void @put(ptr %p) { store i8 1, ptr %p  ret void }\n"
       "define void @f() { %s = alloca i8  tail call void @put(ptr $) ret void }",
       "@g", "%s", "1: a write of the caller's frame breaks 'tail', promised on line 2"},
      {"define fastcc void @callee() { ret void }\ndefine void @f() { call $ void @callee() ret void }", "fastcc", "",
       "2: a call does not have the calling convention of its callee on line 1"},
  });
}

TEST_CASE("a parameter's promises hold of all that is based on it") {
  const auto with = [](const std::string& attribute, const char* kept, const char* broken,
                       const std::string& complaint) {
    const std::string program = "define void @callee(ptr " + attribute + " %p, ptr %same) {\n" +
                                "%s = alloca ptr  store ptr %p, ptr %s  %a = load i64, ptr %s  %b = add i64 %a, 1  "
                                "%q = inttoptr i64 %b to ptr\n$\nret void }\n" +
                                "define void @f() { store ptr @c, ptr @h  call void @callee(ptr @g, ptr @g)\n" +
                                "%kept = load ptr, ptr @h  load i8, ptr %kept  store i8 0, ptr @g  ret void }";
    checkAll({{program.c_str(), kept, broken, complaint.c_str()}});
  };
  with("readonly", "load i8, ptr %q  store i8 1, ptr %same", "store i8 1, ptr %q",
       "3: a write breaks 'readonly', promised on line 1");
  with("readnone", "load i8, ptr %same", "call i64 @strlen(ptr %q)", "3: a read breaks 'readnone', promised on line 1");
  with("writeonly", "store i8 1, ptr %q  load i8, ptr %q", "load i8, ptr %q",
       "3: a read breaks 'writeonly', promised on line 1");
  with("captures(none)", "store ptr %same, ptr @h", "store ptr %q, ptr @h",
       "6: a read after the call breaks 'captures(none)', promised on line 1");
  with("initializes((0, 2), (3, 4))", "store i32 1, ptr %p  load i8, ptr %q", "store i16 1, ptr %p",
       "4: a return breaks 'initializes((0, 2), (3, 4))', promised on line 1");
  with("initializes((0, 2))", "load i8, ptr %same  store i16 1, ptr %p", "load i8, ptr %q  store i16 1, ptr %p",
       "3: a read breaks 'initializes((0, 2))', promised on line 1");
  with("noalias", "load i16, ptr %same  load i8, ptr %q", "store i16 1, ptr %same\nload i8, ptr %q",
       "4: a read breaks 'noalias', promised on line 1, since line 3 wrote the same memory through another pointer");
  with("noalias", "load i8, ptr @g  store i8 1, ptr %q", "load i16, ptr @g\nstore i8 1, ptr %q",
       "4: a write breaks 'noalias', promised on line 1, since line 3 read the same memory through another pointer");
  with("noalias", "load i16, ptr %p  load i8, ptr %q  store i8 1, ptr %q",
       "load i16, ptr @g  load i8, ptr %q  store i8 1, ptr %q",
       "3: a write breaks 'noalias', promised on line 1, since the same memory was read through another pointer");
  checkAll({
      {"define ptr @id(ptr captures($) %p) { ret ptr %p }\ndefine void @f() { %p = call ptr @id(ptr @g)  store i8 1, "
       "ptr %p  ret void }",
       "ret: address, provenance", "address",
       "2: a write after the call breaks 'captures(address)', promised on line 1"},
      {"define void @keep(ptr captures(read_provenance) %p) { store ptr %p, ptr @h  ret void }\n"
       "define void @f() { call void @keep(ptr @g)  %p = load ptr, ptr @h  $  ret void }",
       "load i8, ptr %p", "store i8 1, ptr %p",
       "2: a write after the call breaks 'captures(read_provenance)', promised on line 1"},
      {"define void @inner(ptr noalias %p) { store i8 1, ptr %p  ret void }\n"
       "define void @outer(ptr noalias %p) { store i8 2, ptr %p  call void @inner(ptr $)  store i8 3, ptr %p  ret void "
       "}\n"
       "define void @f() { store i8 4, ptr @g  call void @outer(ptr @g)  call void @outer(ptr @g)  ret void }",
       "%p", "@g",
       "1: a write breaks 'noalias', promised on line 2, since line 2 wrote the same memory through another pointer"},
      {"define void @copy(ptr noalias %to, ptr $ %from) { %x = load i8, ptr %from  store i8 %x, ptr %to  ret void }\n"
       "define void @f() { call void @copy(ptr @g, ptr @g) ret void }",
       "byval(i8)", "",
       "1: a write breaks 'noalias', promised on line 1, since line 1 read the same memory through another pointer"},
      {"define noalias ptr @make() { %new = call ptr @malloc(i64 1)  ret ptr $ }\n"
       "define void @f() { %p = call ptr @make()  %q = call ptr @make()  store i8 1, ptr %p\nstore i8 2, ptr %q  ret "
       "void }",
       "%new", "@g",
       "3: a write breaks 'noalias', promised on line 1, since line 2 wrote the same memory through another pointer"},
      {"define void @use(ptr writable dereferenceable(4) %p) { ret void }\ndefine void @f() { call void @use(ptr $) "
       "ret void }",
       "@g", "@c", "2: a constant breaks 'writable', promised on line 1"},
      {"define void @use(ptr $ %p) { store i8 1, ptr %p\nret void }\n"
       "define i8 @f() { call void @use(ptr @g)  %r = load i8, ptr @g  ret i8 %r }",
       "", "dead_on_return", "the result is poison, since line 2 ends what 'dead_on_return' on line 1 names"},
  });
}

TEST_CASE("scopes, invariants and lifetimes hold of memory") {
  const char* scoped =
      "define void @f() { store i8 1, ptr @g, !alias.scope !1\n$  ret void }\n"
      "!0 = distinct !{!0}  !1 = !{!2, !3}  !2 = distinct !{!2, !0}  !3 = distinct !{!3, !0}  !4 = !{!2}";
  const char* unscoped =
      "2: a read breaks '!noalias', promised on line 2, since line 1 wrote the same memory through another pointer";
  checkAll({
      {scoped, "load i8, ptr @g, !noalias !4", "load i8, ptr @g, !noalias !1", unscoped},
      {scoped, "call void @llvm.experimental.noalias.scope.decl(metadata !4)  load i8, ptr @g, !noalias !1",
       "call void @llvm.memcpy.p0.p0.i64(ptr @h, ptr @g, i64 1, i1 false), !noalias !1", unscoped},
      {"define void @f() { e: br label %l  l: %again = phi i1 [true, %e], [false, %l]  load i8, ptr @g, !noalias !1\n"
       "$  store i8 1, ptr @g, !alias.scope !1  br i1 %again, label %l, label %d  d: ret void }\n"
       "!0 = distinct !{!0}  !1 = !{!2}  !2 = distinct !{!2, !0}",
       "call void @llvm.experimental.noalias.scope.decl(metadata !1)", "",
       "2: a write breaks '!noalias', promised on line 1, since line 1 read the same memory through another pointer"},
      {"define void @f() { load i8, ptr @g, !invariant.load !{}\nstore i8 1, ptr $  ret void }", "@h", "@g",
       "2: a write breaks '!invariant.load', promised on line 1"},
      {"define void @f() { store i8 1, ptr $\nload i8, ptr @g, !invariant.load !{}  ret void }", "@h", "@g",
       "2: a read breaks '!invariant.load', promised on line 2, since line 1 wrote the same memory"},
      {"define void @f() { %i = call ptr @llvm.invariant.start.p0(i64 4, ptr @g)\n$  store i8 1, ptr @g  ret void }",
       "call void @llvm.invariant.end.p0(ptr %i, i64 4, ptr @g)", "",
       "2: a write breaks 'llvm.invariant.start', promised on line 1"},
      {"define void @f() { %s = alloca i8\n$  store i8 1, ptr %s  call void @llvm.lifetime.start.p0(ptr %s)  ret void "
       "}",
       "call void @llvm.lifetime.start.p0(ptr %s)", "",
       "2: a write is outside the lifetime markers of the slot of line 1"},
      {"define ptr @slot(ptr %old) { %s = alloca i8  %c = icmp eq ptr %old, null  %p = select i1 %c, ptr %s, ptr %old\n"
       "store i8 1, ptr %p  ret ptr %s }\ndefine void @f() { %p = call ptr @slot(ptr null)  call ptr @slot(ptr $)  ret "
       "void }",
       "@g", "%p", "2: a write uses a pointer that is based on another object, or on one that is gone"},
  });
}

}  // namespace
}  // namespace passlens

// What each function of the C and C++ libraries takes, gives and does. `inferattrs`, the folding of calls, the removal
// of allocations and the interpreter all read this one table.
#pragma once

#include "core/ir/function.h"

namespace passlens {

// The functions that some pass tells apart.
// clang-format off
enum class LibraryFunction : uint8_t {
  Other,
  Memcpy, Mempcpy, Memmove, Memset, Bzero, Memcmp, Memchr,
  Strlen, Strnlen, Strcmp, Strncmp, Strchr, Strrchr, Strstr, Strspn, Strcspn, Strpbrk,
  Strcpy, Stpcpy, Strncpy, Strcat,
  Printf, Fprintf, Sprintf, Snprintf, Puts, Fputs, Fwrite,
  Malloc, Calloc, AlignedAlloc, Realloc, Strdup, Free, New, AlignedNew, Delete,
  Abs, IsDigit, IsAscii, ToAscii,
  // The entry's intrinsic, on `float` or `double`.
  Math,
};
// clang-format on

// All but the last return, and do not unwind.
enum class LibraryEffect : uint8_t {
  // It touches only what its signature says.
  Arguments,
  // That, and it may set `errno`.
  Errno,
  // That, and the heap's own records.
  Heap,
  // Anything, and it may wait for ever; but it neither unwinds nor frees.
  Stream,
  Unknown,
};

struct LibraryEntry {
  // Separated by commas. All do the same, so the first may stand for the others.
  std::string_view names;
  // The result and then each parameter:
  //   v  nothing       i  int          z  size_t        n  any integer      f  the function's type of float
  //   p  a pointer     a  a new allocation              .  more arguments   *  whatever follows
  //   r, w, u  a pointer that is read, written or both, and not kept; in capitals, the result may point there too
  std::string_view signature;
  LibraryEffect effect;
  LibraryFunction function = LibraryFunction::Other;
  Intrinsic intrinsic = Intrinsic::None;

  std::string_view plainName() const { return names.substr(0, names.find(',')); }
};

// Each is null where there is no such entry.
const LibraryEntry* findLibraryEntry(std::string_view name);
// Of a declaration whose type is what the entry says.
const LibraryEntry* libraryEntryOf(const Module& module, GlobalId function);
// Of a plain call or invoke that may be taken to reach the library.
const LibraryEntry* libraryEntryOfCall(const Function& function, ValueId call);

// Whether the module has a way to look at `errno`. If not, that is as good as memory which it cannot name.
bool namesErrno(const Module& module);
// Gives a declaration the attributes that follow from its entry, and says whether any was new.
bool addLibraryAttributes(Module& module, GlobalId function, const LibraryEntry& entry);
// For a call that a pass makes up in this function. No id where it may not.
GlobalId declareLibraryFunction(Function& caller, std::string_view name);

}  // namespace passlens

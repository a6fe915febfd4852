// Writes the text of one function's body. What cannot be reached is left out.
#pragma once

#include "core/c/source/sources.h"
#include "core/c/tree/arena.h"
#include "core/support/hash_index.h"

namespace passlens::c {

// For a struct or an array it is the address, with its alignment. For a complex number, `type` is that of each part.
struct Value : WordPair {
  std::string_view imaginary;
  uint32_t alignment = 0;
};

inline Value pointerValue(std::string_view address, uint32_t alignment = 0) {
  return {{"ptr", address}, {}, alignment};
}

struct Block {
  std::string_view name;
  bool isTarget = false;
};

// The compiler takes no more.
constexpr size_t kMostIrBytes = size_t{64} << 20;

// Thrown at the line that passes that limit.
struct TooMuchIr {
  Span span;
};

// IR, with a span for each line.
struct Lines {
  void add(Span span, std::string_view pattern, Fillers fillers = {});
  void append(const Lines& more);

  std::string text;
  List<Span> spans;
};

// With its `%` or `@`, and with quotes if it needs them.
std::string_view spellName(Arena& arena, char sigil, std::string_view name);
std::string escapeBytes(std::string_view bytes);

// A value, and the block that hands it on.
struct Incoming {
  Value value;
  const Block* block;
};

class Writer {
 public:
  explicit Writer(Arena& arena) : arena_(arena) {}

  // Forgets the last function.
  void begin();
  void finish(Lines& output);
  // As LLVM does, it adds a number to a name that is taken.
  std::string_view newName(std::string_view hint);

  // With no hint, the value gets a number.
  Value compute(std::string_view hint, std::string_view type, std::string_view pattern, Fillers fillers);
  void emit(std::string_view pattern, Fillers fillers = {});
  void terminate(std::string_view pattern, Fillers fillers = {});
  Value allocate(std::string_view hint, std::string_view type, uint32_t alignment);

  Value load(std::string_view hint, std::string_view type, const Value& address);
  void store(const Value& value, const Value& address);
  Value offset(std::string_view hint, const Value& address, uint64_t bytes);
  Value resize(std::string_view hint, const Value& value, uint32_t fromBits, uint32_t toBits, bool isSigned);
  Value number(std::string_view type, int64_t value) { return {{type, arena_.fill("{}", {value})}}; }
  std::string_view integerType(uint64_t bits);

  Block* newBlock(std::string_view hint) { return arena_.make<Block>({newName(hint)}); }
  // What went before falls into it. Unless something leads there, or `mayBeTarget`, all up to the next is left out.
  void place(Block* block, bool mayBeTarget = false);
  void jump(Block* target, std::string_view suffix = {});
  void branch(const Value& condition, Block* whenTrue, Block* whenFalse, std::string_view suffix = {});
  bool isOpen() const { return current_ != nullptr; }
  // Its block is null where this cannot be reached.
  Incoming handOn(const Value& value) const { return {value, current_}; }
  Value merge(std::string_view hint, std::string_view type, std::span<const Incoming> incoming);

  // Of the lines from now on.
  Span span;

 private:
  Arena& arena_;
  Lines allocations_;
  Lines body_;
  const Block* current_ = nullptr;
  List<std::string_view> names_;
  HashIndex nameIndex_;
  uint32_t numberCount_ = 0;
  uint32_t suffixCount_ = 0;
};

}  // namespace passlens::c

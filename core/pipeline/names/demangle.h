// The names that C++ and Rust symbols have in the source, to find functions by. A full demangler is a
// large download, and a page could not fetch one in the middle of a call; these read names and types, and no
// expression.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

namespace passlens {

// For `int ns::Box<int>::get<char>(char) const`. Parts that cannot be read are empty.
struct SourceName {
  // "ns::Box::get"
  std::string bare;
  // "ns::Box<int>::get<char>"
  std::string full;
  // "int"; only a template's symbol has it.
  std::string result;
  // "(char)"
  std::string parameters;
  // " const"; or the hash of a Rust symbol.
  std::string qualifiers;
  // Reading stopped, at an expression perhaps.
  bool isCutShort = false;

  std::string signature() const { return (result.empty() ? "" : result + " ") + full + parameters + qualifiers; }
};

std::optional<SourceName> demangleCpp(std::string_view symbol);
std::optional<SourceName> demangleRust(std::string_view symbol);

// What both read with. A symbol can refer to its own parts, so depth and length are bounded.
class SymbolReader {
 protected:
  static constexpr size_t kLongestText = 8192;

  struct Unreadable {};

  class Nesting {
   public:
    explicit Nesting(SymbolReader& reader) : reader_(reader) {
      require(++reader.depth_ < 64 && ++reader.parts_ < 4096);
    }
    ~Nesting() { --reader_.depth_; }

   private:
    SymbolReader& reader_;
  };

  explicit SymbolReader(std::string_view symbol) : rest_(symbol) {}

  static void require(bool condition) {
    if (!condition) {
      throw Unreadable{};
    }
  }
  static void appendItem(std::string& list, const std::string& item) {
    list.append(list.empty() || item.empty() ? "" : ", ").append(item);
    require(list.size() < kLongestText);
  }

  bool sees(std::string_view letters) const {
    return !rest_.empty() && letters.find(rest_[0]) != std::string_view::npos;
  }
  bool seesDigit() const { return sees("0123456789"); }
  bool skip(std::string_view prefix) {
    const bool isThere = rest_.starts_with(prefix);
    rest_.remove_prefix(isThere ? prefix.size() : 0);
    return isThere;
  }
  std::string take(size_t count) {
    require(count <= rest_.size());
    rest_.remove_prefix(count);
    return {rest_.data() - count, count};
  }
  std::string takeUntil(char end) {
    std::string text = take(rest_.find(end));
    take(1);
    return text;
  }
  size_t takeNumber() {
    size_t number = 0;
    while (seesDigit()) {
      number = std::min<size_t>((number * 10) + (take(1)[0] - '0'), 1U << 28);
    }
    return number;
  }

  std::string_view rest_;

 private:
  int depth_ = 0;
  int parts_ = 0;
};

}  // namespace passlens

#include "core/pipeline/plan/pass_list.h"

#include <algorithm>
#include <array>

#include "core/schema/options.h"

namespace passlens {
namespace {

constexpr std::array<std::string_view, 6> kWrappers = {"module", "cgscc", "function", "loop", "loop-mssa", "devirt"};

class PassListReader {
 public:
  explicit PassListReader(std::string_view list) : list_(list), rest_(list) {}

  std::vector<PassMention> read() {
    std::vector<PassMention> mentions;
    if (atEnd()) {
      return mentions;
    }
    size_t openWrappers = 0;
    while (true) {
      PassMention mention = readMention();
      if (!accept('(')) {
        mentions.push_back(std::move(mention));
      } else if (std::find(kWrappers.begin(), kWrappers.end(), mention.name) == kWrappers.end()) {
        failUnknown("pass wrapper", mention.name, kWrappers);
      } else if (!accept(')')) {
        ++openWrappers;
        continue;
      }
      while (openWrappers > 0 && accept(')')) {
        --openWrappers;
      }
      if (atEnd() && openWrappers == 0) {
        return mentions;
      }
      if (!accept(',')) {
        fail(openWrappers > 0 ? "')' or ','" : "','");
      }
    }
  }

 private:
  bool atEnd() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty();
  }

  bool accept(char mark) {
    if (atEnd() || rest_.front() != mark) {
      return false;
    }
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view readWord(const char* expected) {
    const std::string_view word = atEnd() ? "" : rest_.substr(0, rest_.find_first_of(" \t\r\n,;()<>="));
    if (word.empty()) {
      fail(expected);
    }
    rest_.remove_prefix(word.size());
    return word;
  }

  PassMention readMention() {
    PassMention mention{readWord("a pass")};
    if (!accept('<') || accept('>')) {
      return mention;
    }
    do {
      const std::string_view name = readWord("a parameter");
      mention.arguments.push_back({name, accept('=') ? readWord("a value") : ""});
    } while (accept(';') || accept(','));
    if (!accept('>')) {
      fail("'>'");
    }
    return mention;
  }

  [[noreturn]] void fail(const char* expected) {
    const std::string place = atEnd() ? "at the end of" : "before " + quoted(rest_) + " in";
    throw OptionError{std::string("expected ") + expected + " " + place + " the pass list " + quoted(list_)};
  }

  std::string_view list_;
  std::string_view rest_;
};

}  // namespace

std::vector<PassMention> parsePassList(std::string_view list) {
  return PassListReader(list).read();
}

}  // namespace passlens

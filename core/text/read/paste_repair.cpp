#include "core/text/read/paste_repair.h"

#include <algorithm>

#include "core/support/sort.h"
#include "core/support/text.h"
#include "core/text/lexer.h"

namespace passlens {
namespace {

constexpr size_t kNone = std::string_view::npos;

std::string_view withoutIndent(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

bool startsWithListed(std::string_view text, std::string_view prefixes) {
  while (!prefixes.empty()) {
    if (text.starts_with(takeUntil(prefixes, '|'))) {
      return true;
    }
  }
  return false;
}

// A banner, a line that a shell or an interpreter starts with its prompt, or what Kaleidoscope says around its IR.
bool isTranscript(std::string_view line) {
  if (startsWithListed(line,
                       "***|$ |% |# |> |>>> |\u276f |\u279c |In [|Out[|(gdb)|(lldb)|PS |Read function definition:|"
                       "Read top-level expression:|Read extern:|Evaluated to |Running pass|Running analysis")) {
    return true;
  }
  // As `julia>`, `C:\work>` and `me@host:~/work$`, perhaps after the name of an environment, or in brackets.
  const size_t close = line.starts_with('(') || line.starts_with('[') ? line.find_first_of(")]") : kNone;
  std::string_view rest = close == kNone ? line : withoutIndent(line.substr(close + 1));
  const std::string_view first = takeUntil(rest, ' ');
  const bool startsAsIr =
      first.empty() || std::string_view("%@!<;\"").find(first[0]) != kNone || first.starts_with("c\"");
  const bool hasHost = first.find('@') != kNone;
  return !startsAsIr && (first.find('>') != kNone || first.ends_with('$') || (hasHost && first.ends_with('#')) ||
                         (hasHost && rest.find(" % ") != kNone));
}

// Where IR goes on in such a line, as after Kaleidoscope's "Read function definition:".
size_t startOfIr(std::string_view line) {
  const size_t start = std::min({line.find("define "), line.find("declare "), line.find("; ModuleID")});
  const bool isIr = start != kNone && (line[start] == ';' || line.find('@', start) != kNone);
  return isIr ? start : line.size();
}

size_t afterClosingParenthesis(std::string_view text, size_t open) {
  uint32_t depth = 0;
  for (size_t index = open; index < text.size(); ++index) {
    depth += text[index] == '(' ? 1 : 0;
    if (text[index] == ')' && --depth == 0) {
      return index + 1;
    }
  }
  return kNone;
}

// The text follows an `@`. The IR's own list is the first in parentheses after which no C++ name could go on.
std::string_view nameBeforeArguments(std::string_view text) {
  for (size_t open = text.find('('); open != kNone;) {
    const size_t end = afterClosingParenthesis(text, open);
    if (end == kNone) {
      break;
    }
    const std::string_view rest = text.substr(end);
    const bool endsCall =
        rest.empty() || rest.starts_with(", !") || rest[0] == ' ' || rest[0] == '{' || rest[0] == '\r';
    const std::string_view name = text.substr(0, open);
    const bool isInName = startsWithListed(rest, " const| volatile| &| (| [clone| >") || name.ends_with("decltype") ||
                          name.ends_with("decltype ");
    if (endsCall && !isInName) {
      return name;
    }
    open = text.find('(', end);
  }
  return {};
}

// The name that a line defines, declares or calls, if that is a global's.
std::string_view globalNamedBy(std::string_view line) {
  if (line.starts_with('@') || line.starts_with('$')) {
    const size_t end = line.find(" = ");
    return end == kNone ? std::string_view() : line.substr(1, end - 1);
  }
  const size_t sigil = line.find('@');
  const std::string_view before = line.substr(0, sigil);
  const bool namesFunction =
      startsWithListed(line, "define |declare ") || before.find("call ") != kNone || before.find("invoke ") != kNone;
  // An indirect call's first global is among its arguments.
  const bool isArgument = std::ranges::count(before, '(') != std::ranges::count(before, ')');
  return sigil != kNone && namesFunction && !isArgument ? nameBeforeArguments(line.substr(sigil + 1)) : "";
}

bool looksDemangled(std::string_view name) {
  const bool hasSign = name.find_first_of("(<[") != kNone || name.find("::") != kNone || name.find(" for ") != kNone;
  return hasSign && !name.starts_with('"') && (name.find('%') == kNone || name.find("operator%") != kNone);
}

// Among sorted names, the longest that the text starts with.
std::string_view longestPrefix(std::span<const std::string_view> names, std::string_view text) {
  for (auto after = std::ranges::upper_bound(names, text); after != names.begin();
       after = std::ranges::upper_bound(names, text)) {
    const std::string_view before = *(after - 1);
    if (text.starts_with(before)) {
      return before;
    }
    text = text.substr(0, static_cast<size_t>(std::ranges::mismatch(text, before).in1 - text.begin()));
  }
  return {};
}

void appendQuoted(std::string& text, std::string_view name) {
  text += '"';
  for (const char letter : name) {
    text += letter == '"' ? std::string_view("\\22") : std::string_view(&letter, 1);
  }
  text += '"';
}

}  // namespace

bool dropTranscript(std::string& text, std::vector<Diagnostic>& warnings) {
  uint32_t firstDropped = 0;
  bool isInBody = false;
  std::string_view rest = text;
  for (uint32_t number = 1; !rest.empty(); ++number) {
    std::string_view line = withoutIndent(takeUntil(rest, '\n'));
    if (!isInBody && isTranscript(line)) {
      const size_t length = startOfIr(line);
      std::fill_n(text.begin() + (line.data() - text.data()), length, ' ');
      line.remove_prefix(length);
      firstDropped = firstDropped != 0 ? firstDropped : number;
    }
    isInBody = (isInBody || line.starts_with("define ")) && !line.starts_with('}');
  }
  if (firstDropped != 0) {
    warnings.push_back({Severity::Warning, "banners and prompts, such as this line, are skipped", firstDropped, 1});
  }
  return firstDropped != 0;
}

bool quoteDemangledNames(std::string& text, std::vector<Diagnostic>& warnings) {
  std::vector<std::string_view> names;
  uint32_t firstLine = 0;
  std::string_view rest = text;
  for (uint32_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = withoutIndent(takeUntil(rest, '\n'));
    if (const std::string_view name = line.starts_with(';') ? "" : globalNamedBy(line); looksDemangled(name)) {
      names.push_back(name);
      firstLine = firstLine != 0 ? firstLine : number;
    }
  }
  if (names.empty()) {
    return false;
  }
  sortStably(names);
  std::string mended;
  bool isInString = false;
  for (rest = text; !rest.empty();) {
    const char letter = rest[0];
    const bool isSigil = !isInString && (letter == '@' || letter == '$');
    rest.remove_prefix(1);
    mended += letter;
    isInString = letter != '\n' && isInString != (letter == '"');
    const std::string_view name = isSigil ? longestPrefix(names, rest) : "";
    if (!name.empty() && (name.size() == rest.size() || !isNameCharacter(rest[name.size()]))) {
      appendQuoted(mended, name);
      rest.remove_prefix(name.size());
    }
  }
  warnings.push_back({Severity::Warning,
                      "the names here are demangled, and are taken as they stand, so the code would not link; for the "
                      "real symbols, turn off 'Demangle Symbols' in Compiler Explorer",
                      firstLine, 1});
  text = std::move(mended);
  return true;
}

}  // namespace passlens

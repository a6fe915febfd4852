#include "core/machine/ir/assembly_syntax.h"

#include "core/support/diagnostics.h"
#include "core/support/text.h"

namespace passlens {

namespace {

[[noreturn]] void refuseField(std::string_view field, uint32_t line) {
  constexpr size_t kLongestShown = 24;
  failUnsupported("inline assembly has no field '$" + std::string(field.substr(0, kLongestShown)) + "'", line);
}

// Takes "N", "{N}", "{N:m}" or "{:name}" off the text.
TemplatePart takeField(std::string_view& text, std::string_view comment, uint32_t line) {
  const bool isBraced = text.starts_with('{');
  const size_t end = isBraced ? text.find('}') : std::min(text.find_first_not_of("0123456789"), text.size());
  if (end == std::string_view::npos || end == 0) {
    refuseField(text.substr(0, text.find_first_of(" ,\t\n")), line);
  }
  const std::string_view field = text.substr(0, isBraced ? end + 1 : end);
  text.remove_prefix(field.size());
  if (field == "{:uid}") {
    return {.isUniqueNumber = true};
  }
  if (field == "{:comment}" || field == "{:private}") {
    return {.text = field == "{:comment}" ? comment : ".L"};
  }
  std::string_view modifier = isBraced ? field.substr(1, field.size() - 2) : field;
  const std::optional<uint32_t> number = wholeNumber(takeUntil(modifier, ':'));
  if (!number || modifier.size() > 1) {
    refuseField(field, line);
  }
  return {.operand = number, .modifier = modifier.empty() ? '\0' : modifier[0]};
}

}  // namespace

std::vector<TemplatePart> readTemplate(std::string_view text, bool isIntel, std::string_view comment, uint32_t line) {
  std::vector<TemplatePart> parts;
  std::optional<uint32_t> alternative;
  const auto add = [&](const TemplatePart& part) {
    if (!alternative || *alternative == (isIntel ? 1 : 0)) {
      parts.push_back(part);
    }
  };
  while (true) {
    const size_t dollar = text.find('$');
    add({.text = text.substr(0, dollar)});
    if (dollar == std::string_view::npos) {
      break;
    }
    text.remove_prefix(dollar + 1);
    if (dropPrefix(text, "$")) {
      add({.text = isIntel ? "" : "$"});
    } else if (!alternative && dropPrefix(text, "(")) {
      alternative = 0;
    } else if (dropPrefix(text, "|")) {
      if (alternative) {
        ++*alternative;
      } else {
        add({.text = "|"});
      }
    } else if (dropPrefix(text, ")")) {
      if (!std::exchange(alternative, std::nullopt)) {
        add({.text = "}"});
      }
    } else {
      add(takeField(text, comment, line));
    }
  }
  if (alternative) {
    failUnsupported("inline assembly opens a choice of dialects with '$(' and does not close it", line);
  }
  return parts;
}

std::optional<uint32_t> registerNumber(std::string_view name, std::string_view stem, uint32_t limit) {
  const std::optional<uint32_t> number = dropPrefix(name, stem) ? wholeNumber(name) : std::nullopt;
  return number && *number < limit ? number : std::nullopt;
}

}  // namespace passlens

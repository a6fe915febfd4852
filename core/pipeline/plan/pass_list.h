// The syntax of a pass list: `name,name<key=1;key=2>,function(name)`. The wrappers are `opt`'s, and mean nothing here,
// since each pass knows what it runs on.
#pragma once

#include <string_view>
#include <vector>

namespace passlens {

// Its texts are views of the list.
struct PassMention {
  struct Argument {
    std::string_view name;
    // Empty where there is no `=`.
    std::string_view value;
  };

  std::string_view name;
  std::vector<Argument> arguments;
};

// Throws OptionError.
std::vector<PassMention> parsePassList(std::string_view list);

}  // namespace passlens

// One way to name an option, as the schema gives it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace passlens {

struct OptionSpelling {
  // A flag without its dashes.
  std::string_view name;
  // Each mention adds to it.
  bool isList;
  // The value that this spelling stands for, if it takes none.
  const char* fixedValue;
};

}  // namespace passlens

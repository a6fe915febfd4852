#pragma once

#include "core/c/source/request.h"

namespace passlens {

class DiskFiles final : public c::FileReader {
 public:
  // `-` is stdin.
  std::optional<std::string> read(const std::string& path) override;
};

// Throws OptionError if it cannot.
std::string readFile(const std::string& path);

}  // namespace passlens

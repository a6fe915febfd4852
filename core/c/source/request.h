// What a host asks of the front end.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace passlens::c {

enum class Language : uint8_t { C, Cuda };

class FileReader {
 public:
  // Nothing if there is no such file.
  virtual std::optional<std::string> read(const std::string& path) = 0;

 protected:
  ~FileReader() = default;
};

struct Request {
  // For `__FILE__`, and for the folder that `#include "..."` looks in first.
  std::string path;
  std::string text;
  Language language = Language::C;
  // They come before our own headers, except in CUDA and for <tgmath.h>.
  std::vector<std::string> includeFolders;
  // Each is `NAME` or `NAME=VALUE`, and the name may have parameters.
  std::vector<std::string> definitions;
  // With none, only our own headers can be included.
  FileReader* files = nullptr;
  // For CUDA C, as in 80 for sm_80.
  uint32_t gpu = 80;
};

}  // namespace passlens::c

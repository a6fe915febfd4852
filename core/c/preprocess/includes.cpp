#include "core/c/preprocess/includes.h"

#include "c_headers.h"
#include "core/support/spelling.h"
#include "core/support/text.h"

namespace passlens::c {
namespace {

constexpr size_t kLongestPath = 4096;

bool isAbsolutePath(std::string_view path) {
  return path.starts_with('/') || (path.size() > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\'));
}

// Without `.`, doubled slashes, and folders that a `..` leaves at once.
std::string shortestPath(std::string_view path) {
  std::string result = path.starts_with('/') ? "/" : "";
  size_t fixed = result.size();
  while (!path.empty()) {
    const std::string_view part = takeUntil(path, '/');
    if (part == ".." && result.size() > fixed) {
      result.resize(result.rfind('/', result.size() - 2) + 1);
    } else if (!part.empty() && part != ".") {
      result.append(part).append("/");
      fixed = part == ".." ? result.size() : fixed;
    }
  }
  return result;
}

const EmbeddedHeader* findEmbedded(std::string_view name) {
  const auto* found = std::ranges::find(kEmbeddedHeaders, name, &EmbeddedHeader::name);
  return found == std::end(kEmbeddedHeaders) ? nullptr : found;
}

// `<cstdio>` is C++'s name for `<stdio.h>`.
const EmbeddedHeader* findByCppName(std::string_view name) {
  return name.starts_with('c') ? findEmbedded(std::string(name.substr(1)) + ".h") : nullptr;
}

// passlens.cuh stands in for these.
bool isOfCudaToolkit(std::string_view name) {
  return isListed(
      "passlens.cuh,cuda.h,cuda_runtime.h,cuda_runtime_api.h,cuda_fp16.h,device_launch_parameters.h,device_functions.h,"
      "device_atomic_functions.h,math_functions.h,math_constants.h,vector_types.h,vector_functions.h",
      name);
}

const EmbeddedHeader* findForLanguage(std::string_view name, Language language) {
  if (isOfCudaToolkit(name)) {
    return language == Language::Cuda ? findEmbedded("passlens.cuh") : nullptr;
  }
  const EmbeddedHeader* embedded = findEmbedded(name);
  return embedded == nullptr && language == Language::Cuda ? findByCppName(name) : embedded;
}

}  // namespace

IncludedFile& Includes::add(std::string path, std::string text, Span includedAt, bool isSystem) {
  const StringId key = paths_.intern(shortestPath(path));
  const SourceFile& source = context_.sources.add(std::move(path), std::move(text), includedAt, isSystem);
  files_.push_back({source, SplicedText(source.text)});
  filesByPath_.grownTo(key) = &files_.back();
  return files_.back();
}

IncludedFile* Includes::findPath(std::string path, const HeaderName& header, bool isSystem) {
  context_.spend(context_.inclusions, 1, header.token);
  if (context_.request.files == nullptr || path.size() > kLongestPath) {
    return nullptr;
  }
  const std::string key = shortestPath(path);
  if (const StringId known = paths_.find(key)) {
    return filesByPath_.lookup(known);
  }
  context_.spend(context_.readBytes, key.size(), header.token);
  paths_.intern(key);
  std::optional<std::string> text = context_.request.files->read(path);
  if (!text) {
    return nullptr;
  }
  context_.spend(context_.keptBytes, text->size(), header.token);
  return &add(std::move(path), std::move(*text), header.token.span, isSystem || key.starts_with("/usr/"));
}

IncludedFile* Includes::findOurs(const HeaderName& header) {
  context_.spend(context_.inclusions, 1, header.token);
  const EmbeddedHeader* embedded = findForLanguage(header.name, context_.request.language);
  if (embedded == nullptr) {
    return nullptr;
  }
  const std::string path = "<" + std::string(embedded->name) + ">";
  if (IncludedFile* known = filesByPath_.lookup(paths_.find(shortestPath(path)))) {
    return known;
  }
  IncludedFile& file = add(path, std::string(embedded->text), header.token.span, true);
  file.isOurs = true;
  return &file;
}

FoundFile Includes::find(const HeaderName& header, const FoundFile& includer, bool isNext) {
  if (isAbsolutePath(header.name)) {
    return {findPath(header.name, header, false)};
  }
  const std::vector<std::string>& folders = context_.request.includeFolders;
  const auto pastOurs = static_cast<uint32_t>(folders.size() + 1);
  if (header.isQuoted && (!isNext || includer.nextFolder == 0)) {
    const SourceFile& from = includer.file->source;
    const std::string beside = from.path.substr(0, from.path.find_last_of("/\\") + 1) + header.name;
    if (IncludedFile* file = includer.file->isOurs ? findOurs(header) : findPath(beside, header, from.isSystem)) {
      return {file, includer.nextFolder};
    }
  }
  // For CUDA the real ones are C++, and glibc's <tgmath.h> needs a later gcc than we claim to be.
  const bool prefersOurs = context_.request.language == Language::Cuda || header.name == "tgmath.h";
  if (IncludedFile* file = prefersOurs ? findOurs(header) : nullptr) {
    return {file, pastOurs};
  }
  uint32_t index = isNext ? includer.nextFolder : 0;
  for (; index < folders.size(); ++index) {
    const std::string& folder = folders[index];
    const char* separator = folder.empty() || folder.ends_with('/') ? "" : "/";
    if (IncludedFile* file = findPath(folder + separator + header.name, header, false)) {
      return {file, index + 1};
    }
  }
  return {index < pastOurs ? findOurs(header) : nullptr, pastOurs};
}

void Includes::failMissing(const HeaderName& header) {
  const std::string& name = header.name;
  if (name.ends_with("intrin.h") || name.starts_with("arm_")) {
    context_.problems.refuse(header.token, header.token.span,
                             "the processor's own intrinsics, as in " + inQuotes(name) +
                                 ", are not supported; use types with the attribute 'vector_size', or give the IR from "
                                 "'clang -S -emit-llvm'");
  } else {
    context_.error(header.token, describeMissing(header));
  }
  throw Abandoned();
}

std::string Includes::describeMissing(const HeaderName& header) const {
  const std::string& name = header.name;
  const std::string message = "there is no header " + inQuotes(name);
  if (const EmbeddedHeader* embedded = findByCppName(name)) {
    return message + " in C, which calls it " + inQuotes(embedded->name);
  }
  if (isOfCudaToolkit(name)) {
    return message + " in C; choose CUDA as the language, or end the file's name in '.cu'";
  }
  // All names share their ending, and many their folder, so those do not make two alike.
  const std::string folder = name.substr(0, name.rfind('/') + 1);
  const auto stemOf = [&](std::string_view path) {
    return path.substr(0, path.rfind('.')).substr(std::min(folder.size(), path.rfind('.')));
  };
  std::vector<std::string_view> known;
  for (const EmbeddedHeader& embedded : kEmbeddedHeaders) {
    if (embedded.name == name + ".h" && name != "string") {
      return message + suggestion(embedded.name);
    }
    if (embedded.name.starts_with(folder) && embedded.name.ends_with(".h")) {
      known.push_back(stemOf(embedded.name));
    }
  }
  if (!header.isQuoted && (name.find('.') == std::string::npos || name == "bits/stdc++.h" || name == "iostream.h")) {
    return message + " in C; it looks like C++, which goes through clang: 'passlens FILE.cpp' runs it for you";
  }
  if (isListed("conio.h,windows.h", name)) {
    return message + ", which only Windows has";
  }
  if (const std::string_view nearest = nearestWord(stemOf(name), known); !nearest.empty()) {
    return message + suggestion(folder + std::string(nearest) + ".h");
  }
  return message + (context_.request.files == nullptr
                        ? "; only the standard ones are built in, and the command line reads others through -I"
                        : "; name its folder with -I");
}

}  // namespace passlens::c

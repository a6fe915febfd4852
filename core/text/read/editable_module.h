// A module with the reader that read it, so that an edit within one function's body need be read alone.
#pragma once

#include "core/text/read/parser.h"

namespace passlens {

class ModuleReader;

class EditableModule {
 public:
  // Thrown where an edit has left the module fit for no text. It must then be dropped.
  struct Spoiled {};

  // As `parseModule`.
  EditableModule(std::string_view source, const ParseOptions& options, std::vector<Diagnostic>& warnings);
  EditableModule(const EditableModule&) = delete;
  EditableModule& operator=(const EditableModule&) = delete;
  ~EditableModule();

  const Module& module() const { return *module_; }
  // Nothing else may be called after it.
  std::unique_ptr<Module> release() { return std::move(module_); }

  // True if the module is now what reading `source` afresh would give, but for unused strings and constants and the
  // order of their ids. False if it is as it was: the edit is wider than a body, or is wrong, or `verify` throws.
  bool readEdit(std::string_view source, void (*verify)(const Function& function));

 private:
  void readWhole(const ParseOptions& options, bool isFromViewer);
  void readOrMend(const ParseOptions& options);
  bool replaceBody(size_t index, const std::string& text, void (*verify)(const Function& function));

  std::vector<Diagnostic> warnings_;
  std::string text_;
  std::unique_ptr<Module> module_;
  std::unique_ptr<ModuleReader> reader_;
  uint32_t editCount_ = 0;
};

}  // namespace passlens

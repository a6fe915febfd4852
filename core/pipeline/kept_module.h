// The last valid module that was read, as it was read. An edit within one function's body costs only that body.
#pragma once

#include "core/text/read/editable_module.h"

namespace passlens {

class KeptModule {
 public:
  // Gives what parsing and verifying the text afresh would, and throws what that would. It lasts until the next call.
  const Module& read(std::string_view source, const ParseOptions& options, std::vector<Diagnostic>& warnings);
  // Likewise, for a caller that changes it.
  std::unique_ptr<Module> take(std::string_view source, const ParseOptions& options, std::vector<Diagnostic>& warnings);
  // A copy of a large module could be what runs the memory out, and nobody edits one by hand.
  void forgetIfLarge();
  void forget();

 private:
  bool isLarge() const;
  bool readEdit(std::string_view source);

  std::unique_ptr<EditableModule> parsed_;
  std::string source_;
  bool isStrict_ = false;
  std::vector<Diagnostic> warnings_;
};

}  // namespace passlens

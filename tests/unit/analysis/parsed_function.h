#pragma once

#include "core/ir/function.h"
#include "core/text/read/parser.h"

namespace passlens {

// The function @f of some IR.
class ParsedFunction {
 public:
  explicit ParsedFunction(std::string_view source) : module_(parseModule(source, {}, warnings_)) {}

  Function& function() const { return *module_->body(module_->findGlobal("f")); }

  // The instructions of its entry block.
  std::vector<ValueId> instructions() const {
    std::vector<ValueId> all;
    for (const ValueId instruction : function().instructions(function().entry())) {
      all.push_back(instruction);
    }
    return all;
  }

 private:
  std::vector<Diagnostic> warnings_;
  std::unique_ptr<Module> module_;
};

}  // namespace passlens

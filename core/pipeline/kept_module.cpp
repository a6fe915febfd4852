#include "core/pipeline/kept_module.h"

#include "core/verify/verifier.h"

namespace passlens {

const Module& KeptModule::read(std::string_view source, const ParseOptions& options,
                               std::vector<Diagnostic>& warnings) {
  const bool isComparable = parsed_ && isStrict_ == options.strict;
  if (isComparable && (source == source_ || readEdit(source))) {
    warnings.insert(warnings.end(), warnings_.begin(), warnings_.end());
    return parsed_->module();
  }
  // Text that is broken for a keystroke or two leaves the last module in place.
  if (isLarge()) {
    forget();
  }
  const size_t firstWarning = warnings.size();
  auto fresh = std::make_unique<EditableModule>(source, options, warnings);
  verifyModule(fresh->module());
  parsed_ = std::move(fresh);
  source_ = source;
  isStrict_ = options.strict;
  warnings_.assign(warnings.begin() + static_cast<ptrdiff_t>(firstWarning), warnings.end());
  return parsed_->module();
}

bool KeptModule::readEdit(std::string_view source) {
  try {
    if (parsed_->readEdit(source, verifyFunction)) {
      source_ = source;
      return true;
    }
  } catch (const EditableModule::Spoiled&) {
    forget();
  }
  return false;
}

std::unique_ptr<Module> KeptModule::take(std::string_view source, const ParseOptions& options,
                                         std::vector<Diagnostic>& warnings) {
  const Module& module = read(source, options, warnings);
  std::unique_ptr<Module> own = isLarge() ? parsed_->release() : std::make_unique<Module>(module);
  forgetIfLarge();
  return own;
}

bool KeptModule::isLarge() const {
  constexpr size_t kLargestKept = 16 << 20;
  return source_.size() > kLargestKept;
}

void KeptModule::forgetIfLarge() {
  if (isLarge()) {
    forget();
  }
}

void KeptModule::forget() {
  parsed_.reset();
  source_ = std::string();
}

}  // namespace passlens

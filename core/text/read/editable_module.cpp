#include "core/text/read/editable_module.h"

#include <algorithm>

#include "core/support/bit_set.h"
#include "core/support/text.h"
#include "core/text/read/module_reader.h"
#include "core/text/read/paste_repair.h"
#include "core/text/read/pasted_text.h"

namespace passlens {
namespace {

using BodyPlace = ModuleReader::BodyPlace;

// Each leaves some strings and constants behind.
constexpr uint32_t kMostEdits = 500;

// The lengths of what two texts have in common at their starts, and then at their ends.
std::pair<size_t, size_t> measureCommonEnds(std::string_view first, std::string_view second) {
  constexpr size_t kStride = 1024;
  const size_t shorter = std::min(first.size(), second.size());
  size_t start = 0;
  size_t end = 0;
  for (const size_t step : {kStride, size_t{1}}) {
    while (start + step <= shorter && first.substr(start, step) == second.substr(start, step)) {
      start += step;
    }
  }
  for (const size_t step : {kStride, size_t{1}}) {
    while (start + end + step <= shorter &&
           first.substr(first.size() - end - step, step) == second.substr(second.size() - end - step, step)) {
      end += step;
    }
  }
  return {start, end};
}

// The order of the globals goes by the lines that start with one, and lines are shifted whole.
bool keepsToItsLines(std::string_view text, const BodyPlace& place) {
  for (std::string_view rest = text.substr(place.open, place.close - place.open); !rest.empty();) {
    std::string_view line = takeUntil(rest, '\n');
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (line.starts_with('@') || line.starts_with("define ") || line.starts_with("declare ")) {
      return false;
    }
  }
  const size_t next = text.find_first_not_of(" \t\r", place.close + 1);
  return next == std::string_view::npos || text[next] == '\n';
}

// No `blockaddress` names its blocks, and no declaration is there only because it calls that.
bool standsApart(const Function& function) {
  const Module& module = function.module();
  for (const BlockId block : function.blocks()) {
    if (function[block].addressTaken) {
      return false;
    }
    for (const ValueId instruction : function.instructions(block)) {
      for (const ValueId operand : function.operands(instruction)) {
        const GlobalId global = module.asGlobal(operand);
        if ((global && module.globals[global].origin != GlobalOrigin::Written) ||
            module.constants.is(operand, ConstantKind::BlockAddress)) {
          return false;
        }
      }
    }
  }
  return true;
}

// Fitting a module to a target looks at every type that has a size, so none may outlive its last use.
bool usesAll(const Function& function, std::span<const TypeId> expected) {
  const TypeStore& types = function.types();
  BitSet used;
  std::vector<TypeId> pending;
  const auto use = [&](TypeId type) {
    if (type && used.insert(type)) {
      pending.push_back(type);
    }
  };
  for (const BlockId block : function.blocks()) {
    for (const ValueId instruction : function.instructions(block)) {
      const Instruction& header = function[instruction];
      use(header.type);
      use(header.opcode == Opcode::Alloca || header.opcode == Opcode::GetElementPtr ? header.sourceType() : TypeId());
      for (const ValueId operand : function.operands(instruction)) {
        use(function.type(operand));
      }
    }
  }
  while (!pending.empty()) {
    const TypeId type = pending.back();
    pending.pop_back();
    use(types.element(type));
    std::for_each(types.members(type).begin(), types.members(type).end(), use);
  }
  return std::all_of(expected.begin(), expected.end(),
                     [&](TypeId type) { return used.contains(type) || types.kind(type) == TypeKind::Function; });
}

}  // namespace

EditableModule::EditableModule(std::string_view source, const ParseOptions& options, std::vector<Diagnostic>& warnings)
    : text_(extractIrText(source, warnings_)) {
  try {
    readOrMend(options);
  } catch (const CompileError&) {
    warnings.insert(warnings.end(), warnings_.begin(), warnings_.end());
    throw;
  }
  warnings.insert(warnings.end(), warnings_.begin(), warnings_.end());
  if (module_->flag("SemanticInterposition").number != 0) {
    for (Global& global : module_->globals) {
      global.isPreemptible = !global.isDsoLocal();
    }
  }
}

EditableModule::~EditableModule() = default;

void EditableModule::readWhole(const ParseOptions& options, bool isFromViewer) {
  reader_.reset();
  module_ = std::make_unique<Module>();
  reader_ =
      std::make_unique<ModuleReader>(ReaderInput{*module_, text_, warnings_, options.strict, false, isFromViewer});
  try {
    reader_->read();
  } catch (CompileError& error) {
    const std::string_view foreign = reader_->hasReadAnything() ? std::string_view() : describeForeignText(text_);
    if (!foreign.empty()) {
      error.diagnostic.message = foreign;
    } else if (isFromViewer && error.status == Status::Invalid) {
      error.diagnostic.message +=
          "; demangled names can clash or run into their neighbours, so turn off 'Demangle Symbols' and paste again";
    }
    throw;
  }
}

void EditableModule::readOrMend(const ParseOptions& options) {
  std::vector<Diagnostic> warnings = warnings_;
  bool isDemangled = false;
  try {
    readWhole(options, false);
    return;
  } catch (const CompileError& error) {
    if (error.status != Status::Invalid || !describeForeignText(text_).empty()) {
      throw;
    }
    const bool isTranscript = dropTranscript(text_, warnings);
    isDemangled = quoteDemangledNames(text_, warnings);
    if (!isTranscript && !isDemangled) {
      throw;
    }
  }
  warnings_ = std::move(warnings);
  readWhole(options, isDemangled);
}

// A warning may be given once for many places, so a text that has any is always read whole.
bool EditableModule::readEdit(std::string_view source, void (*verify)(const Function& function)) {
  std::vector<Diagnostic> warnings;
  std::string text = extractIrText(source, warnings);
  if (!warnings_.empty() || !warnings.empty() || editCount_ == kMostEdits) {
    return false;
  }
  const auto [start, end] = measureCommonEnds(text_, text);
  std::vector<BodyPlace>& bodies = reader_->bodies;
  const auto edited = std::find_if(bodies.begin(), bodies.end(), [&](const BodyPlace& place) {
    return place.open < start && text_.size() - end <= place.close;
  });
  if (edited == bodies.end() || !edited->isSelfContained || !keepsToItsLines(text_, *edited) ||
      !standsApart(*module_->body(edited->function))) {
    return false;
  }
  ++editCount_;
  const BodyPlace old = *edited;
  if (!replaceBody(static_cast<size_t>(edited - bodies.begin()), text, verify)) {
    return false;
  }
  const uint32_t addedLines = edited->closeLine - old.closeLine;
  for (BodyPlace& later : std::span(edited + 1, bodies.end())) {
    later.open += edited->close - old.close;
    later.close += edited->close - old.close;
    later.openLine += addedLines;
    later.closeLine += addedLines;
  }
  if (addedLines != 0) {
    module_->shiftLinesAfter(old.closeLine, static_cast<int32_t>(addedLines));
  }
  text_ = std::move(text);
  return true;
}

bool EditableModule::replaceBody(size_t index, const std::string& text, void (*verify)(const Function& function)) {
  BodyPlace& place = reader_->bodies[index];
  const size_t sharedBefore = reader_->countSharedThings();
  const uint32_t typesBefore = module_->types.size();
  std::unique_ptr<Function> oldBody = module_->exchangeBody(place.function, nullptr);
  try {
    BodyPlace fresh = reader_->readAgain(place, text);
    const Function& body = *module_->body(place.function);
    fresh.newTypes.insert(fresh.newTypes.end(), place.newTypes.begin(), place.newTypes.end());
    if (fresh.isSelfContained && text.size() - fresh.close == text_.size() - place.close &&
        keepsToItsLines(text, fresh) && standsApart(body) && usesAll(body, fresh.newTypes)) {
      verify(body);
      place = std::move(fresh);
      return true;
    }
  } catch (const CompileError&) {  // NOLINT(bugprone-empty-catch): reading the whole text finds the same fault.
  }
  if (reader_->countSharedThings() != sharedBefore || module_->types.size() != typesBefore) {
    throw Spoiled{};
  }
  module_->exchangeBody(place.function, std::move(oldBody));
  return false;
}

}  // namespace passlens

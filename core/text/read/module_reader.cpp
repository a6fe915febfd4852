#include "core/text/read/module_reader.h"

#include <algorithm>

#include "core/support/sort.h"
#include "core/text/read/editable_module.h"

namespace passlens {

void ModuleReader::read() {
  reserveGlobalsInOrder();
  advance();
  while (!at(TokenKind::End)) {
    readEntity();
    hasReadAnything_ = true;
  }
  const bool isFiltered = input_.isFromViewer || lacksAllGroups();
  isFragment_ = !input_.strict && (!isWhole_ || isFiltered);
  mayLackMetadata_ = isFragment_ || (!input_.strict && (!hasTarget_ || lacksDebugUnits()));
  finishTopLevel();
  for (size_t position = 0; position < functions_.size(); ++position) {
    if (functions_[position].body) {
      lexer_ = *functions_[position].body;
      bodies.push_back(readPendingBody(position, input_.text));
    }
  }
  finishGlobals();
  rankAssumedIntrinsics();
  bindBlockAddresses();
}

size_t ModuleReader::countSharedThings() const {
  return module_.globals.size() + module_.metadata.size() + namedTypes_.size() + blockReferences_.size() +
         input_.warnings.size();
}

// The lexer is at the opening brace.
ModuleReader::BodyPlace ModuleReader::readPendingBody(size_t position, const std::string& text) {
  const PendingFunction& pending = functions_[position];
  const auto offset = [&] { return static_cast<size_t>(token().start - text.data()); };
  BodyPlace place{.function = pending.global, .open = offset(), .openLine = token().line, .position = position};
  const size_t sharedBefore = countSharedThings();
  const uint32_t typesBefore = types_.size();
  Function& body = module_.createBody(pending.global);
  body.reserve(pending.estimatedInstructions);
  readBody(body, pending.arguments);
  place.close = offset();
  place.closeLine = token().line;
  place.isSelfContained = countSharedThings() == sharedBefore;
  for (uint32_t index = typesBefore; index < types_.size(); ++index) {
    place.newTypes.emplace_back(index);
  }
  return place;
}

ModuleReader::BodyPlace ModuleReader::readAgain(const BodyPlace& place, const std::string& text) {
  lexer_ = Lexer(text);
  lexer_.moveTo(text.data() + place.open, place.openLine);
  advance();
  return readPendingBody(place.position, text);
}

// Globals get their ids when they are first named. Naming those that start a line keeps the ids in the order of the
// definitions, even where an initializer refers ahead.
void ModuleReader::reserveGlobalsInOrder() {
  const Lexer start = lexer_;
  const std::string_view text = input_.text;
  // Few lines have an `@`, so the search goes from one that does to the next.
  for (size_t sigil = text.find('@'); sigil != std::string_view::npos; sigil = text.find('@', text.find('\n', sigil))) {
    std::string_view before = text.substr(0, sigil);
    before.remove_prefix(before.rfind('\n') + 1);
    while (before.starts_with(' ') || before.starts_with('\t')) {
      before.remove_prefix(1);
    }
    if (!before.empty() && !before.starts_with("define ") && !before.starts_with("declare ")) {
      continue;
    }
    try {
      lexer_.moveTo(text.data() + sigil);
      advance();
      findOrAddGlobal();
    } catch (const CompileError&) {
      // The real reading reports the fault, with its line.
      break;
    }
  }
  lexer_ = start;
}

void ModuleReader::readEntity() {
  if (atLocal()) {
    readTypeDefinition();
  } else if (atGlobal()) {
    readGlobal();
  } else if (at(TokenKind::MetadataNumber)) {
    readNodeDefinition();
  } else if (at(TokenKind::MetadataName)) {
    readNamedMetadata();
  } else if (at(TokenKind::ComdatName)) {
    readComdat();
  } else if (at(TokenKind::SummaryNumber)) {
    skipSummaryEntry();
  } else if (accept("define")) {
    readFunction(true);
  } else if (accept("declare")) {
    isWhole_ = true;
    readFunction(false);
  } else if (accept("attributes")) {
    isWhole_ = true;
    readAttributeGroup();
  } else if (accept("target")) {
    isWhole_ = hasTarget_ = true;
    readTarget();
  } else if (accept("source_filename")) {
    expect('=');
    module_.sourceFileName = module_.strings[readString()];
  } else if (accept("module")) {
    expect("asm");
    const uint32_t line = recordedLine(here());
    for (std::string_view rest = module_.strings[readString()]; !rest.empty();) {
      const std::string_view text = rest.substr(0, rest.find('\n'));
      module_.moduleAssembly.push_back({std::string(text), line});
      rest.remove_prefix(std::min(text.size() + 1, rest.size()));
    }
  } else if (at("uselistorder") || at("uselistorder_bb")) {
    skipUseListOrder();
  } else {
    failExpected("a definition or declaration, such as 'define', 'declare' or '@name ='");
  }
}

void ModuleReader::readTarget() {
  const bool isTriple = accept("triple");
  if (!isTriple && !accept("datalayout")) {
    failExpected("'triple' or 'datalayout'");
  }
  expect('=');
  const SourcePlace place = here();
  const std::string_view text = module_.strings[readString()];
  if (input_.isAddition) {
    return;
  }
  (isTriple ? module_.triple : module_.dataLayoutText) = text;
  if (!isTriple && !module_.layout.parse(text)) {
    fail(place, "this data layout is malformed");
  }
}

void ModuleReader::readComdat() {
  const SourcePlace place = here();
  const StringId name = internText();
  const ComdatId comdat = findComdat(name, place);
  if (!std::exchange(comdats_[name.index].firstUse, {})) {
    failAbout(place, "is defined twice");
  }
  advance();
  expect('=');
  expect("comdat");
  module_.comdats[comdat].selection =
      accept("noduplicates")
          ? ComdatSelection::NoDeduplicate
          : static_cast<ComdatSelection>(readWord(words_.comdatSelections, "a selection, such as 'any'"));
}

void ModuleReader::skipSummaryEntry() {
  if (!std::exchange(warnedOfSummary_, true)) {
    warn(here(), "the module's summary, which is for link-time optimization, is ignored");
  }
  advance();
  expect('=');
  if (!accept(TokenKind::Label)) {
    failExpected("the kind of a summary entry");
  }
  uint32_t depth = 0;
  do {
    if (at(TokenKind::End) || (depth == 0 && at(')'))) {
      failExpected("the rest of a summary entry");
    }
    depth += at('(') ? 1 : 0;
    depth -= at(')') ? 1 : 0;
    advance();
  } while (depth != 0);
}

void ModuleReader::finishTopLevel() {
  checkStructNesting();
  allTypesAreKnown_ = true;
  checkNodesAreDefined();
  for (const auto& [global, attributes] : variableAttributes_) {
    module_.globals[global].attributes = module_.attributes.internList({.function = resolve(attributes)});
  }
  for (const PendingFunction& pending : functions_) {
    finishFunctionHeader(pending);
  }
}

void ModuleReader::finishFunctionHeader(const PendingFunction& pending) {
  AttributeStore& store = module_.attributes;
  Global& global = module_.globals[pending.global];
  AttributeList list = store.list(global.attributes);
  list.function = resolve(pending.attributes);
  if (const AttributeEntry* alignment = store.find(list.function, Attribute::Align)) {
    global.alignment = alignment->number;
    list.function = store.without(list.function, Attribute::Align);
  }
  global.attributes = store.internList(list);
  if (global.intrinsic == Intrinsic::None) {
    return;
  }
  if (pending.body) {
    failAbout(pending.place, "cannot be defined: names that start with 'llvm.' belong to intrinsics");
  }
  settleIntrinsic(pending.global, pending.place);
}

void ModuleReader::finishGlobals() {
  for (const NamedType& named : namedTypes_) {
    if (!named.defined && !isFragment_) {
      failAbout(named.place, "is not a defined type");
    }
    if (!named.defined) {
      warn(named.place, quoteAt(named.place) + " is not defined in this fragment, so it is taken to be opaque; " +
                            kCureForMissingType);
    }
  }
  for (const Comdat& comdat : module_.comdats) {
    const SourcePlace place = comdats_.lookup(comdat.name.index).firstUse;
    if (place && !isFragment_) {
      fail(place, "the comdat '$" + std::string(module_.strings[comdat.name]) + "' is not defined");
    }
  }
  for (const PendingFunction& pending : functions_) {
    const GlobalId personality = module_.asGlobal(module_.globals[pending.global].personality);
    if (personality && !symbol(personality).defined && !isPreexisting(personality)) {
      assumeDeclaration(personality, types_.function(kI32, {}, true));
    }
  }
  for (const GlobalId id : module_.globals.ids()) {
    if (isPreexisting(id)) {
      continue;
    }
    const GlobalSymbol state = symbol(id);
    const bool isDebugIntrinsic = module_.name(id).starts_with("llvm.dbg.") && module_.isDeclaration(id);
    if (state.replacement || (!state.firstUse && (!state.defined || isDebugIntrinsic))) {
      module_.eraseGlobal(id);
    } else if (!state.defined) {
      assumeDeclaration(id, {});
    }
  }
}

// LLVM declares them by the name that was written, and within one name from the last call to the first.
void ModuleReader::rankAssumedIntrinsics() {
  std::vector<GlobalId> assumed;
  for (const GlobalId id : module_.globals.ids()) {
    if (symbol(id).lastCall) {
      assumed.push_back(id);
    }
  }
  sortStably(assumed, [&](GlobalId left, GlobalId right) {
    return std::pair(module_.name(symbol(left).calledAs), symbol(right).lastCall.start) <
           std::pair(module_.name(symbol(right).calledAs), symbol(left).lastCall.start);
  });
  for (uint32_t rank = 0; rank < assumed.size(); ++rank) {
    module_.globals[assumed[rank]].assumedRank = rank;
  }
}

void ModuleReader::bindBlockAddresses() {
  if (blockReferences_.empty()) {
    return;
  }
  BitSet bound;
  for (const LabelledBlock& labelled : labelledBlocks_) {
    if (const ValueId address = blockAddresses_.lookup(labelled.key)) {
      Block& block = (*module_.body(constants_.globalOf(address)))[labelled.block];
      block.addressTaken = true;
      constants_.bindBlockAddress(address, block.serial);
      bound.insert(constantIndex(address));
    }
  }
  for (const BlockReference& reference : blockReferences_) {
    if (!bound.contains(constantIndex(reference.constant))) {
      failAbout(reference.place, "is not a block of that function");
    }
  }
}

std::unique_ptr<Module> parseModule(std::string_view source, const ParseOptions& options,
                                    std::vector<Diagnostic>& warnings) {
  return EditableModule(source, options, warnings).release();
}

void parseIntoModule(Module& module, std::string_view source) {
  const std::string text(source);
  std::vector<Diagnostic> warnings;
  ModuleReader({module, text, warnings, true, true}).read();
}

uint32_t findColumn(std::string_view source, const Diagnostic& diagnostic) {
  if (source.empty()) {
    return 0;
  }
  for (uint32_t line = 1; line < diagnostic.line; ++line) {
    source.remove_prefix(std::min(source.find('\n'), source.size() - 1) + 1);
    if (source.empty()) {
      return 0;
    }
  }
  const std::string line(source.substr(0, source.find('\n')));
  size_t position = line.find_first_not_of(" \t\r");
  const std::string_view message = diagnostic.message;
  const size_t quote = std::min(message.find("'%"), message.find("'@"));
  if (quote != std::string_view::npos) {
    const std::string_view name = message.substr(quote + 1, message.find('\'', quote + 1) - quote - 1);
    // From the right, so that a use is found before the result's own name.
    for (size_t found = line.rfind(name); found != std::string::npos; found = line.rfind(name, found - 1)) {
      if (!isNameCharacter(line[found + name.size()])) {
        position = found;
        break;
      }
      if (found == 0) {
        break;
      }
    }
  }
  return diagnostic.line == 0 || position == std::string::npos ? 0 : Lexer(line).columnOf(line.data() + position);
}

}  // namespace passlens

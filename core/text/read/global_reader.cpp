// The part of ModuleReader that reads variables, aliases, ifuncs and the headers of functions.
#include "core/text/read/module_reader.h"

namespace passlens {

GlobalId ModuleReader::takeGlobalName() {
  if (!atGlobal()) {
    failExpected("a name that starts with '@'");
  }
  GlobalId id;
  if (at(TokenKind::GlobalName) && !token().text.empty()) {
    id = findOrAddGlobal();
  } else {
    const uint64_t number = at(TokenKind::GlobalNumber) ? token().value : nextGlobalNumber_;
    if (number < nextGlobalNumber_) {
      fail(here(), quoteAt(here()) + " is out of order: the next free number is " + std::to_string(nextGlobalNumber_));
    }
    nextGlobalNumber_ = static_cast<uint32_t>(number) + 1;
    id = numberedGlobal(number);
  }
  if (symbol(id).defined) {
    failAbout(here(), "is defined twice");
  }
  advance();
  return id;
}

bool ModuleReader::defineGlobal(GlobalId id, SourcePlace place, Global global, TypeId pointerType, bool addsBody) {
  const Global& before = module_.globals[id];
  if (isPreexisting(id) && (!addsBody || !module_.isDeclaration(id) || before.kind != global.kind)) {
    return false;
  }
  GlobalSymbol& state = symbol(id);
  if (state.firstUse && constants_.type(before.address) != pointerType) {
    fail(state.firstUse, quoteAt(place) + " has type " + spell(pointerType) + ", but is used as " +
                             spell(constants_.type(before.address)));
  }
  state.defined = true;
  global.address = constants_.global(id, pointerType);
  global.intrinsic =
      global.kind == GlobalKind::Function ? findIntrinsic(module_.strings[global.name]) : Intrinsic::None;
  global.line = recordedLine(place);
  module_.globals[id] = global;
  return true;
}

bool ModuleReader::readLinkageAndVisibility(Global& global) {
  const bool statesLinkage = accept(words_.linkages, global.linkage);
  global.dsoLocal = accept("dso_local");
  if (!global.dsoLocal) {
    accept("dso_preemptable");
  }
  accept(words_.visibilities, global.visibility);
  accept(words_.dllStorages, global.dllStorage);
  return statesLinkage;
}

ComdatId ModuleReader::findComdat(StringId name, SourcePlace place) {
  ComdatSymbol& known = comdats_[name.index];
  if (!known.comdat) {
    known = {module_.comdats.add({name}), place};
  }
  return known.comdat;
}

bool ModuleReader::readPlacement(Global& global) {
  const SourcePlace place = here();
  if (accept("section")) {
    global.section = readString();
  } else if (accept("partition")) {
    global.partition = readString();
  } else if (accept("align")) {
    global.alignment = readAlignment();
  } else if (accept("comdat")) {
    StringId name = global.name;
    if (accept('(')) {
      name = at(TokenKind::ComdatName) ? internText() : StringId();
      if (!accept(TokenKind::ComdatName)) {
        failExpected("the name of a comdat");
      }
      expect(')');
    }
    if (!name) {
      fail(place, "a numbered global must name its comdat");
    }
    global.comdat = findComdat(name, place);
  } else {
    return false;
  }
  return true;
}

void ModuleReader::readVariable(Global& global) {
  std::string carried;
  SmallVector<Attachment> attachments;
  while (accept(',')) {
    if (at(TokenKind::MetadataName)) {
      attachments.push_back(readAttachment());
    } else if (at("code_model") || at("no_sanitize_address") || at("no_sanitize_hwaddress") || at("sanitize_memtag") ||
               at("sanitize_address_dyninit")) {
      const bool takesString = at("code_model");
      carried += ',';
      copyToken(carried);
      if (takesString && !at(TokenKind::String)) {
        failExpected("a code model");
      }
      if (takesString) {
        copyToken(carried);
      }
    } else if (!readPlacement(global)) {
      failExpected("a property of a global, such as 'align' or 'section'");
    }
  }
  global.carriedProperties = carried.empty() ? StringId() : module_.strings.intern(carried);
  global.attachments = module_.metadata.internAttachments(attachments);
}

void ModuleReader::readGlobal() {
  const SourcePlace place = here();
  const GlobalId id = takeGlobalName();
  expect('=');
  Global global{.name = module_.globals[id].name};
  const bool isDeclaration = readLinkageAndVisibility(global) &&
                             (global.linkage == Linkage::External || global.linkage == Linkage::ExternalWeak);
  if (accept("thread_local")) {
    global.threadLocal = ThreadLocalModel::GeneralDynamic;
    if (accept('(')) {
      global.threadLocal = static_cast<ThreadLocalModel>(readWord(words_.threadLocalModels, "a thread-local model"));
      expect(')');
    }
  }
  accept(words_.unnamedAddresses, global.unnamedAddress);
  TypeId pointerType = types_.pointer(readAddressSpace(0));
  if (at("alias") || at("ifunc")) {
    global.kind = at("alias") ? GlobalKind::Alias : GlobalKind::IFunc;
    advance();
    global.valueType = readType();
    expect(',');
    const SourcePlace target = here();
    global.initializer = atExpression() ? readExpression() : readTypedStaticConstant();
    pointerType = constants_.type(global.initializer);
    if (!types_.isPointer(pointerType) || isRetired(global.initializer)) {
      fail(target, "an alias or an ifunc needs the address of a global");
    }
  } else {
    global.externallyInitialized = accept("externally_initialized");
    global.isConstant = accept("constant");
    if (!global.isConstant && !accept("global")) {
      failExpected("'global' or 'constant'");
    }
    global.valueType = readType();
    global.initializer = isDeclaration ? ValueId() : readStaticConstant(global.valueType);
  }
  readVariable(global);
  const FunctionAttributes attributes = readFunctionAttributes();
  if (defineGlobal(id, place, global, pointerType, !isDeclaration) &&
      (attributes.direct || !attributes.groups.empty())) {
    variableAttributes_.emplace_back(id, attributes);
  }
}

TypeId ModuleReader::readParameters(TypeId result, AttributeList& attributes, std::vector<LocalName>& names) {
  return readParameterList(result, [&] {
    attributes.parameters.push_back(readAttributes(kOnParameter));
    names.push_back(atLocal() ? takeLocalName() : LocalName());
  });
}

void ModuleReader::readFunctionTail(Global& global) {
  while (true) {
    if (accept("gc")) {
      global.collector = readString();
    } else if (accept("prefix")) {
      global.prefixData = readTypedStaticConstant();
    } else if (accept("prologue")) {
      global.prologueData = readTypedStaticConstant();
    } else if (accept("personality")) {
      global.personality = readTypedStaticConstant();
    } else if (!readPlacement(global)) {
      return;
    }
  }
}

void ModuleReader::readFunction(bool isDefinition) {
  Global global{.kind = GlobalKind::Function};
  SmallVector<Attachment> attachments;
  while (!isDefinition && at(TokenKind::MetadataName)) {
    attachments.push_back(readAttachment());
  }
  readLinkageAndVisibility(global);
  global.callingConvention = readCallingConvention();
  AttributeList attributes{.result = readAttributes(kOnResult)};
  const SourcePlace resultPlace = here();
  const TypeId result = readTypeOrVoid();
  checkResultType(resultPlace, result);
  PendingFunction pending{.place = here()};
  pending.global = takeGlobalName();
  global.name = module_.globals[pending.global].name;
  global.valueType = readParameters(result, attributes, pending.arguments);
  global.attributes = module_.attributes.internList(attributes);
  accept(words_.unnamedAddresses, global.unnamedAddress);
  const TypeId pointerType = types_.pointer(readAddressSpace(module_.layout.programAddressSpace()));
  pending.attributes = readFunctionAttributes();
  readFunctionTail(global);
  while (isDefinition && at(TokenKind::MetadataName)) {
    attachments.push_back(readAttachment());
  }
  global.attachments = module_.metadata.internAttachments(attachments);
  const bool isNew = defineGlobal(pending.global, pending.place, global, pointerType, isDefinition);
  if (isDefinition) {
    if (!at('{')) {
      failExpected("'{' to start the function's body");
    }
    const Lexer body = lexer_;
    pending.body = body;
    if (!lexer_.skipBraces()) {
      // Reading the body finds the place where it goes wrong. What it names may be defined further on.
      lexer_ = body;
      const SourcePlace brace = here();
      isFragment_ = mayLackMetadata_ = true;
      checkStructNesting();
      readBody(module_.createBody(pending.global), pending.arguments);
      fail(brace, "this '{' has no matching '}'");
    }
    // Blank lines are too short to count for much.
    constexpr uint32_t kLeastLineBytes = 24;
    const auto bytes = static_cast<uint32_t>(token().start - body.token().start);
    pending.estimatedInstructions = std::min(token().line - body.token().line, bytes / kLeastLineBytes);
  }
  if (isNew) {
    functions_.push_back(std::move(pending));
  }
}

}  // namespace passlens

// The part of BodyReader that reads calls, and debug records in both their spellings.
#include "core/text/read/body_reader.h"
#include "core/text/read/upgrades.h"

namespace passlens {

GlobalId BodyReader::settleIntrinsic(GlobalId global, SourcePlace place) {
  const std::optional<IntrinsicForm> form = presentFormOf(module_, global);
  if (!form) {
    fail(place,
         "the intrinsic " + quoteAt(place) + " cannot have the type " + spell(module_.globals[global].valueType));
  }
  const StringId name = module_.strings.intern(form->name);
  if (name == module_.globals[global].name && form->type == module_.globals[global].valueType) {
    return global;
  }
  GlobalId present = module_.findGlobal(name);
  if (!present) {
    present = module_.addGlobal({.name = name});
  }
  Global declaration = module_.globals[global];
  if (present == global || (!isPreexisting(present) && !symbol(present).defined)) {
    declaration.name = name;
    declaration.address = constants_.global(present, constants_.type(declaration.address));
    declaration.intrinsic = findIntrinsic(form->name);
    declaration.attributes = form->type == declaration.valueType ? declaration.attributes : AttributeListId();
    declaration.valueType = form->type;
    declaration.origin = declaration.origin == GlobalOrigin::Written ? GlobalOrigin::Upgraded : declaration.origin;
    module_.globals[present] = declaration;
    symbol(present).defined = true;
  }
  symbol(global).replacement = present == global ? GlobalId() : present;
  return present;
}

void BodyReader::assumeDeclaration(GlobalId id, TypeId functionType) {
  Global& global = module_.globals[id];
  global.kind = functionType ? GlobalKind::Function : GlobalKind::Variable;
  global.valueType = functionType ? functionType : kI8;
  global.intrinsic = functionType ? findIntrinsic(module_.name(id)) : Intrinsic::None;
  global.origin = GlobalOrigin::Assumed;
  const SourcePlace place = symbol(id).firstUse;
  global.line = recordedLine(place);
  symbol(id).defined = true;
  if (global.intrinsic != Intrinsic::None) {
    return;
  }
  if (!isFragment_) {
    failAbout(place, functionType ? "is not defined or declared; it needs a 'declare' line, which a viewer may hide"
                                  : "is not defined or declared");
  }
  warn(place, quoteAt(place) + " is not declared in this fragment; it is assumed to be an external " +
                  (functionType ? "function of type " + spell(functionType) : "variable"));
}

// We do not know which of an unknown intrinsic's types its name spells; LLVM corrects a name that spells others.
GlobalId BodyReader::assumeOverload(GlobalId global, SourcePlace place, TypeId functionType) {
  std::string name = std::string(module_.name(global)) + "." + module_.mangleType(types_.result(functionType));
  for (const TypeId parameter : types_.members(functionType)) {
    name += "." + module_.mangleType(parameter);
  }
  const GlobalId overload = module_.declareFunction(name, functionType);
  if (!symbol(overload).defined && !isPreexisting(overload)) {
    symbol(overload).firstUse = place;
    assumeDeclaration(overload, functionType);
  }
  return overload;
}

ValueId BodyReader::resolveCallee(GlobalId global, SourcePlace place, TypeId pointerType, CallInfo& info) {
  const GlobalId written = global;
  useGlobal(global, place, pointerType);
  const bool isNew = !symbol(global).defined && !isPreexisting(global);
  if (isNew) {
    assumeDeclaration(global, info.functionType);
  }
  const Global& declaration = module_.globals[global];
  if (declaration.intrinsic == Intrinsic::None) {
    return declaration.address;
  }
  // One name without types can be called at several types, and each is then an intrinsic of its own.
  const bool isOpen = declaration.origin == GlobalOrigin::Assumed && !isPreexisting(global);
  if (isOpen && !isNew && !symbol(global).replacement && declaration.intrinsic == Intrinsic::Unknown) {
    global = declaration.valueType == info.functionType ? global : assumeOverload(global, place, info.functionType);
  } else if (isNew || (isOpen && symbol(global).replacement)) {
    module_.globals[global].valueType = info.functionType;
    settleIntrinsic(global, place);
  }
  const GlobalId presentId = symbol(global).replacement ? symbol(global).replacement : global;
  const Global& present = module_.globals[presentId];
  if (present.origin == GlobalOrigin::Assumed && !isPreexisting(presentId)) {
    symbol(presentId).lastCall = place;
    symbol(presentId).calledAs = written;
  }
  header_.variant = static_cast<uint8_t>(present.intrinsic);
  if (present.valueType != info.functionType) {
    hasOldLifetimeMarkers_ = hasOldLifetimeMarkers_ || isLifetimeMarker(present.intrinsic);
    if (!upgradeIntrinsicCall(module_, present, info, operands_, callAttributes_)) {
      fail(place, "the intrinsic " + quoteAt(place) + " has the type " + spell(present.valueType) +
                      ", but is called as " + spell(info.functionType));
    }
  }
  return present.address;
}

ValueId BodyReader::readInlineAssembly() {
  CompositeConstant contents;
  for (uint32_t bit = 0; accept(words_.assemblyFlags, bit);) {
    contents.flags |= 1U << bit;
  }
  contents.text = readString();
  expect(',');
  contents.constraints = readString();
  return constants_.composite(ConstantKind::InlineAssembly, kPointer, std::move(contents));
}

void BodyReader::readArguments(bool& usesDroppedMetadata) {
  callAttributes_.parameters.clear();
  expect('(');
  for (bool first = true; continuesList(first, ')');) {
    if (header_.has(kMustTail) && types_[function_->global().valueType].variadic && accept(TokenKind::Ellipsis)) {
      expect(')');
      return;
    }
    const TypeId type = readType();
    operandTypes_.push_back(type);
    callAttributes_.parameters.push_back(readAttributes(kOnParameter));
    if (type != kMetadata || atLocal()) {
      addOperand(type);
      continue;
    }
    if (!atMetadata()) {
      // A local that is passed as metadata is an ordinary operand, for a parameter of another type.
      const ValueId value = readValue(readType());
      operands_.push_back(isConstant(value) && !isRetired(value) ? constants_.metadata(constantNode(value)) : value);
      continue;
    }
    const MetadataId node = readMetadata();
    usesDroppedMetadata = usesDroppedMetadata || (!isKept(node) && module_.metadata[node].kind == MetadataKind::Tuple);
    operands_.push_back(constants_.metadata(node));
  }
}

// The callee's type, from what the call states: that type or only its result.
TypeId BodyReader::checkArguments(SourcePlace place, TypeId stated) {
  if (types_.kind(stated) != TypeKind::Function) {
    checkResultType(place, stated);
    return types_.function(stated, operandTypes_);
  }
  const std::span<const TypeId> parameters = types_.members(stated);
  if (operandTypes_.size() < parameters.size() ||
      (operandTypes_.size() > parameters.size() && !types_[stated].variadic)) {
    fail(place,
         "this call has " + std::to_string(operandTypes_.size()) + " arguments, but its type is " + spell(stated));
  }
  for (uint32_t index = 0; index < parameters.size(); ++index) {
    if (parameters[index] != operandTypes_[index]) {
      fail(place, "argument " + std::to_string(index + 1) + " has type " + spell(operandTypes_[index]) +
                      ", but the call's type is " + spell(stated));
    }
  }
  return stated;
}

void BodyReader::readBundles(CallInfo& info) {
  if (!accept('[')) {
    return;
  }
  do {
    OperandBundle bundle{readString()};
    expect('(');
    for (bool first = true; continuesList(first, ')'); ++bundle.operandCount) {
      const TypeId type = readType();
      operands_.push_back(type == kMetadata ? constants_.metadata(readMetadata()) : readValue(type));
    }
    info.bundles.push_back(bundle);
  } while (accept(','));
  expect(']');
}

bool BodyReader::readCall() {
  header_.flags |= readFlags(header_.opcode);
  CallInfo info{.callingConvention = readCallingConvention()};
  callAttributes_.result = readAttributes(kOnResult);
  const TypeId pointerType = types_.pointer(readAddressSpace(module_.layout.programAddressSpace()));
  const SourcePlace typePlace = here();
  TypeId stated = readTypeOrVoid();
  // Before LLVM 3.7 a call stated the type of the pointer to its callee, unless that returned a pointer to a function.
  const TypeId statedPointee = pointee_ && types_.kind(pointee_) == TypeKind::Function ? pointee_ : TypeId();
  const SourcePlace place = here();
  GlobalId global;
  if (atGlobal()) {
    constexpr std::string_view kDebugPrefix = "llvm.dbg.";
    if (token().text.starts_with(kDebugPrefix) && header_.opcode == Opcode::Call) {
      readDebugCall(token().text.substr(kDebugPrefix.size()));
      return false;
    }
    global = findOrAddGlobal();
    if (statedPointee && module_.globals[global].valueType == statedPointee && types_.result(statedPointee) != stated) {
      noteOmittedType("a function type");
      stated = statedPointee;
    }
    advance();
    operands_.emplace_back();
  } else {
    operands_.push_back(accept("asm") ? readInlineAssembly() : readValue(pointerType));
  }
  bool usesDroppedMetadata = false;
  readArguments(usesDroppedMetadata);
  info.functionType = checkArguments(typePlace, stated);
  info.argumentCount = operandTypes_.size();
  header_.type = types_.result(info.functionType);
  callAttributes_.function = resolve(readFunctionAttributes());
  if (global) {
    const ValueId callee = resolveCallee(global, place, pointerType, info);
    operands_[0] = callee;
  } else if (const GlobalId named = module_.asGlobal(operands_[0])) {
    header_.variant = static_cast<uint8_t>(module_.globals[named].intrinsic);
  }
  readBundles(info);
  if (header_.opcode != Opcode::Call) {
    expect("to");
    addLabel();
  }
  if (header_.opcode == Opcode::Invoke) {
    expect("unwind");
    addLabel();
  } else if (header_.opcode == Opcode::CallBranch) {
    addLabelList();
  }
  info.attributes = module_.attributes.internList(callAttributes_);
  header_.detail = module_.internCallInfo(info);
  return !usesDroppedMetadata || static_cast<Intrinsic>(header_.variant) != Intrinsic::NoAliasScope;
}

ValueId BodyReader::readDebugValue() {
  if (atMetadata()) {
    return constants_.metadata(readMetadata());
  }
  const TypeId type = readType();
  const ValueId value = readValue(type);
  // A record never makes code, so an expression that would need instructions has no value to show.
  return isRetired(value) ? constants_.poison(type) : value;
}

void BodyReader::readDebugValues(DebugRecord& record) {
  record.isList = at(TokenKind::MetadataName) && token().value == "DIArgList"_word;
  if (!record.isList) {
    record.values.push_back(readDebugValue());
    return;
  }
  advance();
  expect('(');
  for (bool first = true; continuesList(first, ')');) {
    record.values.push_back(readDebugValue());
  }
}

bool BodyReader::readDebugOperands(DebugRecord& record, bool asCall) {
  bool hasPresentForm = true;
  const auto next = [&](bool first) {
    if (!first) {
      expect(',');
    }
    // Old calls of llvm.dbg.value have an offset here. Only zero has a present form.
    if (asCall && at(TokenKind::IntegerType)) {
      hasPresentForm = constants_.isZero(readTypedStaticConstant());
      expect(',');
    }
    if (asCall) {
      expect("metadata");
    }
  };
  expect('(');
  next(true);
  if (record.kind == DebugRecordKind::Label) {
    record.variable = readMetadata();
    return hasPresentForm;
  }
  readDebugValues(record);
  next(false);
  record.variable = readMetadata();
  next(false);
  record.expression = readMetadata();
  if (record.kind == DebugRecordKind::Assign) {
    next(false);
    record.assignment = readMetadata();
    next(false);
    record.address = readDebugValue();
    next(false);
    record.addressExpression = readMetadata();
  }
  return hasPresentForm;
}

void BodyReader::keepDebugRecord(DebugRecord record) {
  if (isKept(record.variable) && isKept(record.location)) {
    pendingRecords_.push_back(std::move(record));
  }
}

void BodyReader::readDebugRecord() {
  const uint32_t kind = words_.debugRecords.find(token().value);
  if (kind == WordTable::kAbsent) {
    failExpected("a debug record, such as '#dbg_value'");
  }
  DebugRecord record{.kind = static_cast<DebugRecordKind>(kind), .line = recordedLine(here())};
  advance();
  readDebugOperands(record, false);
  expect(',');
  record.location = readNode();
  expect(')');
  keepDebugRecord(std::move(record));
}

void BodyReader::readDebugCall(std::string_view kind) {
  const SourcePlace place = here();
  const bool isAddress = kind == "addr";
  const uint32_t number = isAddress ? 0 : words_.debugRecords.find(wordHash("dbg_" + std::string(kind)));
  if (number == WordTable::kAbsent) {
    failAbout(place, "is not a debug intrinsic");
  }
  DebugRecord record{.kind = static_cast<DebugRecordKind>(number), .line = header_.line};
  advance();
  const bool hasPresentForm = readDebugOperands(record, true);
  expect(')');
  readFunctionAttributes();
  readAttachments();
  record.location = header_.debugLocation;
  const auto isNode = [&](MetadataId node) {
    return !node || module_.metadata[node].kind == MetadataKind::Specialized;
  };
  if (!hasPresentForm || !record.location || !isNode(record.variable) || !isNode(record.expression)) {
    if (!std::exchange(warnedOfDebugCall_, true) && !isFragment_) {
      warn(place, "a call of " + quoteAt(place) +
                      " is ignored: it lacks a variable, an expression or a !dbg location, or has an offset");
    }
    return;
  }
  if (isAddress && !module_.metadata[record.expression].fields.empty()) {
    const std::string operations(module_.strings[module_.metadata[record.expression].fields[0].text]);
    record.expression = expressionNode(operations.empty() ? "DW_OP_deref" : "DW_OP_deref, " + operations);
  }
  keepDebugRecord(std::move(record));
}

}  // namespace passlens

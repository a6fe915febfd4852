// Reads a PTX module in one pass. A local or parameter variable becomes an `alloca` where it is declared, and a nested
// scope gives its variables back at its end, so the calls in a function share their parameters' memory.
#include <algorithm>
#include <charconv>

#include "core/support/bits.h"
#include "core/support/diagnostics.h"
#include "core/support/string_pool.h"
#include "targets/ptx/simulate/tokens.h"

namespace passlens::ptx::simulator {

namespace {

constexpr size_t kDeepestScope = 64;
constexpr uint64_t kLargestVariable = uint64_t{1} << 40;

// A float constant takes the width of the type that it is used at.
void adaptConstant(Argument& number, ValueType type) {
  if (number.floatBits == 64 && type.bits == 32) {
    number.value = std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(number.value)));
  } else if (number.floatBits == 32 && type.bits == 64) {
    number.value =
        std::bit_cast<uint64_t>(static_cast<double>(std::bit_cast<float>(static_cast<uint32_t>(number.value))));
  }
}

class Reader {
 public:
  explicit Reader(std::string_view text) : tokens_(text) {}

  Program run() {
    for (uint32_t index = 0; index < std::size(kSpecialRegisters); ++index) {
      bind(kSpecialRegisters[index], {.source = Source::Special, .index = index});
    }
    bind("WARP_SZ", {.source = Source::Constant, .value = 32});
    if (tokens_.peek() != ".version") {
      tokens_.failExpected("'.version'");
    }
    while (!tokens_.peek().empty()) {
      readModuleItem();
    }
    return std::move(program_);
  }

 private:
  struct Binding {
    Argument meaning;
    size_t depth = 0;
    // For `%r<N>`, bound as "%r": N, and the meaning's index tells the declaration from others. For a list of branch
    // targets: its length, and the index is its first argument.
    uint32_t count = 0;
  };

  struct Scope {
    size_t firstHidden = 0;
    size_t firstLabelUse = 0;
    // The slot that holds the stack's height at its first variable.
    Argument mark;
  };

  struct LabelUse {
    uint32_t argument;
    std::string_view name;
    uint32_t line;
  };

  Binding lookUp(std::string_view name) const { return bindings_.lookup(names_.find(name)); }

  void bind(std::string_view name, const Argument& meaning, uint32_t count = 0) {
    const StringId id = names_.intern(name);
    hidden_.emplace_back(id, bindings_.grownTo(id));
    bindings_[id] = {meaning, scopes_.size(), count};
  }

  Argument newSlot(Space space = kGeneric) {
    return {.source = Source::Register, .space = space, .index = slotCount_++};
  }

  // A numbered register gets its slot when it is first named, so a large declaration costs nothing.
  Argument resolve(std::string_view name) {
    if (const Binding exact = lookUp(name); exact.meaning.source != Source::Nothing && exact.count == 0) {
      return exact.meaning;
    }
    const size_t stem = name.find_last_not_of("0123456789") + 1;
    uint32_t number = UINT32_MAX;
    std::from_chars(name.data() + stem, name.data() + name.size(), number);
    const Binding family = lookUp(std::string(name.substr(0, stem)) + '<');
    if (number >= family.count) {
      constexpr std::string_view kUnsimulated[] = {"%pm",
                                                   "%envreg",
                                                   "%cluster",
                                                   "%nclusterid",
                                                   "%is_explicit_cluster",
                                                   "%clock_hi",
                                                   "%globaltimer_hi",
                                                   "%total_smem_size",
                                                   "%aggr_smem_size",
                                                   "%reserved_smem_offset",
                                                   "%current_graph_exec"};
      if (std::any_of(std::begin(kUnsimulated), std::end(kUnsimulated),
                      [&](std::string_view start) { return name.starts_with(start); })) {
        return {.source = Source::Special, .index = std::size(kSpecialRegisters)};
      }
      tokens_.fail(mention(name) + " is not declared");
    }
    Argument& slot = numberedSlots_[pairKey(family.meaning.index, number)];
    return slot.source == Source::Nothing ? slot = newSlot() : slot;
  }

  void readModuleItem() {
    const std::string_view word = tokens_.peek();
    if (word == ".version" || word == ".target" || word == ".file") {
      tokens_.skipLine();
    } else if (tokens_.accept(".address_size")) {
      if (tokens_.takeCount(64) != 64) {
        failUnsupported("only PTX with 64-bit addresses is simulated", tokens_.line());
      }
    } else if (word == ".section" || word == ".pragma") {
      tokens_.skipPast(word == ".section" ? "}" : ";");
    } else if (tokens_.accept(".alias")) {
      const std::string_view name = tokens_.takeName();
      tokens_.expect(",");
      const Argument alias = resolve(name);
      const Argument target = resolve(tokens_.takeName());
      if (alias.source != Source::Function || target.source != Source::Function) {
        tokens_.fail("an alias must be of a function");
      }
      aliasTo(program_.routines[alias.index], program_.routines[target.index]);
      tokens_.expect(";");
    } else {
      const bool isExternal = tokens_.accept(".extern");
      if (word == ".visible" || word == ".weak" || word == ".common") {
        tokens_.take();
      }
      tokens_.peek() == ".entry" || tokens_.peek() == ".func" ? readRoutine() : readVariables(isExternal);
    }
  }

  void aliasTo(Routine& alias, const Routine& target) {
    if (alias.isDefined || alias.results.size() != target.results.size() ||
        alias.parameters.size() != target.parameters.size()) {
      tokens_.fail("an alias must be only declared, and with its function's prototype");
    }
    alias.isDefined = target.isDefined;
    alias.slotCount = target.slotCount;
    alias.firstStatement = target.firstStatement;
  }

  // All of a declaration up to its names.
  Variable readVariableType() {
    Variable shape{.line = tokens_.line()};
    const std::string_view home = tokens_.peek();
    const auto* const space = std::find(std::begin(kSpaceNames) + 1, std::end(kSpaceNames), home);
    if (home != ".reg" && space == std::end(kSpaceNames)) {
      tokens_.failExpected("a declaration");
    }
    tokens_.take();
    shape.space = home == ".reg" ? kGeneric : static_cast<Space>(space - std::begin(kSpaceNames));
    uint64_t lanes = 1;
    while (tokens_.peek().starts_with('.')) {
      const std::string_view word = tokens_.take().substr(1);
      if (word == "align" || word.ends_with(".align")) {
        const uint64_t alignment = std::bit_ceil(tokens_.takeCount(1U << 30));
        shape.isPointer = shape.isPointer || word.starts_with("ptr");
        shape.alignment = shape.isPointer ? shape.alignment : std::max(shape.alignment, alignment);
      } else if (word == "attribute") {
        // There is no host to share managed memory with.
        tokens_.expect("(");
        tokens_.expect(".managed");
        tokens_.expect(")");
      } else if (decodeType(word).letter != 0) {
        shape.type = decodeType(word);
        shape.typeName = word;
      } else if ((word == "v2" || word == "v4") && shape.space != kGeneric) {
        lanes = word == "v2" ? 2 : 4;
      } else if (shape.isPointer || word.starts_with("ptr")) {
        shape.isPointer = true;
      } else {
        failUnsupported("a declaration with ." + std::string(word.substr(0, 40)) + " is not simulated", shape.line);
      }
    }
    if (shape.type.letter == 0) {
      tokens_.failExpected("a type");
    }
    shape.size = shape.type.bytes() * lanes;
    shape.alignment = std::max(shape.alignment, shape.size);
    return shape;
  }

  Variable readDeclarator(Variable variable) {
    variable.name = tokens_.takeName();
    while (tokens_.accept("[")) {
      variable.isArray = true;
      variable.size *=
          tokens_.peek() == "]" ? 0 : tokens_.takeCount(kLargestVariable / std::max<uint64_t>(variable.size, 1));
      tokens_.expect("]");
    }
    return variable;
  }

  void readVariables(bool isExternal) {
    Variable shape = readVariableType();
    shape.isExternal = isExternal;
    const bool isOfThread = shape.space == kGeneric || shape.space == kParameter || shape.space == kLocal;
    if (isOfThread && scopes_.empty()) {
      tokens_.fail("registers, parameters and local variables must be declared in a function");
    }
    do {
      Variable variable = readDeclarator(shape);
      if (shape.space == kGeneric && tokens_.accept("<")) {
        bind(std::string(variable.name) + '<', {.index = ++familyCount_},
             static_cast<uint32_t>(tokens_.takeCount(UINT32_MAX)));
        tokens_.expect(">");
      } else if (isOfThread) {
        declareInFrame(variable);
      } else {
        declareInModule(variable);
      }
    } while (tokens_.accept(","));
    tokens_.expect(";");
  }

  void declareInFrame(const Variable& variable) {
    const Argument slot = newSlot(variable.space);
    bind(variable.name, slot);
    if (variable.space == kGeneric) {
      return;
    }
    if (scopes_.size() > 1 && scopes_.back().mark.source == Source::Nothing) {
      addImplicit(Operation::StackSave, {scopes_.back().mark = newSlot()});
    }
    addImplicit(Operation::Alloca,
                {slot,
                 {.source = Source::Constant, .value = variable.size},
                 {.source = Source::Constant, .value = variable.alignment}},
                variable.name);
  }

  void addImplicit(Operation operation, std::initializer_list<Argument> arguments, std::string_view name = {}) {
    Statement statement{.operation = operation, .isImplicit = true, .line = tokens_.line(), .name = name};
    Group* operand = statement.operands;
    for (const Argument& argument : arguments) {
      *operand++ = {argumentCount(), 1};
      program_.arguments.push_back(argument);
    }
    program_.statements.push_back(statement);
  }

  uint32_t argumentCount() const { return static_cast<uint32_t>(program_.arguments.size()); }

  // A definition takes the place of an earlier declaration.
  void declareInModule(Variable& variable) {
    if (tokens_.accept("=")) {
      readInitializer(variable);
    }
    const Argument known = lookUp(variable.name).meaning;
    if (known.source == Source::Variable && program_.variables[known.index].isExternal &&
        known.space == variable.space) {
      program_.variables[known.index] = std::move(variable);
      return;
    }
    bind(variable.name, {.source = Source::Variable,
                         .space = variable.space,
                         .index = static_cast<uint32_t>(program_.variables.size())});
    program_.variables.push_back(std::move(variable));
  }

  // Nested braces are read as one flat list.
  void readInitializer(Variable& variable) {
    size_t depth = 0;
    do {
      while (tokens_.accept("{")) {
        ++depth;
      }
      Argument number = tokens_.atName() ? Argument() : tokens_.takeNumber();
      if (number.source == Source::Nothing) {
        variable.addresses.push_back({variable.bytes.size(), readAddressConstant(), 0, variable.type.bytes()});
      } else if (tokens_.accept("(")) {
        const auto firstByte = static_cast<uint32_t>(std::countr_zero(number.value) / 8 % 8);
        variable.addresses.push_back({variable.bytes.size(), readAddressConstant(), firstByte, 1});
        tokens_.expect(")");
      }
      adaptConstant(number, variable.type);
      for (uint32_t byte = 0; byte < variable.type.bytes(); ++byte) {
        variable.bytes.push_back(static_cast<uint8_t>(number.value >> (byte * 8)));
      }
      while (depth > 0 && tokens_.accept("}")) {
        --depth;
      }
    } while (depth > 0 && tokens_.accept(","));
    variable.size = variable.size == 0 ? variable.bytes.size() : variable.size;
    if (depth > 0 || variable.bytes.size() > variable.size || variable.space == kShared) {
      tokens_.fail("this is no initializer for " + mention(variable.name));
    }
  }

  Argument readAddressConstant() {
    const bool isGeneric = tokens_.accept("generic");
    if (isGeneric) {
      tokens_.expect("(");
    }
    Argument target = resolve(tokens_.takeName());
    if (target.source != Source::Variable && target.source != Source::Function) {
      tokens_.fail("an initializer can hold only the addresses of variables and functions");
    }
    if (isGeneric) {
      tokens_.expect(")");
    }
    target.value = readDisplacement() + (isGeneric ? windowOf(target.space) : 0);
    return target;
  }

  uint64_t readDisplacement() { return tokens_.accept("+") || tokens_.peek() == "-" ? tokens_.takeNumber().value : 0; }

  std::vector<Variable> readParameters() {
    std::vector<Variable> parameters;
    if (tokens_.accept("(") && !tokens_.accept(")")) {
      do {
        parameters.push_back(readDeclarator(readVariableType()));
      } while (tokens_.accept(","));
      tokens_.expect(")");
    }
    return parameters;
  }

  void readRoutine() {
    Routine routine{.line = tokens_.line()};
    routine.isKernel = tokens_.take() == ".entry";
    routine.results = readParameters();
    routine.name = tokens_.takeName();
    routine.parameters = readParameters();
    while (tokens_.peek().starts_with('.')) {
      const std::string_view directive = tokens_.take();
      uint64_t product = 1;
      for (bool more = directive != ".noreturn" && directive != ".explicitcluster"; more; more = tokens_.accept(",")) {
        product = std::min<uint64_t>(product * tokens_.takeCount(UINT32_MAX), UINT32_MAX);
      }
      routine.mostThreads = directive == ".maxntid" ? product : routine.mostThreads;
      routine.requiredThreads = directive == ".reqntid" ? product : routine.requiredThreads;
    }
    Argument self = lookUp(routine.name).meaning;
    if (self.source != Source::Function) {
      self = {.source = Source::Function, .index = static_cast<uint32_t>(program_.routines.size())};
      bind(routine.name, self);
      program_.routines.push_back(routine);
    }
    if (tokens_.accept(";")) {
      return;
    }
    if (program_.routines[self.index].isDefined) {
      tokens_.fail(mention(routine.name) + " is defined twice");
    }
    readBody(routine);
    program_.routines[self.index] = std::move(routine);
  }

  void readBody(Routine& routine) {
    routine.isDefined = true;
    routine.firstStatement = static_cast<uint32_t>(program_.statements.size());
    slotCount_ = 0;
    tokens_.expect("{");
    openScope();
    for (const std::vector<Variable>* list : {&routine.results, &routine.parameters}) {
      for (const Variable& parameter : *list) {
        bind(parameter.name, newSlot(parameter.space));
      }
    }
    while (!scopes_.empty()) {
      readBodyItem();
    }
    if (!labelUses_.empty()) {
      failInvalid("there is no label " + mention(labelUses_[0].name), labelUses_[0].line);
    }
    addImplicit(Operation::Ret, {});
    routine.slotCount = slotCount_;
    rankStatements(program_, routine.firstStatement);
  }

  void openScope() {
    if (scopes_.size() == kDeepestScope) {
      failUnsupported("scopes nest more than " + std::to_string(kDeepestScope) + " deep", tokens_.line());
    }
    scopes_.push_back({hidden_.size(), labelUses_.size()});
  }

  void closeScope() {
    const Scope scope = scopes_.back();
    const auto settle = [&](const LabelUse& use) {
      const Binding label = lookUp(use.name);
      program_.arguments[use.argument] = label.meaning;
      return label.meaning.source == Source::Label && label.count == 0 && label.depth == scopes_.size();
    };
    labelUses_.erase(
        std::remove_if(labelUses_.begin() + static_cast<ptrdiff_t>(scope.firstLabelUse), labelUses_.end(), settle),
        labelUses_.end());
    for (; hidden_.size() > scope.firstHidden; hidden_.pop_back()) {
      bindings_[hidden_.back().first] = hidden_.back().second;
    }
    if (scope.mark.source != Source::Nothing) {
      addImplicit(Operation::StackRestore, {scope.mark});
    }
    scopes_.pop_back();
  }

  void readBodyItem() {
    const std::string_view word = tokens_.peek();
    if (tokens_.accept("{")) {
      openScope();
    } else if (tokens_.accept("}")) {
      closeScope();
    } else if (word == ".loc" || word == ".file") {
      tokens_.skipLine();
    } else if (word == ".pragma" || word == ";") {
      tokens_.skipPast(";");
    } else if (word.starts_with('.')) {
      readVariables(tokens_.accept(".extern"));
    } else {
      readStatement();
    }
  }

  void readLabelUse() {
    labelUses_.push_back({argumentCount(), tokens_.peek(), tokens_.line()});
    tokens_.takeName();
    program_.arguments.emplace_back();
  }

  void readLabel(std::string_view name) {
    if (tokens_.accept(".branchtargets")) {
      const uint32_t first = argumentCount();
      do {
        readLabelUse();
      } while (tokens_.accept(","));
      bind(name, {.source = Source::Label, .index = first}, argumentCount() - first);
    } else if (tokens_.accept(".callprototype") || tokens_.accept(".calltargets")) {
      tokens_.skipPast(";");
    } else {
      bind(name, {.source = Source::Label, .index = static_cast<uint32_t>(program_.statements.size())});
    }
  }

  void readStatement() {
    Statement statement{.line = tokens_.line()};
    if (tokens_.accept("@")) {
      statement.guard = readArgument();
    }
    const std::string_view word = tokens_.takeName();
    if (tokens_.accept(":")) {
      readLabel(word);
      return;
    }
    const uint32_t least = decodeMnemonic(word, statement);
    if (statement.operation >= Operation::Nothing) {
      tokens_.skipPast(";");
    } else {
      if (readOperands(statement) < least) {
        failInvalid(mention(word) + " needs " + std::to_string(least) + " operands", statement.line);
      }
      tokens_.expect(";");
    }
    program_.statements.push_back(statement);
  }

  // Returns how many there are.
  uint32_t readOperands(Statement& statement) {
    if (statement.operation == Operation::Bra) {
      statement.operands[0] = {argumentCount(), 1};
      readLabelUse();
      return 1;
    }
    uint32_t count = statement.operation == Operation::Call && tokens_.peek() != "(" ? 1 : 0;
    for (bool more = tokens_.peek() != ";"; more; more = tokens_.accept(",")) {
      if (statement.operation == Operation::Call && count > 1 && tokens_.atName()) {
        tokens_.take();
      } else if (statement.operation == Operation::Brx && count == 1) {
        statement.operands[count++] = readTargets();
      } else if (count < Statement::kMostOperands) {
        statement.operands[count] = readOperand(statement, statement.operation == Operation::Call && count != 1);
        ++count;
      } else {
        tokens_.failExpected("';'");
      }
    }
    return statement.operation == Operation::Call && count > 0 ? count - 1 : count;
  }

  // Many branches through one long list would make more edges than the text has tokens.
  Group readTargets() {
    constexpr uint64_t kMostEdges = 1 << 22;
    const Binding list = lookUp(tokens_.takeName());
    tableEdges_ += list.count;
    if (list.meaning.source != Source::Label || list.count == 0 || tableEdges_ > kMostEdges) {
      tokens_.fail("expected a list of branch targets, with at most " + std::to_string(kMostEdges) + " in all");
    }
    return {list.meaning.index, list.count};
  }

  Group readOperand(const Statement& statement, bool isList) {
    constexpr uint32_t kMostLanes = 8;
    const uint32_t first = argumentCount();
    const std::string_view closer = isList && tokens_.accept("(") ? ")"
                                    : tokens_.accept("{")         ? "}"
                                    : tokens_.accept("[")         ? "]"
                                                                  : "";
    for (bool more = closer != ")" || tokens_.peek() != ")"; more; more = tokens_.accept(closer.empty() ? "|" : ",")) {
      Argument argument = readArgument();
      adaptConstant(argument, statement.operation == Operation::Cvt ? statement.sourceType : statement.type);
      program_.arguments.push_back(argument);
    }
    if (!isList && argumentCount() - first > kMostLanes) {
      tokens_.fail("a vector has too many elements");
    }
    if (!closer.empty()) {
      tokens_.expect(closer);
    }
    return {first, argumentCount() - first};
  }

  Argument readArgument() {
    if (tokens_.accept("_")) {
      return {};
    }
    const bool isNegated = tokens_.accept("!");
    Argument argument = tokens_.atName() ? resolve(tokens_.take()) : tokens_.takeNumber();
    if (argument.source == Source::Label) {
      tokens_.fail("only a branch can name a label");
    }
    argument.isNegated = isNegated;
    argument.value += readDisplacement();
    return argument;
  }

  Tokens tokens_;
  Program program_;
  StringPool names_;
  IdVector<StringId, Binding> bindings_;
  // What each name meant before it was last bound.
  std::vector<std::pair<StringId, Binding>> hidden_;
  std::vector<Scope> scopes_;
  std::vector<LabelUse> labelUses_;
  IntegerMap<Argument> numberedSlots_;
  uint32_t familyCount_ = 0;
  uint32_t slotCount_ = 0;
  uint64_t tableEdges_ = 0;
};

}  // namespace

bool isPtx(std::string_view text) {
  return Tokens(text).peek() == ".version";
}

Program readProgram(std::string_view text) {
  return Reader(text).run();
}

}  // namespace passlens::ptx::simulator

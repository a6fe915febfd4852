// Reads a module in two rounds: the top level, stepping over function bodies, and then the bodies, which therefore see
// every type, global, attribute group and metadata node. Global definitions are in global_reader.cpp.
#pragma once

#include <optional>

#include "core/text/read/body_reader.h"

namespace passlens {

class ModuleReader : private BodyReader {
 public:
  explicit ModuleReader(const ReaderInput& input) : BodyReader(input) {}

  void read();
  // Whether the text began as IR does.
  bool hasReadAnything() const { return hasReadAnything_; }

  // A function's body in the text, from brace to brace.
  struct BodyPlace {
    GlobalId function;
    size_t open = 0;
    size_t close = 0;
    uint32_t openLine = 0;
    uint32_t closeLine = 0;
    // Reading it left nothing in the module but types, strings and constants.
    bool isSelfContained = false;
    // The types that it was the first to name.
    std::vector<TypeId> newTypes;
    // Among `functions_`.
    size_t position = 0;
  };

  // Reads the body anew, from a text in which it starts at the same place. The function must have no body.
  BodyPlace readAgain(const BodyPlace& place, const std::string& text);
  // Counts what reading can add to the module that every other function would see.
  size_t countSharedThings() const;

  // In the order of the text.
  std::vector<BodyPlace> bodies;

 private:
  struct PendingFunction {
    GlobalId global;
    SourcePlace place;
    FunctionAttributes attributes;
    std::vector<LocalName> arguments;
    // At the opening brace, for a definition.
    std::optional<Lexer> body;
    uint32_t estimatedInstructions = 0;
  };

  struct ComdatSymbol {
    ComdatId comdat;
    // Until it is defined.
    SourcePlace firstUse;
  };

  void reserveGlobalsInOrder();
  BodyPlace readPendingBody(size_t position, const std::string& text);
  void readEntity();
  void readTarget();
  void readComdat();
  void skipSummaryEntry();
  void finishTopLevel();
  void finishFunctionHeader(const PendingFunction& pending);
  void finishGlobals();
  void rankAssumedIntrinsics();
  void bindBlockAddresses();

  void readGlobal();
  void readVariable(Global& global);
  void readFunction(bool isDefinition);
  TypeId readParameters(TypeId result, AttributeList& attributes, std::vector<LocalName>& names);
  void readFunctionTail(Global& global);
  // Whether it states a linkage.
  bool readLinkageAndVisibility(Global& global);
  bool readPlacement(Global& global);
  ComdatId findComdat(StringId name, SourcePlace place);
  GlobalId takeGlobalName();
  // False when the module had the global already, and keeps that one.
  bool defineGlobal(GlobalId id, SourcePlace place, Global global, TypeId pointerType, bool addsBody);

  std::vector<PendingFunction> functions_;
  std::vector<std::pair<GlobalId, FunctionAttributes>> variableAttributes_;
  IntegerMap<ComdatSymbol> comdats_;
  uint32_t nextGlobalNumber_ = 0;
  bool hasReadAnything_ = false;
  // It has a line that tools drop when they show a fragment.
  bool isWhole_ = false;
  bool hasTarget_ = false;
  bool warnedOfSummary_ = false;
};

}  // namespace passlens

// text -> parse -> verify -> optimize -> generate code -> print, and the one place where errors become values.
#include "core/pipeline/pipeline.h"

#include <new>

#include "core/machine/target.h"
#include "core/pipeline/code_generation.h"
#include "core/pipeline/optimizer.h"
#include "core/pipeline/preparation.h"
#include "core/pipeline/retargeting.h"
#include "core/pipeline/run_report.h"
#include "core/text/parser.h"
#include "core/text/printer.h"
#include "core/verify/verifier.h"

namespace passlens {
namespace {

class Compilation {
 public:
  Compilation(const CompileOptions& options, CompileResult& result)
      : plan_(makePlan(options)), result_(result), monitor_(plan_, context_.remarks(), result) {
    context_.optLevel = options.optLevel;
    context_.verifyEach = plan_.verifiesEach;
    context_.respectOptnone = options.respectOptnone;
  }

  void run(std::string_view source, const TraceRequest& request, TraceListener* listener) {
    const CompileOptions& options = plan_.options;
    read(source);
    const TargetInfo* target = adoptTarget(*module_, plan_, result_);
    context_.hasPostIndex = target != nullptr && target->target().hasPostIndex;
    if (target != nullptr && options.hasRegisters && options.registers < target->minimumRegisters) {
      throw OptionError{result_.target + " needs at least " + std::to_string(target->minimumRegisters) + " registers"};
    }
    if (!options.function.empty() || (listener != nullptr && !result_.functions.empty())) {
      monitor_.focusOn(findFunction(options.function.empty() ? result_.functions[0].name : options.function));
    }
    if (options.mapLines && monitor_.focus()) {
      monitor_.startLineage(*module_->body(monitor_.focus()));
    }
    if (listener != nullptr && monitor_.focus()) {
      Function* function = module_->body(monitor_.focus());
      result_.tracedFunction = monitor_.nameOf(*module_, function->id());
      monitor_.startTrace(*function, request, *listener);
      monitor_.endStep("input", *module_, function->id(), true, IrSubject(function));
    }
    if (!options.respectOptnone && !plan_.passes.empty()) {
      dropOptnone(*module_, result_);
    }
    countCode("read");
    optimize(*module_, plan_, context_, monitor_);
    countCode("after optimizing");
    if (monitor_.focus() && module_->body(monitor_.focus()) == nullptr) {
      const std::string name(monitor_.nameOf(*module_, monitor_.focus()));
      result_.diagnostics.push_back(
          {Severity::Note, "@" + name + " is deleted, since nothing uses it after optimizing"});
    }
    if (plan_.needsBackEnd()) {
      generateCode(*module_, *target, plan_, context_, monitor_, result_);
    }
    if (listener == nullptr) {
      print();
      monitor_.charge("print", Phase::Print);
    }
  }

  void interpretFunction(std::string_view source, const RunRequest& request) {
    read(source);
    const bool isAsTraced = adoptPlatformToRun(*module_, plan_, result_);
    const TargetInfo* target = plan_.target != nullptr ? plan_.target : findTargetByTriple(module_->triple);
    context_.hasPostIndex = target != nullptr && target->target().hasPostIndex;
    if (result_.functions.empty()) {
      failInvalid("there is no function to run", 0);
    }
    const bool hasMain = module_->body(module_->findGlobal("main")) != nullptr;
    const GlobalId function = findFunction(!plan_.options.function.empty() ? plan_.options.function
                                           : hasMain                       ? "main"
                                                                           : result_.functions[0].name);
    // The passes must take it that the function is called from outside.
    module_->globals[function].linkage = Linkage::External;
    if (!plan_.options.respectOptnone && !plan_.passes.empty()) {
      dropOptnone(*module_, result_);
    }
    if (request.checkEach) {
      const bool isRight = optimizeWithChecks(function, request);
      std::erase_if(result_.checks, [&](const CheckReport& check) { return !isAsTraced && check.step != 0; });
      if (!isRight) {
        return;
      }
    } else {
      optimize(*module_, plan_, context_, monitor_);
    }
    reportRun(*module_, function, interpret(*module_, function, request.arguments, request.limits), monitor_, result_);
  }

 private:
  // Gives false, with the run in the result, if the program itself does not finish or is at fault.
  bool optimizeWithChecks(GlobalId function, const RunRequest& request) {
    RunChecker checker(*module_, function, request);
    monitor_.noteCheck(*module_, {}, 0, checker.expected());
    monitor_.charge("check", Phase::Verify);
    if (!checker.expected().isFinished()) {
      reportRun(*module_, function, checker.expected(), monitor_, result_);
      return false;
    }
    try {
      optimize(*module_, plan_, context_, monitor_, &checker);
    } catch (const ProgramFault& fault) {
      reportRun(*module_, function, fault.execution, monitor_, result_);
      return false;
    }
    // A pass may give an uninitialized result some value, and the last run then has nothing to say of it.
    for (const Diagnostic& warning : checker.expected().warnings) {
      if (warning.line != 0) {
        result_.diagnostics.push_back(warning);
      }
    }
    if (!checker.note().empty()) {
      result_.run.hasOpenOutcome = true;
      result_.diagnostics.push_back({Severity::Note, checker.note()});
    }
    return true;
  }

  void read(std::string_view source) {
    module_ = parseModule(source, {plan_.options.strict}, result_.diagnostics);
    monitor_.charge("parse", Phase::Parse);
    verifyModule(*module_);
    monitor_.learnNames(*module_);
    if (result_.functions.empty()) {
      warnOfNoDefinitions(result_);
    }
    monitor_.charge("verify", Phase::Verify);
  }

  GlobalId findFunction(std::string_view name) const {
    std::vector<GlobalId> functions;
    std::vector<std::string_view> symbols;
    for (const GlobalId id : module_->globals.ids()) {
      if (module_->body(id) != nullptr) {
        functions.push_back(id);
        symbols.push_back(monitor_.nameOf(*module_, id));
      }
    }
    return functions[findSymbol("function", name, symbols, plan_.options.lookUpName)];
  }

  std::vector<const Function*> functionsInFocus() const {
    std::vector<const Function*> functions;
    for (const GlobalId id : module_->globals.ids()) {
      if (module_->body(id) != nullptr && monitor_.isInFocus(id)) {
        functions.push_back(module_->body(id));
      }
    }
    return functions;
  }

  void countCode(const std::string& moment) {
    if (!plan_.options.stats) {
      return;
    }
    for (const Function* function : functionsInFocus()) {
      monitor_.count("functions " + moment, 1);
      monitor_.count("blocks " + moment, function->blockCount());
      monitor_.count("instructions " + moment, function->instructionCount());
    }
  }

  void print() {
    if (plan_.emit == Emit::Ir || plan_.emit == Emit::LegalIr) {
      result_.output = monitor_.focus() ? IrSubject(module_->body(monitor_.focus())).text() : printModule(*module_);
    } else if (plan_.emit == Emit::Dot || plan_.emit == Emit::Json) {
      std::vector<Snapshot> snapshots;
      for (const Function* function : functionsInFocus()) {
        snapshots.push_back(snapshotOf(*function));
        snapshots.back().function = monitor_.nameOf(*module_, function->id());
      }
      result_.output = plan_.emit == Emit::Dot ? snapshotsAsDot(snapshots) : snapshotsAsJson(snapshots);
    }
  }

  const Plan plan_;
  CompileResult& result_;
  PassContext context_;
  Monitor monitor_;
  std::unique_ptr<Module> module_;
};

template <typename Work>
CompileResult runPipeline(std::string_view source, const CompileOptions& options, Work work) {
  CompileResult result;
  try {
    Compilation compilation(options, result);
    work(compilation);
  } catch (const CompileError& error) {
    result.addError(error);
  } catch (const OptionError& error) {
    result.badOptions = true;
    result.diagnostics.clear();
    result.addError({Status::Invalid, {Severity::Error, error.message}});
  } catch (const std::bad_alloc&) {
    result = {};
    result.addError({Status::Unsupported, {Severity::Error, "the module needs more memory than the limit of 768 MB"}});
  } catch (const ReplayFinished&) {
    return result;
  }
  // Finding a column scans the source, so a flood of diagnostics goes without.
  constexpr size_t kMostPlaced = 100;
  for (Diagnostic& diagnostic : std::span(result.diagnostics).first(std::min(result.diagnostics.size(), kMostPlaced))) {
    if (diagnostic.line != 0 && diagnostic.column == 0) {
      diagnostic.column = findColumn(source, diagnostic);
    }
  }
  return result;
}

}  // namespace

CompileResult compile(std::string_view source, const CompileOptions& options) {
  return runPipeline(source, options, [&](Compilation& compilation) { compilation.run(source, {}, nullptr); });
}

CompileResult runProgram(std::string_view source, const CompileOptions& options, const RunRequest& request) {
  CompileOptions withoutBackEnd = options;
  withoutBackEnd.emit = "ir";
  return runPipeline(source, withoutBackEnd,
                     [&](Compilation& compilation) { compilation.interpretFunction(source, request); });
}

CompileResult trace(std::string_view source, const CompileOptions& options, const TraceRequest& request,
                    TraceListener& listener) {
  return runPipeline(source, options, [&](Compilation& compilation) { compilation.run(source, request, &listener); });
}

}  // namespace passlens

#include "core/pipeline/steps/code_generation.h"

#include <algorithm>
#include <cmath>

#include "core/legalize/pair_operations.h"
#include "core/machine/back_end.h"

namespace passlens {
namespace {

class MachineSubject final : public StepSubject {
 public:
  explicit MachineSubject(const BackEnd& backEnd) : backEnd_(backEnd) {}

  bool isMachine() const override { return true; }
  uint32_t instructionCount() const override { return backEnd_.instructionCount(); }
  uint32_t blockCount() const override { return backEnd_.blockCount(); }
  api::Snapshot snapshot() const override { return backEnd_.snapshot(); }
  std::string text() const override { return snapshotAsText(snapshot()); }

 private:
  const BackEnd& backEnd_;
};

// A function that was refused halfway may not be valid IR, so printed IR only declares it.
void reduceToDeclaration(Module& module, GlobalId id) {
  module.dropBody(id);
  Global& global = module.globals[id];
  global.linkage = Linkage::External;
  global.comdat = {};
  global.personality = {};
  global.attachments = {};
}

class CodeGenerator {
 public:
  CodeGenerator(Module& module, const TargetInfo& target, const Plan& plan, PassContext& context, Monitor& monitor,
                CompileResult& result)
      : module_(module),
        target_(target.target()),
        plan_(plan),
        context_(context),
        monitor_(monitor),
        result_(result),
        backEnd_(module, target, plan.options, context) {
    for (const MachinePass& pass : target.backEnd->passes()) {
      if (std::find(plan.backEndPasses.begin(), plan.backEndPasses.end(), &pass) != plan.backEndPasses.end()) {
        passes_.push_back(&pass);
      }
    }
  }

  void run() {
    // A helper that the back end adds may fill in a declaration that the walk has already passed.
    IdVector<GlobalId, uint8_t> isDone;
    for (bool foundWork = true; std::exchange(foundWork, false);) {
      for (const GlobalId id : module_.globals.ids()) {
        if (isWanted(id) && std::exchange(isDone.grownTo(id), 1) == 0) {
          compileFunction(*module_.body(id));
          foundWork = true;
        }
      }
    }
    if (plan_.emit == Emit::Assembly) {
      finishAssembly();
    } else if (plan_.emit == Emit::LegalIr) {
      defineOwnIntrinsics(module_);
    }
    result_.diagnostics.insert(result_.diagnostics.end(), context_.warnings.begin(), context_.warnings.end());
  }

 private:
  // An `available_externally` body is there only to be inlined. But a library need not export what is always inlined,
  // so that gets a weak copy, for the calls that are left.
  bool isWanted(GlobalId id) const {
    const Function* body = module_.body(id);
    return body != nullptr && monitor_.isInFocus(id) &&
           (id == monitor_.focus() || body->global().linkage != Linkage::AvailableExternally ||
            body->hasAttribute(Attribute::AlwaysInline));
  }

  void compileFunction(Function& function) {
    const GlobalId id = function.id();
    std::string_view passName = "start";
    try {
      context_.setFunction(function);
      backEnd_.startFunction(function);
      for (const MachinePass* pass : passes_) {
        if (plan_.emit == Emit::LegalIr && pass->form == CodeForm::Machine) {
          return;
        }
        passName = pass->name;
        runPass(*pass, function);
      }
      passName = "print";
      monitor_.count("machine instructions", backEnd_.instructionCount());
      backEnd_.describe(monitor_.nameOf(module_, id), result_);
      if (plan_.emit == Emit::Assembly) {
        backEnd_.printFunction();
      } else if (plan_.emit == Emit::MachineIr) {
        result_.output.append("function @").append(monitor_.nameOf(module_, id));
        result_.output += " {\n" + MachineSubject(backEnd_).text() + "}\n";
      }
      monitor_.charge(passName, api::Phase::Print);
    } catch (const CompileError& error) {
      CompileError placed = blame(error, passName, monitor_.nameOf(module_, id));
      if (placed.diagnostic.line == 0) {
        placed.diagnostic.line = module_.globals[id].line;
      }
      result_.addError(placed);
      if (plan_.emit == Emit::LegalIr) {
        reduceToDeclaration(module_, id);
      }
    }
  }

  void runPass(const MachinePass& pass, const Function& function) {
    monitor_.startStep(pass.name, module_, function.id());
    const bool changed = backEnd_.run(pass);
    monitor_.charge(pass.name, api::Phase::BackEnd);
    if (pass.form == CodeForm::Machine) {
      monitor_.endStep(pass.name, module_, function.id(), changed, MachineSubject(backEnd_));
    } else {
      monitor_.verify(module_, &function);
      monitor_.endStep(pass.name, module_, function.id(), changed, IrSubject(module_.body(function.id())));
    }
  }

  // Where the data is refused, the functions still show.
  Assembly joinFunctionsAndData() {
    try {
      return backEnd_.finish(!monitor_.focus());
    } catch (const CompileError& error) {
      if (error.status != Status::Unsupported || monitor_.focus()) {
        throw;
      }
      Assembly functions = backEnd_.finish(false);
      result_.addError(error);
      return functions;
    }
  }

  void finishAssembly() {
    Assembly assembly = joinFunctionsAndData();
    monitor_.noteAssembly(assembly, target_);
    result_.output = std::move(assembly.text);
    if (plan_.options.mapLines) {
      result_.outputLines = std::move(assembly.inputLines);
    }
    const AllocationStatistics& statistics = assembly.statistics;
    const auto rounded = [](double count) { return static_cast<uint64_t>(std::round(std::min(count, 1e15))); };
    monitor_.count("spills", statistics.spills);
    monitor_.count("reloads", statistics.reloads);
    monitor_.count("copies", statistics.copies);
    monitor_.count("spills by frequency", rounded(statistics.weightedSpills));
    monitor_.count("reloads by frequency", rounded(statistics.weightedReloads));
    monitor_.count("copies by frequency", rounded(statistics.weightedCopies));
  }

  Module& module_;
  const Target& target_;
  const Plan& plan_;
  PassContext& context_;
  Monitor& monitor_;
  CompileResult& result_;
  BackEnd backEnd_;
  std::vector<const MachinePass*> passes_;
};

}  // namespace

void generateCode(Module& module, const TargetInfo& target, const Plan& plan, PassContext& context, Monitor& monitor,
                  CompileResult& result) {
  CodeGenerator(module, target, plan, context, monitor, result).run();
}

}  // namespace passlens

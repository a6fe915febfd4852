#include "core/pipeline/results/outline.h"

#include "core/support/bit_set.h"
#include "core/text/source_locations.h"

namespace passlens {
namespace {

api::Reach reachOf(const Global& global) {
  if (global.hasLocalLinkage()) {
    return api::Reach::Local;
  }
  if (global.linkage == Linkage::AvailableExternally) {
    return api::Reach::Borrowed;
  }
  return global.linkage == Linkage::External ? api::Reach::Exported : api::Reach::Shared;
}

}  // namespace

IdVector<GlobalId, std::string> nameFunctions(const Module& module) {
  // Variables are numbered first, then aliases, then ifuncs, and then functions.
  uint32_t number = 0;
  for (const Global& global : module.globals) {
    number += !global.erased && !global.name && global.kind != GlobalKind::Function ? 1 : 0;
  }
  IdVector<GlobalId, std::string> names(module.globals.size());
  for (const GlobalId id : module.globals.ids()) {
    const Global& global = module.globals[id];
    if (!global.erased && global.kind == GlobalKind::Function) {
      names[id] = global.name ? std::string(module.name(id)) : std::to_string(number++);
    }
  }
  return names;
}

api::Outline outlineOf(const Module& module, const TargetSet& targets) {
  BitSet kernels;
  for (const TargetInfo& target : targets.targets) {
    for (const GlobalId kernel : target.findKernels != nullptr ? target.findKernels(module) : std::vector<GlobalId>()) {
      kernels.insert(kernel);
    }
  }
  const TargetInfo* own = targets.findForModule(module);
  api::Outline outline{.target = std::string((own != nullptr ? *own : targets.targets.front()).name)};
  IdVector<GlobalId, std::string> names = nameFunctions(module);
  for (const GlobalId id : module.globals.ids()) {
    if (const Function* body = module.body(id)) {
      uint32_t lastLine = 0;
      for (const BlockId block : body->blocks()) {
        lastLine = std::max(lastLine, (*body)[body->terminator(block)].line);
      }
      const Global& global = module.globals[id];
      outline.functions.push_back({std::move(names[id]), global.line, lastLine, reachOf(global), kernels.contains(id)});
    }
  }
  return outline;
}

std::vector<api::EmbeddedSource> findEmbeddedSources(const Module& module) {
  std::vector<api::EmbeddedSource> sources;
  BitSet seen;
  for (const GlobalId id : module.globals.ids()) {
    const MetadataId file =
        module.body(id) != nullptr ? locate(module, subprogramOf(*module.body(id))).file : MetadataId();
    if (file && !seen.contains(file)) {
      seen.insert(file);
      if (std::string text = embeddedSourceOf(module, file); !text.empty()) {
        sources.push_back({fileNameOf(module, file), std::move(text)});
      }
    }
  }
  return sources;
}

}  // namespace passlens

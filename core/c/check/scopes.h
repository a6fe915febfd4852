// What each name means where the parser now is.
#pragma once

#include "core/c/tree/tree.h"

namespace passlens::c {

class Scopes {
 public:
  struct Meanings {
    Symbol* symbol = nullptr;
    Tag* tag = nullptr;
    Label* label = nullptr;
    uint32_t symbolDepth = 0;
    uint32_t tagDepth = 0;
  };

  explicit Scopes(uint32_t nameCount) : meanings_(nameCount), linked_(nameCount) {}

  const Meanings& operator[](StringId name) const { return meanings_[name]; }
  bool isAtFile() const { return starts_.empty(); }
  Symbol* innermostSymbol(StringId name) const { return at(name).symbolDepth == depth() ? at(name).symbol : nullptr; }
  Tag* innermostTag(StringId name) const { return at(name).tagDepth == depth() ? at(name).tag : nullptr; }
  // The function or variable with linkage, even if no declaration of it is in sight.
  Symbol*& linked(StringId name) { return linked_[name]; }

  void enter() { starts_.push_back(hidden_.size()); }
  void leave() {
    for (; hidden_.size() > starts_.back(); hidden_.pop_back()) {
      Meanings& current = meanings_[hidden_.back().name];
      Label* const label = hidden_.back().hidesLabel ? hidden_.back().meanings.label : current.label;
      current = hidden_.back().meanings;
      current.label = label;
    }
    starts_.pop_back();
  }
  uint32_t depth() const { return starts_.size(); }

  void bind(StringId name, Symbol* symbol) {
    Meanings& meanings = hide(name, false);
    meanings.symbol = symbol;
    meanings.symbolDepth = depth();
  }
  void bind(StringId name, Tag* tag) {
    Meanings& meanings = hide(name, false);
    meanings.tag = tag;
    meanings.tagDepth = depth();
  }
  // An ordinary label outlasts the block that names it, and one from `__label__` does not.
  void bind(StringId name, Label* label, bool isLocal) { (isLocal ? hide(name, true) : meanings_[name]).label = label; }

 private:
  struct Hidden {
    StringId name;
    bool hidesLabel;
    Meanings meanings;
  };

  const Meanings& at(StringId name) const { return meanings_[name]; }
  Meanings& hide(StringId name, bool hidesLabel) {
    if (!isAtFile()) {
      hidden_.push_back({name, hidesLabel, meanings_[name]});
    }
    return meanings_[name];
  }

  IdVector<StringId, Meanings> meanings_;
  IdVector<StringId, Symbol*> linked_;
  List<Hidden> hidden_;
  List<uint32_t> starts_;
};

}  // namespace passlens::c

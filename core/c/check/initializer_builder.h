// Works out which part of an object each value in braces is for, through designators and left-out braces.
#pragma once

#include "core/c/check/checker.h"

namespace passlens::c {

// CUDA's `dim3` has a constructor, which makes each size 1 unless it is given.
inline bool isDimensions(const Program& program, const Type* type) {
  return program.isCuda() && type->isRecord() && type->tag->name == "dim3";
}

class InitializerBuilder {
 public:
  InitializerBuilder(Program& program, Checker& checker, const Type* type, bool isStatic);

  void openBrace(uint32_t token);
  void closeBrace();
  // `isFirst` starts again from the innermost brace.
  void designateMember(uint32_t token, bool isFirst);
  void designateIndex(uint64_t index, TokenRange range, bool isFirst);
  void add(Expression* value);

  Initializer* finish();
  // Once it is finished. It has the count of an array that had none.
  const Type* completedType() const;

 private:
  // An aggregate that is being filled. The outermost stands for the object as a whole, as its only part.
  struct Level {
    Initializer* node;
    const Type* type;
    uint64_t next = 0;
    bool hasBrace = false;
    bool isWrapper = false;
  };

  const Type* typeOfNext() const;
  bool isFull(Level& level) const;
  void findRoom(TokenRange range);
  void advance();
  Initializer* nextNode();
  void descend(bool hasBrace);
  bool prepareDesignator(bool isFirst);
  bool takeWhole(Initializer* node, const Type* type, Expression* value);

  Program& program_;
  Checker& checker_;
  const Type* type_;
  bool isStatic_;
  Initializer* result_;
  SmallVector<Level, 8> levels_;
  // These are sorted at the end, and until then their parts are found by a table.
  List<Initializer*> disordered_;
  IntegerMap<Initializer*> disorderedParts_;
  // The next value has no place, and that has been reported.
  bool isLost_ = false;
  bool isDesignated_ = false;
  bool hasWarned_ = false;
};

}  // namespace passlens::c

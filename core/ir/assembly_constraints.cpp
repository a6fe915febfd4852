#include "core/ir/assembly_constraints.h"

#include "core/support/text.h"

namespace passlens {

namespace {

// Whether an input is tied to the output with this number, or asks for the same register.
bool startsOutIn(const AssemblyConstraint& input, const AssemblyConstraint& output, uint32_t number) {
  return leadingNumber(input.text) == number ||
         (!input.namedRegister.empty() && input.namedRegister == output.namedRegister);
}

}  // namespace

std::string_view AssemblyConstraint::kindName() const {
  if (kind != Kind::Output) {
    return kind == Kind::Input ? "input" : "clobber";
  }
  if (tiedInput) {
    return "tied output";
  }
  if (namedRegister.empty()) {
    return "output";
  }
  return isListed("rsp,esp,sp,wsp,r13", namedRegister) ? "stack pointer output" : "named register output";
}

// The verifier has matched the counts with the call's.
SmallVector<AssemblyConstraint> readConstraints(const Function& function, ValueId call) {
  using enum AssemblyConstraint::Kind;
  const Module& module = function.module();
  SmallVector<AssemblyConstraint> constraints;
  uint32_t arguments = 0;
  uint32_t results = 0;
  for (std::string_view rest = module.strings[module.constants.contents(function.callee(call)).constraints];
       !rest.empty();) {
    AssemblyConstraint constraint{.text = takeUntil(rest, ',')};
    constraint.kind = constraint.text.starts_with('=') ? Output : constraint.text.starts_with('~') ? Clobber : Input;
    std::string_view alternatives = constraint.text;
    std::string_view first = takeUntil(alternatives, '|');
    const bool isIndirect = takeUntil(first, '{').find('*') != std::string_view::npos;
    constraint.namedRegister = takeUntil(first, '}');
    if (constraint.kind == Output && !isIndirect) {
      constraint.result = results++;
    } else if (constraint.kind != Clobber && arguments < function.callArgumentCount(call)) {
      constraint.argument = function.callArgument(call, arguments++);
    }
    for (uint32_t number = 0; constraint.kind == Input && number < constraints.size(); ++number) {
      if (constraints[number].kind == Output && startsOutIn(constraint, constraints[number], number)) {
        constraints[number].tiedInput = constraint.argument;
      }
    }
    constraints.push_back(constraint);
  }
  return constraints;
}

bool hasEmptyTemplate(const Function& function, ValueId call) {
  const Module& module = function.module();
  return module.strings[module.constants.contents(function.callee(call)).text].find_first_not_of(" \t\n") ==
         std::string_view::npos;
}

}  // namespace passlens

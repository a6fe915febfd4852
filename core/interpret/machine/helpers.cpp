// The functions of libm and libgcc, each of which stands for an instruction or an intrinsic. The name says which, and
// the call's own types say the rest.
#include "core/interpret/machine/machine.h"
#include "core/ir/typing.h"

namespace passlens::interpreter {
namespace {

struct Helper {
  // A name, or the start of several that differ in their types.
  std::string_view start;
  Opcode opcode;
  Predicate predicate = Predicate::FFalse;
};

// The first that fits is the one. On ARM, the letter of the float type is left out.
constexpr Helper kHelpers[] = {{"__aeabi_add", Opcode::FAdd},
                               {"__aeabi_sub", Opcode::FSub},
                               {"__aeabi_mul", Opcode::FMul},
                               {"__aeabi_div", Opcode::FDiv},
                               {"__aeabi_cmpeq", Opcode::FCmp, Predicate::FOeq},
                               {"__aeabi_cmplt", Opcode::FCmp, Predicate::FOlt},
                               {"__aeabi_cmple", Opcode::FCmp, Predicate::FOle},
                               {"__aeabi_cmpgt", Opcode::FCmp, Predicate::FOgt},
                               {"__aeabi_cmpge", Opcode::FCmp, Predicate::FOge},
                               {"__aeabi_cmpun", Opcode::FCmp, Predicate::FUno},
                               {"__aeabi_2d", Opcode::FpExt},
                               {"__aeabi_2f", Opcode::FpTrunc},
                               {"__aeabi_2u", Opcode::FpToUi},
                               {"__aeabi_2", Opcode::FpToSi},
                               {"__aeabi_i2", Opcode::SiToFp},
                               {"__aeabi_l2", Opcode::SiToFp},
                               {"__aeabi_ui2", Opcode::UiToFp},
                               {"__aeabi_ul2", Opcode::UiToFp},
                               {"__aeabi_idiv", Opcode::SDiv},
                               {"__aeabi_ldivmod", Opcode::SDiv},
                               {"__aeabi_uidiv", Opcode::UDiv},
                               {"__aeabi_uldivmod", Opcode::UDiv},
                               {"__addtf3", Opcode::FAdd},
                               {"__subtf3", Opcode::FSub},
                               {"__multf3", Opcode::FMul},
                               {"__divtf3", Opcode::FDiv},
                               {"__unordtf2", Opcode::FCmp, Predicate::FUno},
                               {"__divti3", Opcode::SDiv},
                               {"__udivti3", Opcode::UDiv},
                               {"__modti3", Opcode::SRem},
                               {"__umodti3", Opcode::URem},
                               {"__extend", Opcode::FpExt},
                               {"__trunc", Opcode::FpTrunc},
                               {"__fixuns", Opcode::FpToUi},
                               {"__fix", Opcode::FpToSi},
                               {"__floatun", Opcode::UiToFp},
                               {"__float", Opcode::SiToFp},
                               {"fmod", Opcode::FRem}};

Intrinsic mathFunction(std::string_view name) {
  if (name.starts_with("__powi") || name.starts_with("fmin") || name.starts_with("fmax")) {
    return name.starts_with("__") ? Intrinsic::PowI : name.starts_with("fmin") ? Intrinsic::MinNum : Intrinsic::MaxNum;
  }
  for (const std::string_view suffix : {"", "f", "l", "f128"}) {
    const Intrinsic intrinsic = name.ends_with(suffix)
                                    ? findIntrinsic("llvm." + std::string(name.substr(0, name.size() - suffix.size())))
                                    : Intrinsic::None;
    if (hasLibraryTwin(intrinsic)) {
      return intrinsic;
    }
  }
  return Intrinsic::None;
}

}  // namespace

void Machine::noteMathResult(Data arguments, const Datum& result, bool canUnderflow) {
  const auto classOf = [](const Datum& value) {
    const bool isFloat = TypeStore::isFloat(value.type) && value[0].isDefined();
    return isFloat ? floatClassify(formatOf(value.type), value[0].bits) : FloatClass::Normal;
  };
  const auto isAnyArgument = [&](FloatClass least, FloatClass most) {
    return std::ranges::any_of(
        arguments, [&](const Datum& argument) { return classOf(argument) >= least && classOf(argument) <= most; });
  };
  using enum FloatClass;
  const FloatClass kind = classOf(result);
  if (kind >= QuietNan && !isAnyArgument(QuietNan, SignalingNan)) {
    setErrno(kOutOfDomain);
  } else if ((kind == Infinity || (kind == Zero && canUnderflow && !isAnyArgument(Zero, Zero))) &&
             !isAnyArgument(Infinity, SignalingNan)) {
    setErrno(kOutOfRange);
  }
}

bool Machine::callHelper(std::string_view name, TypeId result, Data arguments, Scalars& out) {
  SmallVector<TypeId> parameters;
  for (const Datum& argument : arguments) {
    parameters.push_back(argument.type);
  }
  if (arguments.empty() || types.bits(result) == 0 || types.bits(parameters[0]) == 0) {
    return false;
  }
  const bool isPair = parameters.size() == 2 && parameters[0] == parameters[1];
  const bool isFloat = TypeStore::isFloat(parameters[0]);
  if (const Intrinsic intrinsic = mathFunction(name); intrinsic != Intrinsic::None) {
    const bool storesSecond = (intrinsic == Intrinsic::Frexp || intrinsic == Intrinsic::Modf) && parameters.size() == 2;
    const TypeId second = intrinsic == Intrinsic::Frexp ? kI32 : result;
    const TypeId type = storesSecond ? types.structure(SmallVector<TypeId>{result, second}) : result;
    parameters.resize(storesSecond ? 1 : parameters.size());
    if (!fitsIntrinsic(types, intrinsic, types.function(type, parameters))) {
      return false;
    }
    evaluate({.opcode = Opcode::Call, .variant = static_cast<uint8_t>(intrinsic), .type = type},
             arguments.first(parameters.size()), out);
    if (storesSecond) {
      write(address(arguments[1]), {second, &out.back(), 1});
      out.pop_back();
    } else if (!name.starts_with("__")) {
      noteMathResult(arguments, {result, &out.back(), 1}, name.starts_with("exp") || name.starts_with("pow"));
    }
    return true;
  }
  if (name.size() == 7 && name.starts_with("__") && name.ends_with("tf2") && isPair && isFloat) {
    const FloatOrder order = floatCompare(formatOf(parameters[0]), arguments[0][0].bits, arguments[1][0].bits);
    const int unordered = name[2] == 'g' ? -1 : 1;
    const int answer = order == FloatOrder::Unordered ? unordered : static_cast<int>(order) - 1;
    const bool isDefined = arguments[0][0].isDefined() && arguments[1][0].isDefined();
    out.push_back(isDefined ? Scalar{WideInteger::fromSigned(bitsOf(result), answer)}
                            : pack(PartlyDefined::unknown(bitsOf(result))));
    return true;
  }
  std::string plain(name);
  if (name.starts_with("__aeabi_f") || name.starts_with("__aeabi_d")) {
    plain.erase(8, 1);
  }
  for (const Helper& helper : kHelpers) {
    if (plain.starts_with(helper.start)) {
      const Opcode opcode = helper.opcode;
      const bool takesFloat = !isDivision(opcode) && opcode != Opcode::SiToFp && opcode != Opcode::UiToFp;
      const bool givesFloat =
          !isDivision(opcode) && opcode != Opcode::FpToSi && opcode != Opcode::FpToUi && opcode != Opcode::FCmp;
      if (takesFloat != isFloat || givesFloat != TypeStore::isFloat(result) ||
          (isCast(opcode) ? arguments.size() != 1 : !isPair)) {
        return false;
      }
      evaluate({.opcode = opcode,
                .variant = static_cast<uint8_t>(helper.predicate),
                .type = opcode == Opcode::FCmp ? kI1 : result},
               arguments, out);
      const bool isPoison = out.back().isPoison;
      out.back() = pack(unpack(out.back()).resize(bitsOf(result)));
      out.back().isPoison = isPoison;
      return true;
    }
  }
  return false;
}

}  // namespace passlens::interpreter

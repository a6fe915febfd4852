#include "targets/ptx/c_abi.h"

#include "core/c/lower/abi.h"

namespace passlens::ptx {
namespace {

using c::Passing;
using c::Type;

constexpr c::DataModel kModel{.triple = kTriple,
                              .dataLayout = kDataLayout,
                              .macros = "#define __NVPTX__ 1\n#define __PTX__ 1\n",
                              .mostVectorAlignment = 1 << 13};

class Parameters final : public c::Abi {
 public:
  constexpr Parameters() { isGpu = true; }

  const c::DataModel& model() const override { return kModel; }

  const Type* makeListType(c::Types& types, c::Arena& /*arena*/) const override {
    return types.pointerTo(types.of(c::Basic::Char));
  }

  c::Signature classify(c::IrTypes& ir, const Type* result, std::span<const Type* const> arguments,
                        bool /*isVariadic*/) const override {
    const auto classifyValue = [&](const Type* type, bool isResult) {
      if (!type->isRecord() && !type->isComplex()) {
        return Passing::direct(type, true);
      }
      if (type->size() == 0) {
        return Passing{.kind = Passing::Kind::Ignored};
      }
      return isResult ? Passing::coerced(ir.inMemory(type), type->size()) : Passing::onStack(type->alignment());
    };
    c::Signature signature{.result = classifyValue(result, true)};
    for (const Type* type : arguments) {
      signature.arguments.push_back(classifyValue(type, false));
    }
    return signature;
  }

  c::Value fetchArgument(c::Writer& writer, c::IrTypes& ir, const c::Value& list, const Type* type) const override {
    return fetchFromStack(writer, ir, list, type->size(), type->alignment(), 1);
  }

  std::string takeConstraint(std::string_view& /*text*/) const override { return {}; }
};

}  // namespace

const c::Abi& cAbi() {
  static constexpr Parameters kAbi;
  return kAbi;
}

}  // namespace passlens::ptx

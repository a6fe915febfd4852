// The module's header, prototypes and variables. PTX wants every name declared before it is used, so functions get
// prototypes, and a variable comes after those that its initializer mentions.
#include <algorithm>

#include "core/machine/emit/relocatable.h"
#include "targets/ptx/printer.h"
#include "targets/ptx/symbols.h"
#include "targets/ptx/target.h"

namespace passlens::ptx {

namespace {

// An initializer as bytes, which stop at the last that is not zero, and the addresses among them.
class Image {
 public:
  struct Address {
    uint64_t offset;
    GlobalId global;
    // As PTX writes it.
    std::string expression;
  };

  Image(Module& module, GlobalId variable) : module_(module), line_(module.globals[variable].line) {
    if (const ValueId initializer = module.globals[variable].initializer;
        initializer && !isForReading(module, variable)) {
      add(initializer, 0);
    }
  }

  static bool isForReading(const Module& module, GlobalId variable) {
    return module.globals[variable].linkage == Linkage::AvailableExternally;
  }

  std::vector<uint8_t> bytes;
  std::vector<Address> addresses;

 private:
  void reach(uint64_t end) {
    constexpr uint64_t kLargest = 1 << 24;
    if (end > kLargest) {
      failUnsupported("an initializer must be zero after its first 16 MB in PTX", line_);
    }
    bytes.resize(std::max(bytes.size(), static_cast<size_t>(end)));
  }

  void addBits(const WideInteger& bits, uint64_t firstBit) {
    for (uint32_t bit = 0; bit < bits.width(); bit += 8) {
      const uint64_t start = firstBit + bit;
      uint64_t part = bits.extract(bit, std::min(8U, bits.width() - bit)).low64() << (start % 8);
      for (uint64_t place = start / 8; part != 0; part >>= 8, ++place) {
        reach(place + 1);
        bytes[static_cast<size_t>(place)] |= static_cast<uint8_t>(part);
      }
    }
  }

  // It recurses on the constant, which nests only as deep as the reader allows.
  void add(ValueId constant, uint64_t firstBit) {
    const ConstantStore& constants = module_.constants;
    const ConstantKind kind = constants.kind(constant);
    const TypeId type = constants.type(constant);
    if (isNumberKind(kind)) {
      addBits(constants.bits(constant), firstBit);
    } else if (kind == ConstantKind::Bytes) {
      const std::string_view text = constants.bytesOf(constant);
      reach((firstBit / 8) + text.size());
      std::copy(text.begin(), text.end(), bytes.begin() + static_cast<ptrdiff_t>(firstBit / 8));
    } else if (kind == ConstantKind::Aggregate) {
      uint64_t index = 0;
      for (const ValueId part : constants.operands(constant)) {
        add(part, firstBit + (module_.types.isVector(type) ? index * module_.layout.sizeInBits(constants.type(part))
                                                           : module_.layout.partOffset(type, index) * 8));
        ++index;
      }
    } else if (kind > ConstantKind::Aggregate) {
      addAddress(constant, firstBit);
    }
  }

  void addAddress(ValueId constant, uint64_t firstBit) {
    const ConstantStore& constants = module_.constants;
    const Relocatable value = evaluateRelocatable(module_, constant, line_);
    const auto width = static_cast<uint32_t>(module_.layout.sizeInBits(constants.type(constant)));
    if (!value.added && !value.subtracted && width <= 64) {
      addBits(WideInteger(width, static_cast<uint64_t>(value.offset)), firstBit);
      return;
    }
    if (!module_.asGlobal(value.added) || value.subtracted || width != 64) {
      refuseInitializer(line_);
    }
    const GlobalId global = resolveGlobal(module_, module_.asGlobal(value.added), line_);
    std::string expression = spellGlobal(module_, global);
    if (module_.globals[global].kind == GlobalKind::Variable) {
      if (homeOf(module_, global) == kShared) {
        failUnsupported("a shared variable has no address that an initializer could hold", line_);
      }
      // The outermost pointer in the expression says whether the address is generic.
      while (!module_.types.isPointer(constants.type(constant))) {
        const std::span<const ValueId> operands = constants.operands(constant);
        constant =
            operands[constants.operands(operands[0]).empty() && !module_.asGlobal(operands[0]) ? operands.size() - 1
                                                                                               : 0];
      }
      expression =
          module_.types[constants.type(constant)].addressSpace == 0 ? "generic(" + expression + ")" : expression;
    }
    reach((firstBit / 8) + 8);
    addresses.push_back(
        {firstBit / 8, global, expression + (value.offset != 0 ? "+" + std::to_string(value.offset) : "")});
  }

  Module& module_;
  uint32_t line_;
};

// Addresses are whole elements if all are aligned. Otherwise a mask picks each of their bytes.
void writeElements(AssemblyText& out, const Image& image, size_t step) {
  constexpr size_t kElementsPerLine = 32;
  auto address = image.addresses.begin();
  out << " = {";
  for (size_t offset = 0; offset < image.bytes.size(); offset += step) {
    if (offset != 0 && offset / step % kElementsPerLine == 0) {
      out.line(',');
      out << '\t';
    } else if (offset != 0) {
      out << ", ";
    }
    if (address == image.addresses.end() || offset < address->offset) {
      uint64_t bits = 0;
      std::memcpy(&bits, image.bytes.data() + offset, std::min(step, image.bytes.size() - offset));
      out << static_cast<int64_t>(bits);
      continue;
    }
    if (step == 1) {
      out.writeHex(uint64_t{0xff} << ((offset - address->offset) * 8));
    }
    out << (step == 1 ? "(" : "") << address->expression << (step == 1 ? ")" : "");
    address += offset + step == address->offset + 8 ? 1 : 0;
  }
  out << '}';
}

bool isData(const Module& module, GlobalId id) {
  const Global& global = module.globals[id];
  if (global.erased || global.kind != GlobalKind::Variable) {
    return false;
  }
  const std::string_view name = module.name(id);
  if ((name == "llvm.global_ctors" || name == "llvm.global_dtors") &&
      module.constants.is(global.initializer, ConstantKind::Aggregate)) {
    failUnsupported("PTX has no global constructors or destructors", global.line);
  }
  return !name.starts_with("llvm.") && module.strings[global.section] != "llvm.metadata";
}

}  // namespace

void Printer::writeSurroundings(uint32_t gpu, bool withData, AssemblyText& opening, AssemblyText& closing) {
  isListing_ = false;
  opening.line(".version ", versionFor(gpu));
  opening.line(".target sm_", gpu);
  opening.line(".address_size 64");
  sourceFiles_.writeFiles(opening, false);
  if (withData) {
    for (const AssemblyLine& assembly : module_.moduleAssembly) {
      opening.line(assembly.text);
    }
  }
  // Variables come last, but they say which functions need prototypes.
  AssemblyText variables;
  out_ = &variables;
  writeVariables(withData);
  if (withData) {
    writeAliases(closing);
  }
  out_ = &opening;
  for (const GlobalId id : module_.globals.ids()) {
    if (module_.globals[id].kind != GlobalKind::Variable && referenced_.contains(id)) {
      opening.inputLine = 0;
      opening.endLine();
      writeHeading(id, false);
    }
  }
  std::string_view rest = variables.text();
  for (const uint32_t line : variables.inputLines()) {
    opening.inputLine = line;
    opening.line(rest.substr(0, rest.find('\n')));
    rest.remove_prefix(rest.find('\n') + 1);
  }
}

void Printer::writeAliases(AssemblyText& closing) {
  out_ = &closing;
  for (const GlobalId id : module_.globals.ids()) {
    const Global& global = module_.globals[id];
    if (global.erased || global.kind < GlobalKind::Alias || global.hasLocalLinkage()) {
      continue;
    }
    const GlobalId target = resolveGlobal(module_, id, global.line);
    const Global& aliased = module_.globals[target];
    if (kernels_.isKernel(target) || aliased.valueType != global.valueType || global.linkage != Linkage::External ||
        (aliased.linkage != Linkage::External && !aliased.hasLocalLinkage())) {
      failUnsupported("in PTX an alias must be of a device function of its own type, and neither may be weak",
                      global.line);
    }
    closing.inputLine = global.line;
    closing << ".alias ";
    writeSymbol(id);
    closing << ", ";
    writeSymbol(target);
    endStatement();
  }
}

void Printer::writeLinkage(GlobalId global, bool isDefined) {
  const Global& facts = module_.globals[global];
  *out_ << (!isDefined                           ? ".extern "
            : facts.hasLocalLinkage()            ? ""
            : facts.linkage == Linkage::External ? ".visible "
                                                 : ".weak ");
}

// A depth-first search, which writes a variable when it leaves it. Without data it writes what the functions need.
void Printer::writeVariables(bool withData) {
  enum Progress : uint8_t { kNew, kEntered, kWritten };
  IdVector<GlobalId, uint8_t> progress(module_.globals.size());
  std::vector<std::pair<GlobalId, bool>> stack;
  for (const GlobalId root : module_.globals.ids()) {
    const bool isWanted = referenced_.contains(root)
                              ? module_.globals[root].kind == GlobalKind::Variable
                              : withData && isData(module_, root) && !module_.isDeclaration(root);
    for (stack.assign(isWanted ? 1 : 0, {root, false}); !stack.empty();) {
      const auto [variable, isLeaving] = stack.back();
      stack.pop_back();
      if (isLeaving) {
        writeVariable(variable);
        progress[variable] = kWritten;
      } else if (progress[variable] == kEntered) {
        failUnsupported("PTX cannot express initializers that refer to each other, or to themselves",
                        module_.globals[variable].line);
      } else if (progress[variable] == kNew) {
        progress[variable] = kEntered;
        stack.emplace_back(variable, true);
        const Image image(module_, variable);
        for (const Image::Address& address : image.addresses) {
          referenced_.insert(address.global);
          if (module_.globals[address.global].kind == GlobalKind::Variable) {
            stack.emplace_back(address.global, false);
          }
        }
      }
    }
  }
}

void Printer::writeVariable(GlobalId variable) {
  AssemblyText& out = *out_;
  const Global global = module_.globals[variable];
  const Space space = homeOf(module_, variable);
  const bool isDefined = !module_.isDeclaration(variable) && !Image::isForReading(module_, variable);
  const bool isSized = module_.layout.hasFixedSize(global.valueType);
  const Image image(module_, variable);
  if (isDefined && !isSized) {
    failUnsupported("a variable whose type has no fixed size is not compiled", global.line);
  }
  if (space == kShared && !image.bytes.empty()) {
    failUnsupported("a shared variable cannot have an initializer", global.line);
  }
  const uint64_t size =
      std::max<uint64_t>(isSized ? module_.layout.allocationSize(global.valueType) : 0, isDefined ? 1 : 0);
  const uint64_t alignment = global.alignment != 0 ? global.alignment
                             : isSized             ? module_.layout.preferredAlignment(global.valueType)
                                                   : 1;
  const bool inWords = !image.addresses.empty() && size % 8 == 0 &&
                       std::all_of(image.addresses.begin(), image.addresses.end(),
                                   [](const Image::Address& address) { return address.offset % 8 == 0; });
  if (out.size() == 0) {
    out.endLine();
  }
  out.inputLine = global.line;
  writeLinkage(variable, isDefined);
  out << kSpaceNames[space] << (kernels_.isManaged(variable) && space == kGlobal ? " .attribute(.managed)" : "")
      << " .align " << static_cast<int64_t>(std::max<uint64_t>(alignment, inWords ? 8 : 1));
  out << (inWords ? " .u64 " : image.addresses.empty() ? " .b8 " : " .u8 ") << spellGlobal(module_, variable) << '[';
  if (size != 0) {
    out << static_cast<int64_t>(inWords ? size / 8 : size);
  }
  out << ']';
  if (!image.bytes.empty()) {
    writeElements(out, image, inWords ? 8 : 1);
  }
  endStatement();
}

}  // namespace passlens::ptx

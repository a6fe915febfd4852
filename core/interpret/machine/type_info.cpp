#include "core/interpret/machine/type_info.h"

#include "core/support/text.h"

namespace passlens::interpreter {
namespace {

struct Subobject {
  uint64_t type;
  uint64_t address;
  bool isPublic = true;
};

// What a pointer type points at. The library has the records of the fundamental types, so those go by name.
struct Pointee {
  std::string_view name;
  uint64_t type = 0;
  uint32_t qualifiers = 0;
};

class TypeReader {
 public:
  explicit TypeReader(Machine& machine) : machine_(machine), word_(machine.layout.storeSize(kPointer)) {}

  // Of the global that an address lies in.
  std::string_view symbolAt(uint64_t address) const {
    const Object* object = machine_.memory.find(address);
    const bool isGlobal =
        object != nullptr && object->storage >= Storage::Variable && object->site < machine_.module.globals.size();
    return isGlobal ? machine_.module.name(GlobalId(object->site)) : "";
  }

  uint64_t wordAt(uint64_t address, int64_t index = 0) const {
    return machine_.readNumber(address + (index * word_), kPointer, Need::Library);
  }

  int64_t offsetAt(uint64_t address, int64_t index = 0) const {
    return signExtend(wordAt(address, index), machine_.layout.pointerBits());
  }

  // The object and all its bases. One that is virtual may come several times. A null pointer stays null.
  std::vector<Subobject> partsOf(Subobject whole) const {
    constexpr int64_t kVirtual = 1;
    constexpr int64_t kPublic = 2;
    std::vector<Subobject> parts = {whole};
    for (size_t index = 0; index < parts.size(); ++index) {
      const auto [type, address, isPublic] = parts[index];
      if (isOfKind(type, "__si_class_type_info")) {
        machine_.spend(kPartSteps);
        parts.push_back({wordAt(type, 2), address, isPublic});
      } else if (isOfKind(type, "__vmi_class_type_info")) {
        const uint64_t bases = type + (2 * word_) + 8;
        const auto count = static_cast<int64_t>(machine_.readNumber(bases - 4, kI32, Need::Library));
        for (int64_t base = 0; base < count; ++base) {
          machine_.spend(kPartSteps);
          const int64_t flags = offsetAt(bases, (2 * base) + 1);
          const int64_t offset = address == 0              ? 0
                                 : (flags & kVirtual) != 0 ? offsetAt(wordAt(address) + (flags >> 8))
                                                           : flags >> 8;
          parts.push_back({wordAt(bases, 2 * base), address + offset, isPublic && (flags & kPublic) != 0});
        }
      }
    }
    return parts;
  }

  // Nothing if it is ambiguous or not public.
  std::optional<uint64_t> findBase(Subobject whole, uint64_t type) const {
    std::optional<uint64_t> found;
    bool isPublic = false;
    for (const Subobject& part : partsOf(whole)) {
      if (part.type == type) {
        if (found.value_or(part.address) != part.address) {
          return std::nullopt;
        }
        found = part.address;
        isPublic = isPublic || part.isPublic;
      }
    }
    return isPublic ? found : std::nullopt;
  }

  bool hasPublicPart(Subobject whole, uint64_t type, uint64_t address) const {
    return std::ranges::any_of(partsOf(whole), [&](const Subobject& part) {
      return part.type == type && part.address == address && part.isPublic;
    });
  }

  std::optional<Pointee> pointeeOf(uint64_t type) const {
    if (isOfKind(type, "__pointer_type_info")) {
      constexpr uint32_t kConstAndVolatile = 3;
      const auto flags = static_cast<uint32_t>(machine_.readNumber(type + (2 * word_), kI32, Need::Library));
      std::string_view name = symbolAt(wordAt(type, 3));
      dropPrefix(name, "_ZTI");
      return Pointee{name, wordAt(type, 3), flags & kConstAndVolatile};
    }
    std::string_view name = symbolAt(type);
    if (!dropPrefix(name, "_ZTIP")) {
      return std::nullopt;
    }
    const uint32_t qualifiers = dropPrefix(name, "K") ? 1 : 0;
    return Pointee{name, 0, qualifiers};
  }

 private:
  // It also bounds the memory that a list of parts takes.
  static constexpr uint64_t kPartSteps = 32;

  // A record starts with the address of its own class's table of virtual functions.
  bool isOfKind(uint64_t type, std::string_view kind) const {
    const Object* record = machine_.memory.find(type);
    return record != nullptr && record->storage != Storage::External &&
           symbolAt(wordAt(type)).find(kind) != std::string_view::npos;
  }

  Machine& machine_;
  uint64_t word_;
};

std::optional<uint64_t> adjustFor(const TypeReader& reader, uint64_t type, const ThrownObject& thrown) {
  const std::optional<Pointee> given = reader.pointeeOf(thrown.type);
  const std::optional<Pointee> wanted = reader.pointeeOf(type);
  if (wanted && reader.symbolAt(thrown.type) == "_ZTIDn") {
    return 0;
  }
  if (!given || !wanted) {
    return reader.findBase({thrown.type, thrown.address}, type);
  }
  const uint64_t pointer = reader.wordAt(thrown.address);
  if ((given->qualifiers & ~wanted->qualifiers) != 0) {
    return std::nullopt;
  }
  if (wanted->name == given->name || (wanted->name == "v" && !given->name.starts_with('F'))) {
    return pointer;
  }
  return given->type != 0 ? reader.findBase({given->type, pointer}, wanted->type) : std::nullopt;
}

}  // namespace

std::string nameOfType(Machine& machine, uint64_t type) {
  return "@" + std::string(TypeReader(machine).symbolAt(type));
}

bool catches(Machine& machine, uint64_t type, ThrownObject& thrown) {
  const std::optional<uint64_t> adjusted = type == 0 ? thrown.address : adjustFor(TypeReader(machine), type, thrown);
  thrown.adjusted = adjusted.value_or(thrown.adjusted);
  return adjusted.has_value();
}

uint64_t castDynamically(Machine& machine, uint64_t pointer, uint64_t from, uint64_t to) {
  const TypeReader reader(machine);
  const uint64_t table = reader.wordAt(pointer);
  const Subobject whole = {reader.wordAt(table, -1), pointer + reader.offsetAt(table, -2)};
  uint64_t below = 0;
  for (const Subobject& part : reader.partsOf(whole)) {
    if (part.type == to && reader.hasPublicPart({to, part.address}, from, pointer)) {
      if (below != 0 && below != part.address) {
        return 0;
      }
      below = part.address;
    }
  }
  return below != 0 || !reader.hasPublicPart(whole, from, pointer) ? below : reader.findBase(whole, to).value_or(0);
}

}  // namespace passlens::interpreter

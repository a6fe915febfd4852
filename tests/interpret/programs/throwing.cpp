// Exceptions, casts and allocation, with none of the library that is not in headers.
#include <cstdint>
#include <cstdio>
#include <exception>
#include <initializer_list>
#include <memory>

namespace {

struct Noisy {
  const char* name;
  explicit Noisy(const char* given) : name(given) { std::printf("+%s ", name); }
  Noisy(const Noisy& other) : name(other.name) { std::printf("=%s ", name); }
  ~Noisy() { std::printf("-%s/%d ", name, std::uncaught_exceptions()); }
};

struct Root {
  int root = 1;
  virtual ~Root() = default;
};
struct Left : virtual Root {
  int left = 2;
};
struct Right : virtual Root {
  int right = 3;
};
struct Both : Left, Right {};
struct Hidden : private Root {};
struct Plain {
  int plain = 4;
};
struct One : Plain {};
struct Other : Plain {};
struct Twice : One, Other {};
struct Failure : std::exception {
  const char* what() const noexcept override { return "failure"; }
};
struct alignas(128) Wide {
  char letter;
};

Both both;
char changeable[] = "changeable";

void fail(int kind) {
  const Noisy local("local");
  const auto owned = std::make_unique<Noisy>("owned");
  switch (kind) {
    case 0:
      throw 7;
    case 1:
      throw "text";
    case 2:
      throw +changeable;
    case 3:
      throw Both();
    case 4:
      throw &both;
    case 5:
      throw Hidden();
    case 6:
      throw Twice();
    case 7:
      throw Noisy("thrown");
    case 8:
      throw Failure();
    case 9:
      throw nullptr;
    case 10:
      throw 2.5;
    default:
      break;
  }
}

void passOn(int kind) {
  try {
    fail(kind);
  } catch (double value) {
    throw static_cast<int>(value);
  } catch (...) {
    try {
      throw;
    } catch (int) {
      std::printf("peeked ");
    } catch (...) {
    }
    throw;
  }
}

void handle(int kind) {
  try {
    const Noisy outer("outer");
    passOn(kind);
  } catch (int number) {
    std::printf("int %d", number);
  } catch (const Right* pointer) {
    std::printf("pointer %d", pointer != nullptr ? pointer->right : -1);
  } catch (const char* text) {
    std::printf("%s", text);
  } catch (const Root& root) {
    std::printf("root %d %d", root.root, dynamic_cast<const Right&>(root).right);
  } catch (const Plain&) {
    std::printf("plain");
  } catch (Noisy copy) {
    std::printf("copy ");
  } catch (const std::exception& failure) {
    std::printf("%s", failure.what());
  } catch (...) {
    std::printf("other");
  }
  std::puts("");
}

}  // namespace

int main() {
  for (int kind = 0; kind < 12; ++kind) {
    handle(kind);
  }
  Left alone;
  for (Left* left : {&alone, static_cast<Left*>(&both)}) {
    Root* root = left;
    const Right* right = dynamic_cast<Right*>(left);
    std::printf("%d %d %d\n", right != nullptr ? right->right : 0, dynamic_cast<Both*>(root) != nullptr,
                dynamic_cast<Left*>(root)->left);
  }
  const auto wide = std::make_unique<Wide[]>(2);
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(wide.get()) % 128);
}

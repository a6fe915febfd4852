// Standard containers, virtual calls, and exceptions that unwind through destructors and saved registers.
#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

struct Shape {
  virtual ~Shape() { std::puts("gone"); }
  virtual double area() const = 0;
};

struct Square final : Shape {
  explicit Square(double length) : side(length) {}
  double area() const override {
    if (side < 0) {
      throw std::domain_error("side " + std::to_string(side));
    }
    return side * side;
  }
  double side;
};

[[gnu::noinline]] double measure(double side) {
  const std::unique_ptr<Shape> shape = std::make_unique<Square>(side);
  if (side == 3) {
    throw 3;
  }
  return shape->area();
}

}  // namespace

int main() {
  std::map<std::string, std::vector<int>> groups;
  double total = 0.5;
  for (int number = -2; number < 8; ++number) {
    try {
      try {
        total += measure(number);
        groups["remainder " + std::to_string(number % 3)].push_back(100 - number);
      } catch (int thrown) {
        std::printf("rethrowing %d at %g\n", thrown, total);
        throw;
      }
    } catch (const std::exception& error) {
      std::printf("%s at %g\n", error.what(), total);
    } catch (...) {
      total *= 2;
    }
  }
  for (auto& [name, members] : groups) {
    std::sort(members.begin(), members.end());
    std::printf("%s: %zu from %d, %g\n", name.c_str(), members.size(), members.front(), total);
  }
  return 0;
}

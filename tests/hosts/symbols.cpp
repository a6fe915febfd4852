// Ordinary uses of the standard library and of the language, for the symbols that they make.
#include <algorithm>
#include <array>
#include <chrono>
#include <complex>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <regex>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>
#if __cplusplus >= 202002L
#include <ranges>
#include <span>
#endif

struct Shape {
  virtual ~Shape() = default;
  virtual Shape* copy() const = 0;
};

struct Named {
  virtual ~Named() = default;
  std::string name;
};

struct Flat : Named, virtual Shape {
  Flat() = default;
  template <typename Number>
  explicit Flat(Number size) : side(size) {}
  Flat* copy() const override { return new Flat(*this); }
  template <typename Number>
  explicit operator Number() const& {
    return static_cast<Number>(side);
  }
  double area(int scale) const noexcept { return side * side * scale; }
  double side = 0;
};

struct Tile : Flat {
  using Flat::Flat;
};

namespace {

template <typename... Terms>
auto sum(Terms&&... terms) -> decltype((terms + ...)) {
  return (terms + ...);
}

template <typename Item, int kRows, int kColumns>
Item (&lastRow(Item (&grid)[kRows][kColumns])) [kColumns] { return grid[kRows - 1]; }

template <typename Result>
Result (*choose(Result (*first)(int), Result (Flat::* /*member*/)(int) const noexcept))(int) {
  return first;
}

double half(int value) {
  return value / 2.0;
}

}  // namespace

double useTheLanguage() {
  thread_local const std::string kLabel = "label";
  const int grid[2][3] = {};
  const auto add = [](auto left, auto&&... rest) { return sum(left, rest...); };
  return add(1, 2.5, 'c') + lastRow(grid)[0] + choose(half, &Flat::area)(1) + static_cast<float>(Tile(2)) +
         static_cast<double>(kLabel.size());
}

std::string useTheLibrary(std::vector<int> numbers) {
  const std::unique_ptr<Shape> shape = std::make_unique<Flat>();
  const std::shared_ptr<const Shape> shared = std::make_shared<Flat>(3);
  std::map<std::string, std::vector<std::pair<int, double>>> table;
  table["row"].emplace_back(1, 2);
  std::unordered_map<int, std::optional<std::string>> names{{1, "one"}};
  std::variant<int, std::string, std::complex<double>> value = "text";
  std::ostringstream out;
  std::visit([&](const auto& held) { out << held; }, value);
  std::shuffle(numbers.begin(), numbers.end(), std::mt19937(std::random_device()()));
  std::stable_sort(numbers.begin(), numbers.end(), [](int left, int right) { return left > right; });
  const std::function<double(int)> area = std::bind(&Flat::area, Flat(2), std::placeholders::_1);
  const auto [first, second] = std::tuple_cat(std::make_tuple(area(1)), std::array{names[1]});
  auto later = std::async(std::launch::async, half, 3);
  later.wait_for(std::chrono::milliseconds(1));
  out << first << *second << later.get() << std::apply(std::plus<>(), std::pair(1, 2L));
#if __cplusplus >= 202002L
  std::ranges::sort(numbers, {}, [](int number) { return -number; });
  out << std::ranges::count_if(std::span(numbers), [](std::integral auto number) { return number % 2 == 0; });
#endif
  return std::regex_replace(out.str(), std::regex("[0-9]+"), "#");
}

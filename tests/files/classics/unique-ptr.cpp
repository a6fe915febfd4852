// flags: -O2
#include <memory>
int unique_ptr(int x) {
  auto p = std::make_unique<int>(x);
  return *p + 1;
}

// flags: -O2 --disable loop-vectorize
#include <numeric>
#include <vector>
int accumulate(const std::vector<int>& v) {
  return std::accumulate(v.begin(), v.end(), 0);
}

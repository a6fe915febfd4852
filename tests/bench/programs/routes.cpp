// The C++ standard library at work: shortest paths with a heap, sorting, hash maps, ordered maps and strings.
#include <algorithm>
#include <map>
#include <queue>
#include <string>
#include <unordered_map>
#include <vector>

#include "driver.h"

namespace {

struct Road {
  uint32_t to;
  uint32_t length;
};

std::vector<uint32_t> distancesFrom(const std::vector<std::vector<Road>>& roads, uint32_t start) {
  using Entry = std::pair<uint32_t, uint32_t>;
  std::vector<uint32_t> distances(roads.size(), UINT32_MAX);
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  queue.emplace(0, start);
  while (!queue.empty()) {
    const auto [distance, town] = queue.top();
    queue.pop();
    if (distance >= distances[town]) {
      continue;
    }
    distances[town] = distance;
    for (const Road& road : roads[town]) {
      if (distance + road.length < distances[road.to]) {
        queue.emplace(distance + road.length, road.to);
      }
    }
  }
  return distances;
}

std::string nameOf(uint32_t number) {
  std::string name;
  for (; number > 0; number /= 7) {
    name.push_back(static_cast<char>('a' + (number % 7)));
  }
  return name;
}

}  // namespace

int main(int argc, char** argv) {
  constexpr uint32_t kTowns = 3000;
  uint32_t random = 13;
  std::vector<std::vector<Road>> roads(kTowns);
  for (uint32_t count = 0; count < kTowns * 6; ++count) {
    roads[count % kTowns].push_back({nextRandom(&random) % kTowns, 1 + (nextRandom(&random) % 500)});
  }
  uint32_t sum = 0;
  for (int round = repeatCount(argc, argv); round > 0; --round) {
    std::vector<uint32_t> distances = distancesFrom(roads, round % kTowns);
    std::unordered_map<uint32_t, uint32_t> counts;
    std::map<std::string, uint32_t> names;
    for (const uint32_t distance : distances) {
      if (++counts[distance] == 1) {
        names[nameOf(distance)] += distance;
      }
    }
    std::sort(distances.begin(), distances.end());
    distances.erase(std::unique(distances.begin(), distances.end()), distances.end());
    sum = checksum(sum, distances.data(), distances.size() * sizeof distances[0]);
    for (const auto& [name, total] : names) {
      sum = checksum(sum + total, name.data(), name.size());
    }
  }
  printf("%08x\n", sum);
  return 0;
}

// > 5 4
// > 0->1 (4) 0->2 (7) 2->1 (-5) 1->3 (-3)
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

int main(void) {
  int nodes, edges, from[20], to[20], cost[20];
  long distance[10];
  scanf("%d%d", &nodes, &edges);
  for (int i = 0; i < edges; i++) {
    scanf("%d->%d (%d)", from + i, to + i, cost + i);
  }
  for (int i = 0; i < nodes; i++) {
    distance[i] = i == 0 ? 0 : INT_MAX;
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (int i = 0; i < edges; i++) {
      if (distance[from[i]] + cost[i] < distance[to[i]]) {
        distance[to[i]] = distance[from[i]] + cost[i];
        changed = true;
      }
    }
  }
  for (int i = 0; i < nodes; i++) {
    printf(distance[i] == INT_MAX ? "%d: none\n" : "%d: % ld\n", i, distance[i]);
  }
}

// Pointer chasing: a balanced tree, a chained hash table and a merge sort of a linked list.
#include "driver.h"

enum { kCount = 6000, kBuckets = 1021 };

struct Node {
  struct Node* child[2];
  struct Node* next;
  uint32_t key;
  int height;
};

static int heightOf(const struct Node* node) {
  return node ? node->height : 0;
}

static void updateHeight(struct Node* node) {
  int left = heightOf(node->child[0]);
  int right = heightOf(node->child[1]);
  node->height = 1 + (left > right ? left : right);
}

static struct Node* raise(struct Node* node, int side) {
  struct Node* top = node->child[side];
  node->child[side] = top->child[!side];
  top->child[!side] = node;
  updateHeight(node);
  updateHeight(top);
  return top;
}

static struct Node* insert(struct Node* root, struct Node* node) {
  if (!root) {
    return node;
  }
  int side = node->key > root->key;
  struct Node* below = insert(root->child[side], node);
  root->child[side] = below;
  updateHeight(root);
  if (below->height - heightOf(root->child[!side]) < 2) {
    return root;
  }
  if (heightOf(below->child[!side]) > heightOf(below->child[side])) {
    root->child[side] = raise(below, !side);
  }
  return raise(root, side);
}

static uint32_t sumDepths(const struct Node* node, uint32_t depth) {
  return node ? depth + sumDepths(node->child[0], depth + 1) + sumDepths(node->child[1], depth + 1) : 0;
}

static struct Node* sortList(struct Node* list) {
  if (!list || !list->next) {
    return list;
  }
  struct Node* middle = list;
  for (const struct Node* fast = list->next; fast && fast->next; fast = fast->next->next) {
    middle = middle->next;
  }
  struct Node* second = middle->next;
  middle->next = NULL;
  struct Node* first = sortList(list);
  second = sortList(second);
  struct Node* head = NULL;
  struct Node** tail = &head;
  while (first && second) {
    struct Node** least = first->key <= second->key ? &first : &second;
    *tail = *least;
    tail = &(*least)->next;
    *least = *tail;
  }
  *tail = first ? first : second;
  return head;
}

static uint32_t countHits(struct Node* nodes, uint32_t* random) {
  struct Node* buckets[kBuckets] = {0};
  for (int index = 0; index < kCount; ++index) {
    nodes[index].next = buckets[nodes[index].key % kBuckets];
    buckets[nodes[index].key % kBuckets] = &nodes[index];
  }
  uint32_t hits = 0;
  for (int probe = 0; probe < 2 * kCount; ++probe) {
    uint32_t key = nextRandom(random) % 50000;
    const struct Node* node = buckets[key % kBuckets];
    while (node && node->key != key) {
      node = node->next;
    }
    hits += node != NULL;
  }
  return hits;
}

int main(int argc, char** argv) {
  static struct Node nodes[kCount];
  uint32_t random = 3;
  uint32_t sums[3] = {0};
  for (int round = repeatCount(argc, argv); round > 0; --round) {
    struct Node* root = NULL;
    for (int index = 0; index < kCount; ++index) {
      nodes[index] = (struct Node){.key = nextRandom(&random) % 50000, .height = 1};
      root = insert(root, &nodes[index]);
    }
    sums[0] += sumDepths(root, 1);
    sums[1] += countHits(nodes, &random);
    for (int index = 0; index < kCount; ++index) {
      nodes[index].next = index + 1 < kCount ? &nodes[index + 1] : NULL;
    }
    for (const struct Node* node = sortList(nodes); node; node = node->next) {
      sums[2] = (sums[2] * 31) + node->key;
    }
  }
  printf("%08x %08x %08x\n", sums[0], sums[1], sums[2]);
  return 0;
}

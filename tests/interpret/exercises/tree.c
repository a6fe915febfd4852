// > 50,30,70,20,40,65
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

struct node {
  int key;
  struct node* children[2];
};

static void insert(struct node** place, int key) {
  while (*place) {
    place = &(*place)->children[key > (*place)->key];
  }
  *place = calloc(1, sizeof **place);
  assert(*place != NULL);
  (*place)->key = key;
}

static void drain(struct node* node, int depth) {
  if (node) {
    drain(node->children[1], depth + 1);
    printf("%*s%d\n", 2 * depth, "", node->key);
    drain(node->children[0], depth + 1);
    free(node);
  }
}

int main(void) {
  struct node* root = NULL;
  for (int key; scanf("%d,", &key) != EOF;) {
    insert(&root, key);
  }
  drain(root, 0);
}

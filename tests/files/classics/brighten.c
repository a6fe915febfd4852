// flags: -O2
#include <stddef.h>
#include <stdint.h>
struct Img {
  uint8_t* px;
  size_t n;
  int gain;
};
void brighten(struct Img* im) {
  for (size_t i = 0; i < im->n; i++) {
    int v = im->px[i] * im->gain >> 8;
    im->px[i] = v > 255 ? 255 : v;
  }
}
void brighten_fixed(struct Img* im) {
  uint8_t* px = im->px;
  size_t n = im->n;
  int gain = im->gain;
  for (size_t i = 0; i < n; i++) {
    int v = px[i] * gain >> 8;
    px[i] = v > 255 ? 255 : v;
  }
}

struct image {
  unsigned char *pixels;
  int size;
};

// A store of a char may change anything.
void invert(struct image *image) {
  for (int i = 0; i < image->size; i++)
    image->pixels[i] = 255 - image->pixels[i];
}

void invert_mended(struct image *image) {
  unsigned char *pixels = image->pixels;
  int size = image->size;
  for (int i = 0; i < size; i++)
    pixels[i] = 255 - pixels[i];
}

// flags: -O2
_Bool switch_bittest(char c) {
  return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

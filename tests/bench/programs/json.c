// Writes random JSON, parses it into a tree by recursive descent, and hashes the tree.
#include "driver.h"

enum Kind { kNull, kNumber, kString, kArray, kObject };

struct Value {
  enum Kind kind;
  int length;
  const char* text;
  long long number;
  struct Value* first;
  struct Value* next;
};

struct Parser {
  const char* at;
  struct Value* spare;
};

static char* writeString(char* out, uint32_t* random) {
  *out++ = '"';
  for (uint32_t count = 2 + (nextRandom(random) % 12); count > 0; --count) {
    uint32_t letter = nextRandom(random) % 27;
    if (letter == 26) {
      *out++ = '\\';
    }
    *out++ = (char)(letter == 26 ? '"' : 'a' + letter);
  }
  *out++ = '"';
  return out;
}

static char* writeValue(char* out, int depth, uint32_t* random) {
  uint32_t kind = depth > 4 ? kArray : nextRandom(random) % (depth > 0 ? 5 : 3);
  if (kind == kString) {
    return writeString(out, random);
  }
  if (kind < kString) {
    return out + (kind == kNull ? sprintf(out, "null") : sprintf(out, "%d", (int)nextRandom(random) - 8000000));
  }
  *out++ = kind == kArray ? '[' : '{';
  for (int count = 6; count > 0; --count) {
    if (kind == kObject) {
      out = writeString(out, random);
      out += sprintf(out, ": ");
    }
    out = writeValue(out, depth - 1, random);
    out += sprintf(out, "%s", count > 1 ? ",\n  " : "");
  }
  *out++ = kind == kArray ? ']' : '}';
  return out;
}

static char peek(struct Parser* parser) {
  while (*parser->at == ' ' || *parser->at == '\n' || *parser->at == '\t' || *parser->at == '\r') {
    ++parser->at;
  }
  return *parser->at;
}

static void parseNumber(struct Parser* parser, struct Value* value) {
  int isNegative = *parser->at == '-';
  parser->at += isNegative;
  value->kind = kNumber;
  for (; *parser->at >= '0' && *parser->at <= '9'; ++parser->at) {
    value->number = (value->number * 10) + (*parser->at - '0');
  }
  value->number = isNegative ? -value->number : value->number;
}

static struct Value* parseValue(struct Parser* parser) {
  struct Value* value = parser->spare++;
  memset(value, 0, sizeof *value);
  char opening = peek(parser);
  if (opening == '[' || opening == '{') {
    value->kind = opening == '[' ? kArray : kObject;
    struct Value** tail = &value->first;
    do {
      ++parser->at;
      *tail = parseValue(parser);
      tail = &(*tail)->next;
    } while (peek(parser) == ',' || *parser->at == ':');
    ++parser->at;
  } else if (opening == '"') {
    value->kind = kString;
    for (value->text = ++parser->at; *parser->at != '"'; ++parser->at) {
      parser->at += *parser->at == '\\';
    }
    value->length = (int)(parser->at++ - value->text);
  } else if (strncmp(parser->at, "null", 4) == 0) {
    parser->at += 4;
  } else {
    parseNumber(parser, value);
  }
  return value;
}

static uint32_t hashValue(const struct Value* value) {
  uint32_t hash = value->kind + (uint32_t)value->number;
  for (int index = 0; index < value->length; ++index) {
    hash = (hash * 33) ^ (unsigned char)value->text[index];
  }
  for (const struct Value* child = value->first; child; child = child->next) {
    hash = (hash * 7) + hashValue(child);
  }
  return hash;
}

int main(int argc, char** argv) {
  static char text[1 << 21];
  static struct Value values[1 << 17];
  uint32_t random = 11;
  int size = (int)(writeValue(text, 6, &random) - text);
  uint32_t hash = 0;
  for (int round = repeatCount(argc, argv); round > 0; --round) {
    struct Parser parser = {text, values};
    hash += hashValue(parseValue(&parser));
  }
  printf("%d bytes: %08x\n", size, hash);
  return 0;
}

// A stack machine's dispatch loop, running a prime counter and a recursive Fibonacci.
#include "driver.h"

enum Opcode { kPush, kLoad, kStore, kAdd, kSubtract, kMultiply, kRemainder, kLess, kJump, kJumpIfZero, kCall, kReturn };

struct Frame {
  const int32_t* resume;
  int32_t locals[4];
};

struct Machine {
  int32_t stack[256];
  struct Frame frames[64];
  uint32_t steps;
};

static int32_t execute(struct Machine* machine, const int32_t* code, int32_t argument) {
  int32_t* top = machine->stack;
  struct Frame* frame = machine->frames;
  frame->locals[0] = argument;
  for (const int32_t* next = code;; ++machine->steps) {
    switch (*next++) {
      case kPush:
        *++top = *next++;
        break;
      case kLoad:
        *++top = frame->locals[*next++];
        break;
      case kStore:
        frame->locals[*next++] = *top--;
        break;
      case kAdd:
        --top;
        top[0] += top[1];
        break;
      case kSubtract:
        --top;
        top[0] -= top[1];
        break;
      case kMultiply:
        --top;
        top[0] *= top[1];
        break;
      case kRemainder:
        --top;
        top[0] %= top[1];
        break;
      case kLess:
        --top;
        top[0] = top[0] < top[1];
        break;
      case kJump:
        next = code + *next;
        break;
      case kJumpIfZero:
        next = *top-- == 0 ? code + *next : next + 1;
        break;
      case kCall:
        ++frame;
        frame->resume = next;
        frame->locals[0] = *top--;
        next = code;
        break;
      case kReturn:
        if (frame == machine->frames) {
          return *top;
        }
        next = frame->resume;
        --frame;
        break;
      default:
        abort();
    }
  }
}

// clang-format off
static const int32_t kFibonacci[] = {
    /*  0 */ kLoad, 0, kPush, 2, kLess, kJumpIfZero, 10, kLoad, 0, kReturn,
    /* 10 */ kLoad, 0, kPush, 1, kSubtract, kCall, kLoad, 0, kPush, 2, kSubtract, kCall, kAdd, kReturn};

// Local 0 is the candidate, 1 the count and 2 the divisor.
static const int32_t kCountPrimes[] = {
    /*  0 */ kPush, 0, kStore, 1,
    /*  4 */ kPush, 1, kLoad, 0, kLess, kJumpIfZero, 57, kPush, 2, kStore, 2,
    /* 15 */ kLoad, 0, kLoad, 2, kLoad, 2, kMultiply, kLess, kJumpIfZero, 34,
    /* 25 */ kLoad, 1, kPush, 1, kAdd, kStore, 1, kJump, 48,
    /* 34 */ kLoad, 0, kLoad, 2, kRemainder, kJumpIfZero, 48, kJump, 60, 0, 0, 0, 0, 0,
    /* 48 */ kLoad, 0, kPush, 1, kSubtract, kStore, 0, kJump, 4,
    /* 57 */ kLoad, 1, kReturn,
    /* 60 */ kLoad, 2, kPush, 1, kAdd, kStore, 2, kJump, 15};
// clang-format on

int main(int argc, char** argv) {
  static struct Machine machine;
  int32_t fibonacci = 0;
  int32_t primes = 0;
  for (int round = repeatCount(argc, argv); round > 0; --round) {
    fibonacci += execute(&machine, kFibonacci, 18 + (round % 2));
    primes += execute(&machine, kCountPrimes, 1500 + (round % 7));
  }
  printf("%d %d in %u steps\n", fibonacci, primes, machine.steps);
  return 0;
}

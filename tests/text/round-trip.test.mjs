// What clang and rustc emit prints back as the same module.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compileOrThrow, irFromCpp, irFromRust } from "../support/index.mjs";
import { describeDifference } from "../support/same-module.mjs";

const cpp = `
#include <atomic>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>
typedef float Floats __attribute__((vector_size(16)));
struct Shape { virtual ~Shape() {} virtual long double area() const = 0; };
struct Square : Shape { long double side = 1.25; long double area() const override { return side * side; } };
thread_local std::map<std::string, int> counts;
std::atomic<long> total;
Shape* make() { return new Square; }
Floats scale(Floats v, _Float16 h, __float128 q) { return v * 0.1f + (float)h + (float)q; }
int count(const std::vector<std::string>& words) {
  try {
    for (auto& word : words) { if (word.empty()) throw std::runtime_error("é\\n"); total += ++counts[word]; }
  } catch (const std::exception&) { return -1; }
  long seen = 0;
  return total.compare_exchange_weak(seen, 1);
}
int step(int code) { static void* where[] = {&&one, &&two}; asm volatile("" : "+r"(code)); goto *where[code]; one: return 1; two: return 2; }
`;

const rust = `
use std::collections::HashMap;
fn main() {
  let mut counts: HashMap<String, u128> = HashMap::new();
  for word in std::env::args() { *counts.entry(word).or_default() += 1 << 70; }
  let mut rows: Vec<_> = counts.into_iter().collect();
  rows.sort();
  println!("{rows:?} {}", (rows.len() as f64).sqrt() as u8);
}
`;

const inputs = {
  "C++": () => irFromCpp(cpp),
  "optimized C++ with debug information": () =>
    irFromCpp(cpp, "x86-64", { flags: ["-g", "-ffast-math"], optimized: true }),
  Rust: () => irFromRust(rust).ir,
  "Rust with debug information": () => irFromRust(rust, ["-g"]).ir,
};

for (const [name, makeIr] of Object.entries(inputs)) {
  test(`${name} prints back as the same module`, () => {
    const ir = makeIr();
    assert.equal(describeDifference(ir, compileOrThrow(ir, { optLevel: 0, emit: "ir" })), undefined);
  });
}

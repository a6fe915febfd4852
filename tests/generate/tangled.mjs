// Seeded programs of tangled control flow: irreducible cycles, loops with many exits and latches, phis that swap,
// switches that repeat a target, invokes, and values used far from where they are made. They have no undefined
// behaviour, always end, and print the same on every target.
//
// A function carries a few variables through its blocks in phis. Every edge that goes back is taken only while fuel
// remains, or is the latch of a loop that counts.

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function randomSource(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (limit) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) % limit;
  };
  return { below, chance: (percent) => below(100) < percent, pick: (items) => items[below(items.length)] };
}

const predicates = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const constants = [0, 1, 2, 3, 4, 7, 8, 16, 24, 31, 255, 256, 65535, -1, -2, -128, 2147483647, -2147483648, 12345];

class FunctionWriter {
  constructor(seed, { liveValues, calls, invokes = true }) {
    this.random = randomSource(seed);
    this.width = liveValues ?? 2 + this.random.below(3);
    this.calls = calls ?? 6;
    this.shapes = [
      this.countedLoop,
      this.countedLoop,
      this.arrayLoop,
      this.web,
      this.diamond,
      invokes ? this.invoke : this.web,
    ];
    this.blocks = [];
    this.names = 0;
  }

  newBlock() {
    const block = { name: `b${this.blocks.length}`, edges: [], phis: [], lines: [] };
    this.blocks.push(block);
    return block;
  }

  /** The slots of the state are the variables, then the fuel. */
  enter(block) {
    this.block = block;
    this.state = times(this.width + 1, (index) => `%${block.name}.${index}`);
    block.slots = [...this.state];
  }

  emit(text) {
    const name = `%v${this.names++}`;
    this.block.lines.push(`${name} = ${text}`);
    return name;
  }

  /** Ends the current block. All edges to one target carry the same values, as phis require. */
  leave(text, targets, state = this.state) {
    this.block.lines.push(text);
    for (const target of targets) {
      target.edges.push({ from: this.block, state: [...state] });
    }
  }

  jump(target) {
    this.leave(`br label %${target.name}`, [target]);
  }

  branch(condition, whenTrue, whenFalse) {
    this.leave(`br i1 ${condition}, label %${whenTrue.name}, label %${whenFalse.name}`, [whenTrue, whenFalse]);
  }

  /** Any value that dominates this place: `scope` holds those that were made on the way to it. */
  value(scope) {
    const { chance, pick, below } = this.random;
    return chance(70) ? this.state[below(this.width)] : pick(scope);
  }

  operand(scope) {
    return this.random.chance(45) ? this.random.pick(constants) : this.value(scope);
  }

  condition(scope) {
    const { chance, pick } = this.random;
    if (chance(20)) {
      return pick(["%flag0", "%flag1"]);
    }
    const subject = chance(50) ? this.emit(`and i32 ${this.value(scope)}, ${pick([1, 3, 6])}`) : this.value(scope);
    const test = this.emit(`icmp ${pick(predicates)} i32 ${subject}, ${chance(40) ? 2 : this.operand(scope)}`);
    return chance(15) ? this.emit(`${pick(["and", "or", "xor"])} i1 ${test}, ${this.condition(scope)}`) : test;
  }

  cell(scope) {
    const { chance, pick, below } = this.random;
    const index = chance(60) ? below(4) : this.emit(`and i32 ${this.value(scope)}, 7`);
    return this.emit(`getelementptr inbounds i32, ptr ${pick(["%p", "%q", "%local"])}, i32 ${index}`);
  }

  expression(scope) {
    const { chance, pick, below } = this.random;
    const left = this.value(scope);
    if (chance(this.calls)) {
      return this.emit(`call i32 @${pick(["mix", "note"])}(i32 ${left}, i32 ${this.operand(scope)})`);
    }
    const plain = () => `${pick(["add", "add", "sub", "mul", "xor", "and", "or"])} i32 ${left}, ${this.operand(scope)}`;
    const through = (type) => this.emit(`trunc i32 ${left} to ${type}`);
    const forms = [
      plain,
      plain,
      plain,
      plain,
      () => `sub i32 ${pick(constants)}, ${left}`,
      () => `${pick(["shl", "lshr", "ashr"])} i32 ${left}, ${pick([1, 8, 16, 24, below(32)])}`,
      () => `${pick(["udiv", "sdiv", "urem", "srem"])} i32 ${left}, ${pick([2, 3, 8, 10])}`,
      () => `select i1 ${this.condition(scope)}, i32 ${this.operand(scope)}, i32 ${this.operand(scope)}`,
      () => `${pick(["zext", "sext"])} i1 ${this.condition(scope)} to i32`,
      (type = pick(["i8", "i16"])) => `${pick(["zext", "sext"])} ${type} ${through(type)} to i32`,
      () => `load i32, ptr ${this.cell(scope)}`,
      () => `load i32, ptr ${this.cell(scope)}`,
      () => {
        const product = this.emit(`mul i64 ${this.emit(`${pick(["zext", "sext"])} i32 ${left} to i64`)}, 2654435761`);
        return `trunc i64 ${this.emit(`lshr i64 ${product}, ${below(33)}`)} to i32`;
      },
    ];
    return this.emit(pick(forms)());
  }

  work(scope) {
    const { chance, below, pick } = this.random;
    for (let count = below(3 + (this.width >> 1)); count > 0; count--) {
      const slot = below(this.width);
      if (chance(15)) {
        const other = below(this.width);
        [this.state[slot], this.state[other]] = [this.state[other], this.state[slot]];
      } else if (below(100) < 15) {
        this.block.lines.push(`store i32 ${this.value(scope)}, ptr ${this.cell(scope)}`);
      } else if (chance(8)) {
        this.state[slot] = String(pick(constants));
      } else {
        const value = this.expression(scope);
        scope.push(value);
        this.state[slot] = chance(60) ? this.emit(`add i32 ${this.state[slot]}, ${value}`) : value;
      }
    }
  }

  /** Writes some control flow that goes on in a new current block, unless it leaves for one of `escapes`. */
  region(scope, escapes, depth) {
    const { below, chance, pick } = this.random;
    this.work(scope);
    for (let count = depth === 0 ? 2 + below(2) : below(Math.max(4 - depth, 1)); count > 0; count--) {
      const shape = pick(this.shapes);
      shape.call(this, scope, escapes, depth + 1);
      this.work(scope);
    }
    if (escapes.length > 0 && chance(30)) {
      const next = this.newBlock();
      this.branch(this.condition(scope), pick(escapes), next);
      this.enter(next);
    }
  }

  diamond(scope, escapes, depth, condition = this.condition(scope)) {
    const [left, right, join] = times(3, () => this.newBlock());
    const isTriangle = this.random.chance(40);
    this.branch(condition, left, isTriangle ? join : right);
    for (const arm of isTriangle ? [left] : [left, right]) {
      this.enter(arm);
      this.region([...scope], escapes, depth);
      this.jump(join);
    }
    this.enter(join);
  }

  invoke(scope, escapes) {
    const [pad, next] = times(2, () => this.newBlock());
    const result = `%v${this.names++}`;
    const call = `invoke i32 @note(i32 ${this.value(scope)}, i32 1) to label %${next.name} unwind label %${pad.name}`;
    this.leave(`${result} = ${call}`, [pad]);
    next.edges.push({ from: this.block, state: this.state.with(0, result) });
    this.enter(pad);
    this.emit("landingpad { ptr, i32 } cleanup");
    this.jump(this.random.pick([next, ...escapes]));
    this.enter(next);
    this.hasInvoke = true;
  }

  /** A loop of at most a dozen trips, tested at its top or its bottom. `body` gets the counter. */
  loop(scope, body, { rising = false } = {}) {
    const { below, chance, pick } = this.random;
    const [header, exit] = times(2, () => this.newBlock());
    const isDown = !rising && chance(25);
    const stride = rising ? 1 : pick([1, 1, 2, 3]);
    const trips = chance(45) ? 1 + below(8) : this.emit(`add i32 ${this.emit(`and i32 ${this.value(scope)}, 7`)}, 1`);
    const isExact = chance(30);
    const reach = isExact && stride > 1 ? this.emit(`mul i32 ${trips}, ${stride}`) : trips;
    const [start, bound] = isDown ? [reach, 0] : [0, reach];
    const predicate = isExact ? "ne" : isDown ? pick(["sgt", "sge"]) : pick(["slt", "ult", rising ? "slt" : "sle"]);
    const before = this.block;
    const [counter, next] = [`%${header.name}.i`, `%${header.name}.next`];
    const test = (value, onward) => {
      const inverse = { ne: "eq", sgt: "sle", sge: "slt", slt: "sge", ult: "uge", sle: "sgt" }[predicate];
      const isInverted = chance(30);
      const condition = this.emit(`icmp ${isInverted ? inverse : predicate} i32 ${value}, ${bound}`);
      this.branch(condition, ...(isInverted ? [exit, onward] : [onward, exit]));
    };
    this.jump(header);
    this.enter(header);
    scope.push(counter);
    const testsFirst = chance(50);
    if (testsFirst) {
      const inside = this.newBlock();
      test(counter, inside);
      this.enter(inside);
    }
    body(counter, [...scope], exit);
    this.block.lines.push(`${next} = add ${chance(70) ? "nsw " : ""}i32 ${counter}, ${isDown ? -stride : stride}`);
    header.phis.push(`${counter} = phi i32 [ ${start}, %${before.name} ], [ ${next}, %${this.block.name} ]`);
    if (testsFirst) {
      this.jump(header);
    } else {
      test(next, header);
    }
    this.enter(exit);
  }

  countedLoop(scope, escapes, depth) {
    this.loop(scope, (counter, inner, exit) => {
      const wide = this.emit(`mul i64 ${this.emit(`sext i32 ${counter} to i64`)}, 40503`);
      inner.push(this.emit(`trunc i64 ${wide} to i32`), this.emit(`mul i32 ${counter}, ${this.random.pick(scope)}`));
      if (this.random.chance(40)) {
        this.diamond(inner, [], 4, this.random.pick(["%flag0", "%flag1"]));
      }
      this.region(inner, this.random.chance(50) ? [exit, ...escapes] : [], depth);
    });
  }

  /** Stores along one array, and reads a fixed cell of another, which may be the same. */
  arrayLoop(scope) {
    const [source, destination] = this.random.pick([
      ["%p", "%q"],
      ["%q", "%p"],
    ]);
    const fixed = this.emit(`getelementptr i32, ptr ${source}, i32 ${this.random.below(8)}`);
    const body = (counter, inner) => {
      const sum = this.emit(`add i32 ${this.emit(`load i32, ptr ${fixed}`)}, ${this.value(inner)}`);
      const index = this.emit(`${this.random.pick(["sext", "zext"])} i32 ${counter} to i64`);
      const cell = this.emit(
        `getelementptr inbounds ${this.random.pick(["i32", "[3 x i32]"])}, ptr ${destination}, i64 ${index}`,
      );
      this.block.lines.push(`store i32 ${sum}, ptr ${cell}`);
      this.state[0] = this.emit(`xor i32 ${this.state[0]}, ${sum}`);
    };
    this.loop(scope, body, { rising: true });
  }

  /** A few blocks with edges at random, entered at any of them. */
  web(scope, escapes, depth) {
    const { below, chance, pick } = this.random;
    const nodes = times(2 + below(4), () => this.newBlock());
    const exit = this.newBlock();
    const scatter = (targets) => {
      if (chance(55)) {
        this.branch(this.condition(scope), targets[0], pick(targets));
        return;
      }
      const cases = times(2 + below(4), () => pick(targets));
      const subject = this.emit(`and i32 ${this.value(scope)}, 7`);
      const list = cases.map((target, index) => `i32 ${index}, label %${target.name}`).join(" ");
      this.leave(`switch i32 ${subject}, label %${targets[0].name} [ ${list} ]`, [targets[0], ...cases]);
    };
    scatter(chance(50) ? nodes : [nodes[0]]);
    for (const [index, node] of nodes.entries()) {
      const onward = [...nodes.slice(index + 1), exit];
      this.enter(node);
      this.region([...scope], escapes, Math.max(depth + 1, 3));
      if (chance(55)) {
        this.state[this.width] = this.emit(`add i32 ${this.state[this.width]}, -1`);
        this.branch(this.emit(`icmp sgt i32 ${this.state[this.width]}, 0`), nodes[below(index + 1)], onward[0]);
      } else if (chance(30)) {
        this.jump(onward[0]);
      } else {
        scatter(onward);
      }
    }
    this.enter(exit);
  }

  write(name) {
    const scope = ["%a", "%b"];
    const [entry, exit] = times(2, () => this.newBlock());
    this.block = entry;
    entry.lines.push(
      "%local = alloca [8 x i32]",
      "store [8 x i32] zeroinitializer, ptr %local",
      "%flag0 = icmp slt i32 %a, %b",
      "%flag1 = trunc i32 %a to i1",
    );
    this.state = [...times(this.width, (index) => this.emit(`mul i32 ${scope[index % 2]}, ${2 * index + 3}`)), "24"];
    this.region([...scope], [exit], 0);
    this.jump(exit);
    this.enter(exit);
    const results = [...this.state.slice(0, -1), this.emit("load i32, ptr %local")];
    exit.lines.push(
      `ret i32 ${results.reduce((hash, value) => this.emit(`add i32 ${this.emit(`mul i32 ${hash}, 31`)}, ${value}`))}`,
    );
    const personality = this.hasInvoke ? " personality ptr @__gcc_personality_v0" : "";
    return `define i32 @${name}(i32 %a, i32 %b, ptr %p, ptr %q) noinline${personality} {\n${this.text()}}\n`;
  }

  /** A phi that would merge one value is left out, so that the value is used outside its own block and loop. */
  text() {
    const blocks = this.blocks.filter((block) => block.lines.length > 0);
    const aliases = new Map();
    const resolve = (value) => (aliases.has(value) ? resolve(aliases.get(value)) : value);
    const phis = blocks.flatMap((block) => (block.slots ?? []).map((name, slot) => ({ block, name, slot })));
    for (let before = -1; before !== aliases.size; ) {
      before = aliases.size;
      for (const { block, name, slot } of phis.filter((phi) => !aliases.has(phi.name))) {
        const values = new Set(block.edges.map(({ state }) => resolve(state[slot])));
        values.delete(name);
        if (values.size === 1) {
          aliases.set(name, [...values][0]);
        }
      }
    }
    for (const { block, name, slot } of phis.filter((phi) => !aliases.has(phi.name))) {
      block.phis.push(
        `${name} = phi i32 ${block.edges.map(({ from, state }) => `[ ${state[slot]}, %${from.name} ]`).join(", ")}`,
      );
    }
    const text = blocks.map(
      ({ name, phis, lines }) => `${name}:\n${[...phis, ...lines].map((line) => `  ${line}\n`).join("")}`,
    );
    return text.join("").replace(/%b\d+\.\d+/g, resolve);
  }
}

const prelude = `@format = private constant [10 x i8] c"%d %u %u\\0A\\00"
@memory = internal global [64 x i32] zeroinitializer
@notes = internal global i32 0

declare i32 @printf(ptr, ...)
declare i32 @__gcc_personality_v0(...)

define internal i32 @mix(i32 %a, i32 %b) {
  %product = mul i32 %a, 33
  %result = xor i32 %product, %b
  ret i32 %result
}

define i32 @note(i32 %a, i32 %b) noinline {
  %old = load volatile i32, ptr @notes
  %mixed = call i32 @mix(i32 %old, i32 %a)
  %new = add i32 %mixed, %b
  store i32 %new, ptr @notes
  ret i32 %new
}

define void @run(i32 %seed, ptr %program) noinline {
entry:
  store [64 x i32] zeroinitializer, ptr @memory
  store i32 0, ptr @notes
  br label %call
call:
  %round = phi i32 [ 0, %entry ], [ %next, %print ]
  %a = mul i32 %round, 1640531527
  %b = sub i32 3, %round
  %squared = mul i32 %round, %round
  %gap = shl i32 %squared, 1
  %q = getelementptr i32, ptr @memory, i32 %gap
  %result = call i32 %program(i32 %a, i32 %b, ptr @memory, ptr %q)
  %noted = load i32, ptr @notes
  br label %sum
sum:
  %index = phi i32 [ 0, %call ], [ %following, %sum ]
  %hash = phi i32 [ %noted, %call ], [ %mixed, %sum ]
  %cell = getelementptr i32, ptr @memory, i32 %index
  %word = load i32, ptr %cell
  %mixed = call i32 @mix(i32 %hash, i32 %word)
  %following = add i32 %index, 1
  %more = icmp ult i32 %following, 64
  br i1 %more, label %sum, label %print
print:
  call i32 (ptr, ...) @printf(ptr @format, i32 %seed, i32 %result, i32 %mixed)
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 5
  br i1 %again, label %call, label %done
done:
  ret void
}
`;

/**
 * A module whose `main` runs `count` programs, of `seed` and the seeds after it, and prints lines that start with each
 * one's seed. `liveValues` is how many variables are alive everywhere, and `calls` the percentage of operations that
 * are calls: raise both to press on a register allocator. `invokes: false` leaves out exception edges.
 */
export function generateTangled(seed, { count = 1, ...options } = {}) {
  const seeds = times(count, (index) => seed + index);
  const functions = seeds.map((own) => new FunctionWriter(own, options).write(`tangled${own}`));
  const calls = seeds.map((own) => `  call void @run(i32 ${own}, ptr @tangled${own})\n`).join("");
  return [prelude, ...functions, `define i32 @main() {\n${calls}  ret i32 0\n}\n`].join("\n");
}

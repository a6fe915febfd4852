// Seeded programs that mix odd widths, floats, vectors, memory, counted loops, calls and jumps in any direction. Their
// variables are stack slots, as a front end leaves them. They have no undefined behaviour, always end, and print the same
// on every target.
import { ExpressionWriter, integer, times } from "./expressions.mjs";
import { randomSource } from "./tangled.mjs";

const memoryBytes = 1024;
const scratchBytes = 48;
const [i8, i32, i64] = [8, 32, 64].map((bits) => integer(bits));

class ProgramWriter extends ExpressionWriter {
  newLabel() {
    return `b${this.count++}`;
  }

  start(label) {
    this.lines.push(`${label}:`);
    this.label = label;
  }

  say(text) {
    this.lines.push(`  ${text}`);
  }

  /** What a nested statement computes does not dominate what follows it. */
  nested(write) {
    const { length } = this.pool;
    write();
    this.pool.length = length;
  }

  statements(count, depth) {
    const simple = [this.assign, this.assign, this.assign, this.access, this.access, this.bulk, this.call];
    const compound = depth > 0 ? [this.choice, this.choice, this.cases, this.loop, this.loop] : [];
    times(count, () => this.random.pick([...simple, ...compound]).call(this, depth - 1));
  }

  assign(_depth, from = undefined, value = undefined) {
    const { name, type } = this.random.pick(this.variables);
    const fresh = from ? this.convert(from, value, type) : this.value(type);
    // Mixing in the old value lets every result reach the checksum.
    const mixed = type.isFloat
      ? fresh
      : this.binary("add", type, fresh, this.emit(type, `load ${type.text}, ptr ${name}`));
    this.say(`store ${type.text} ${mixed}, ptr ${name}`);
  }

  below(limit, type = i32) {
    return this.binary("urem", type, this.value(type, 1), limit);
  }

  /** A place with room for so many bytes. The two pointer arguments may overlap. */
  place(bytes) {
    const { below, chance, pick } = this.random;
    const isScratch = bytes < scratchBytes && chance(35);
    const room = isScratch ? scratchBytes - bytes : 24;
    const offset = chance(isScratch ? 90 : 60) ? below(room) & pick([-1, -4, -8]) : this.below(room);
    const base = isScratch ? "%scratch" : pick(["%p", "%q", "@other"]);
    return this.emit(undefined, `getelementptr inbounds i8, ptr ${base}, i32 ${offset}`);
  }

  access() {
    const type = this.randomType();
    if (type.bits % 8 !== 0) {
      return this.assign();
    }
    const pointer = this.place((type.bits / 8) * Math.max(type.lanes, 1));
    if (this.random.chance(50)) {
      return this.assign(0, type, this.emit(type, `load ${type.text}, ptr ${pointer}, align 1`));
    }
    const stored = type.isFloat
      ? this.cast("bitcast", integer(type.bits, type.lanes), this.bitsOf(type, this.value(type)), type)
      : this.value(type);
    return this.say(`store ${type.text} ${stored}, ptr ${pointer}, align 1`);
  }

  bulk() {
    const { chance, pick } = this.random;
    const most = pick([2, 4, 7, 8, 16, 23, 40, 70]);
    const length = chance(70) ? most : this.below(most);
    const [name, source] = chance(40)
      ? ["memset.p0", ["i8", this.operand(i8, 1)]]
      : ["memmove.p0.p0", ["ptr", this.place(most)]];
    this.declarations.add(`declare void @llvm.${name}.i32(ptr, ${source[0]}, i32, i1)`);
    this.say(`call void @llvm.${name}.i32(ptr ${this.place(most)}, ${source.join(" ")}, i32 ${length}, i1 false)`);
  }

  call() {
    if (!this.helper) {
      return this.assign();
    }
    const { name, parameters, result } = this.helper;
    const list = parameters.map((type) => `, ${type.text} ${this.operand(type, 1)}`).join("");
    return this.assign(0, result, this.emit(result, `call ${result.text} @${name}(ptr %q, ptr %p${list})`));
  }

  arm(label, join, depth) {
    this.start(label);
    this.nested(() => this.statements(this.random.below(3), depth));
    this.say(`br label %${this.random.chance(10) ? this.onward : join}`);
  }

  choice(depth) {
    const [first, second, join] = times(3, () => this.newLabel());
    this.say(`br i1 ${this.condition(0, 2)}, label %${first}, label %${second}`);
    this.arm(first, join, depth);
    this.arm(second, join, depth);
    this.start(join);
  }

  cases(depth) {
    const { below, pick } = this.random;
    const type = integer(pick([7, 8, 32, 64]));
    const [join, ...arms] = times(4, () => this.newLabel());
    const isOrder = below(4) === 0;
    const pair = () => times(2, () => [type.text, this.value(type, 1)]);
    const subject = isOrder ? this.intrinsic(`scmp.${type.suffix}.${type.suffix}`, type, pair()) : this.below(12, type);
    const numbers = new Set(times(1 + below(8), () => (isOrder ? below(3) - 1 : below(pick([6, 14, 60])))));
    const list = [...numbers].map((number) => `${type.text} ${number}, label %${pick(arms)}`);
    this.say(`switch ${type.text} ${subject}, label %${join} [ ${list.join(" ")} ]`);
    for (const label of arms) {
      this.arm(label, join, depth);
    }
    this.start(join);
  }

  /** Up to 12 trips, up or down, with the test at the top, and accesses that are linear in the counter. */
  loop(depth) {
    const { below, chance, pick } = this.random;
    const type = integer(pick([8, 32, 32, 64, 64]));
    const [header, body, latch, exit] = times(4, () => this.newLabel());
    const step = pick([1, 1, 1, 1, 2, 3, -1, -1, -2]);
    const low = below(3);
    const trips = chance(35) ? below(13) : this.below(13, type);
    const high = this.binary("add nuw nsw", type, this.binary("mul nuw nsw", type, trips, Math.abs(step)), low);
    const [first, last] = step > 0 ? [low, high] : [high, low];
    const [counter, next, walker, stepped] = times(4, () => `%v${this.count++}`);
    const cell = integer(pick([8, 8, 16, 32, 64]));
    const start = pick(["%p", "%q", "@other"]);
    const entrance = this.label;
    this.say(`br label %${header}`);
    this.start(header);
    this.say(`${counter} = phi ${type.text} [ ${first}, %${entrance} ], [ ${next}, %${latch} ]`);
    this.say(`${walker} = phi ptr [ ${start}, %${entrance} ], [ ${stepped}, %${latch} ]`);
    const goesOn = this.compare(pick(step > 0 ? ["ne", "slt", "ult"] : ["ne", "sgt", "ugt"]), type, counter, last);
    this.say(`br i1 ${goesOn}, label %${body}, label %${exit}`);
    this.start(body);
    this.nested(() => this.loopBody({ type, counter, walker, cell }, depth));
    this.say(`br label %${latch}`);
    this.start(latch);
    this.say(`${next} = add ${pick(["", "nsw"])} ${type.text} ${counter}, ${step}`);
    this.say(`${stepped} = getelementptr inbounds ${cell.text}, ptr ${walker}, i32 1`);
    this.say(`br label %${header}`);
    this.start(exit);
    if (chance(30)) {
      this.assign(0, type, counter);
      this.assign(0, i8, this.emit(i8, `load i8, ptr ${walker}`));
    }
  }

  loopBody({ type, counter, walker, cell }, depth) {
    const { below, chance, pick } = this.random;
    const pointer = () => {
      if (chance(25)) {
        return walker;
      }
      const scaled = chance(75) ? counter : this.binary(pick(["mul nsw", "shl"]), type, counter, 1);
      const index = this.binary(pick(["add", "add nsw"]), type, scaled, pick([0, 0, 1, 2]));
      return this.emit(
        undefined,
        `getelementptr inbounds ${cell.text}, ptr ${pick(["%p", "%q", "@other"])}, ${type.text} ${index}`,
      );
    };
    const load = () => this.emit(cell, `load ${cell.text}, ptr ${pointer()}, align 1`);
    const store = (value) => this.say(`store ${cell.text} ${value}, ptr ${pointer()}, align 1`);
    if (chance(40)) {
      pick([
        () => store(pick([0, -1, 5])),
        () => store(load()),
        () => store(this.binary("add", cell, load(), load())),
      ])();
      return;
    }
    if (chance(50)) {
      this.pool.push({ name: counter, type });
    }
    this.assign(0, cell, load());
    this.statements(below(3), depth);
    store(this.value(cell, 1));
  }

  /** Each segment may go to any other while fuel lasts. */
  segments(count) {
    const labels = times(count + 1, () => this.newLabel());
    this.say(`br label %${labels[0]}`);
    for (const [index, label] of labels.slice(0, -1).entries()) {
      this.start(label);
      this.pool = [];
      this.onward = labels[index + 1];
      this.statements(1 + this.random.below(3), 2);
      const fuel = this.binary("sub", i32, this.emit(undefined, "load i32, ptr %fuel"), 1);
      this.say(`store i32 ${fuel}, ptr %fuel`);
      const jumps = this.binary("and", integer(1), this.compare("sgt", i32, fuel, 0), this.condition(0, 1));
      this.say(`br i1 ${jumps}, label %${this.random.pick(labels)}, label %${this.onward}`);
    }
    this.start(labels.at(-1));
    this.pool = [];
  }

  checksum() {
    const stir = (sum, word) => this.binary("mul", i64, this.binary("xor", i64, sum, word), 1099511628211);
    const words = times(scratchBytes / 8, (index) => {
      const pointer = this.emit(undefined, `getelementptr i64, ptr %scratch, i32 ${index}`);
      return this.emit(i64, `load i64, ptr ${pointer}`);
    });
    for (const { name, type } of this.variables) {
      const bits = this.bitsOf(type, this.emit(type, `load ${type.text}, ptr ${name}`));
      const lane = integer(type.bits);
      const vector = integer(type.bits, type.lanes).text;
      const lanes = times(type.lanes, (index) => this.emit(lane, `extractelement ${vector} ${bits}, i32 ${index}`));
      for (const part of type.lanes ? lanes : [bits]) {
        const shifts = times(Math.ceil(type.bits / 64), (index) => index * 64);
        words.push(...shifts.map((shift) => this.resize(lane, this.binary("lshr", lane, part, shift), i64)));
      }
    }
    return words.reduce(stir, "1");
  }

  write({ name, parameters, result }, segments, helper) {
    this.helper = helper;
    this.start("entry");
    const types = [...parameters, ...times(3, () => this.randomType())];
    this.variables = types.map((type) => ({ type, name: this.emit(undefined, `alloca ${type.text}`) }));
    this.say("%fuel = alloca i32");
    this.say(`%scratch = alloca [${scratchBytes / 8} x i64], align 8`);
    this.say("store i32 7, ptr %fuel");
    this.say(`store [${scratchBytes / 8} x i64] zeroinitializer, ptr %scratch`);
    for (const [index, { name: slot, type }] of this.variables.entries()) {
      this.say(`store ${type.text} ${index < parameters.length ? `%a${index}` : this.constant(type)}, ptr ${slot}`);
    }
    this.segments(segments);
    this.say(`ret ${result.text} ${this.convert(i64, this.checksum(), result)}`);
    const list = parameters.map((type, index) => `, ${type.text} %a${index}`).join("");
    const linkage = helper ? "" : "internal ";
    return `define ${linkage}${result.text} @${name}(ptr %p, ptr %q${list}) {\n${this.lines.join("\n")}\n}\n`;
  }
}

const prelude = `
@memory = global [${memoryBytes} x i8] zeroinitializer, align 8
@other = global [${memoryBytes} x i8] zeroinitializer, align 8
@format = constant [14 x i8] c"%d %llx %llx\\0A\\00"
declare i32 @printf(ptr, ...)

; Gives a hash of the bytes, and fills them anew from it.
define i64 @churn(ptr %bytes, i64 %start) noinline {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i64 [ %start, %entry ], [ %mixed, %loop ]
  %cell = getelementptr i64, ptr %bytes, i32 %index
  %word = load i64, ptr %cell
  %high = lshr i64 %hash, 29
  %folded = xor i64 %hash, %high
  %sum = add i64 %folded, %word
  %mixed = mul i64 %sum, 6364136223846793005
  store i64 %mixed, ptr %cell
  %next = add i32 %index, 1
  %more = icmp ult i32 %next, ${memoryBytes / 8}
  br i1 %more, label %loop, label %done
done:
  ret i64 %mixed
}

define void @run(i32 %seed, ptr %program) noinline {
entry:
  store [${memoryBytes} x i8] zeroinitializer, ptr @memory
  store [${memoryBytes} x i8] zeroinitializer, ptr @other
  br label %call
call:
  %round = phi i32 [ 0, %entry ], [ %next, %call ]
  %input = phi i64 [ 1, %entry ], [ %hash, %call ]
  %gap = mul i32 %round, %round
  %q = getelementptr i8, ptr @memory, i32 %gap
  %result = call i64 %program(ptr @memory, ptr %q, i64 %input, i32 %round)
  %first = call i64 @churn(ptr @memory, i64 %input)
  %hash = call i64 @churn(ptr @other, i64 %first)
  call i32 (ptr, ...) @printf(ptr @format, i32 %seed, i64 %result, i64 %hash)
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, 6
  br i1 %again, label %call, label %done
done:
  ret void
}
`;

/** A module whose `main` runs `count` programs, of `seed` and the seeds after it. Each line starts with its seed. */
export function generateMixed(seed, { count = 1 } = {}) {
  const seeds = times(count, (index) => seed + index);
  const declarations = new Set();
  const functions = seeds.flatMap((own) => {
    const random = randomSource(own);
    const [inner, outer] = times(2, () => Object.assign(new ProgramWriter(random), { declarations }));
    const parameters = times(1 + random.below(7), () => inner.randomType());
    const helper = { name: `helper${own}`, parameters, result: inner.randomType() };
    const program = { name: `mixed${own}`, parameters: [i64, i32], result: i64 };
    return [inner.write(helper, 1), outer.write(program, 1 + random.below(3), helper)];
  });
  const calls = seeds.map((own) => `  call void @run(i32 ${own}, ptr @mixed${own})\n`).join("");
  return [prelude, ...declarations, ...functions, `define i32 @main() {\n${calls}  ret i32 0\n}\n`].join("\n");
}

// Seeded functions made of the shapes that ARM's selection folds into one instruction, and of their near misses. Each
// reads one buffer and writes another, and `main` prints a hash of that. No value is ever poison.
import { compileAndRun, interpret } from "../support/index.mjs";

function generate(seed, count) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % limit;
  };
  const oneOf = (choices) => choices[below(choices.length)];
  const range = (length) => Array.from({ length }, (_, index) => index);
  const declarations = new Set();
  let [lines, known, next] = [[], [], 0];

  const typeOf = (lanes, bits) => (lanes === 1 ? `i${bits}` : `<${lanes} x i${bits}>`);
  const emit = (text) => {
    lines.push(`  %v${next} = ${text}`);
    return `%v${next++}`;
  };
  const splat = (lanes, bits, number) => {
    const value = BigInt.asIntN(bits, BigInt(number));
    return lanes === 1 ? `${value}` : `splat (i${bits} ${value})`;
  };
  const call = (name, result, suffix, operands) => {
    declarations.add(`declare ${result} @llvm.${name}.${suffix}(${operands.map(([type]) => type)})`);
    return emit(`call ${result} @llvm.${name}.${suffix}(${operands.map((operand) => operand.join(" "))})`);
  };
  const shuffle = (type, first, second, mask) =>
    emit(
      `shufflevector ${type} ${first}, ${type} ${second}, <${mask.length} x i32> <${mask.map((lane) => `i32 ${lane}`)}>`,
    );
  const address = (base, bytes) => emit(`getelementptr i8, ptr ${base}, i32 ${Math.min(bytes, 16) * below(6)}`);
  const load = (lanes, bits) =>
    emit(`load ${typeOf(lanes, bits)}, ptr ${address("%in", (lanes * bits) / 8)}, align ${bits / 8}`);

  function condition(lanes, bits, depth) {
    if (below(3) === 0) {
      const [first, second] = [condition(lanes, bits, depth - 1), condition(lanes, oneOf([bits, 32]), depth - 1)];
      const type = typeOf(lanes, 1);
      const forms = [
        `select ${type} ${first}, ${type} ${second}, ${type} zeroinitializer`,
        `select ${type} ${first}, ${type} ${splat(lanes, 1, 1)}, ${type} ${second}`,
      ];
      return emit(oneOf([...forms, `and ${type} ${first}, ${second}`, `or ${type} ${first}, ${second}`]));
    }
    const left = value(lanes, bits, depth - 1);
    const right =
      below(2) === 0 ? splat(lanes, bits, oneOf([0, 0, -1, 1, 17, -30, 32, 300])) : value(lanes, bits, depth - 2);
    return emit(
      `icmp ${oneOf(["eq", "ne", "slt", "sgt", "sle", "sge", "ult", "ugt", "ule", "uge"])} ${typeOf(lanes, bits)} ${left}, ${right}`,
    );
  }

  function permuted(lanes, bits, depth) {
    const from = oneOf([lanes, lanes, lanes, lanes * 2, Math.max(lanes / 2, 2)]);
    const [part, group, chosen] = [below(2), 2 << below(3), below(from * 2)];
    const mask = range(lanes).map(
      oneOf([
        (lane) => lane + chosen,
        (lane) => lane + part * lanes,
        (lane) => lane * 2 + part,
        (lane) => (part * from) / 2 + (lane >> 1) + (lane % 2) * from,
        (lane) => (lane & ~1) + part + (lane % 2) * from,
        (lane) => lane ^ (group - 1),
        (lane) => lanes - 1 - lane,
        (lane) => (lane === group - 1 ? chosen : lane),
        (lane) => lane + below(2) * from,
        () => chosen,
        () => below(from * 2),
      ]),
    );
    const first = value(from, bits, depth - 1);
    const second = oneOf([
      () => first,
      () => "zeroinitializer",
      () => value(from, bits, depth - 1),
      () => value(from, bits, depth - 1),
    ])();
    return shuffle(
      typeOf(from, bits),
      first,
      second,
      mask.map((lane) => lane % (from * 2)),
    );
  }

  function make(lanes, bits, depth) {
    const type = typeOf(lanes, bits);
    const suffix = lanes === 1 ? type : `v${lanes}i${bits}`;
    const any = () => value(lanes, bits, depth - 1);
    const constant = (number) => splat(lanes, bits, number);
    const binary = (name, left, right) => emit(`${name} ${type} ${left}, ${right}`);
    const amount = () => oneOf([1, bits / 2, bits / 2 - 1, 1 + below(bits - 1)]);
    const narrow = Math.max(bits / oneOf([2, 2, 4]), 8);
    const kind = oneOf(["zext", "sext"]);
    const extended = () =>
      narrow === bits ? any() : emit(`${kind} ${typeOf(lanes, narrow)} ${value(lanes, narrow, depth - 1)} to ${type}`);
    const extreme = (name, left, right) =>
      call(name, type, suffix, [
        [type, left],
        [type, right],
      ]);
    const forms = [
      () => binary(oneOf(["add", "sub", "mul", "and", "or", "xor"]), any(), any()),
      () => binary(oneOf(["add", "sub"]), any(), any()),
      () => binary(oneOf(["add", "sub", "mul"]), extended(), extended()),
      () => binary(oneOf(["add", "sub"]), any(), binary("mul", extended(), extended())),
      () => binary(oneOf(["shl", "lshr", "ashr"]), oneOf([any, extended])(), constant(amount())),
      () => binary(oneOf(["shl", "lshr", "ashr"]), any(), binary("and", any(), constant(bits - 1))),
      () =>
        binary(
          oneOf(["or", "add"]),
          binary("shl", any(), constant(amount())),
          binary("lshr", any(), constant(amount())),
        ),
      () => binary("mul", any(), constant(below(140) - 40)),
      () =>
        binary(
          oneOf(["add", "and", "xor"]),
          any(),
          constant(oneOf([1, -1, 255, 0x1200, 0x12ffff, -0x3401, 0x3f800000, 12345678])),
        ),
      () => binary("sub", constant(oneOf([0, 9])), any()),
      () => binary(oneOf(["and", "or", "xor"]), any(), binary("xor", any(), constant(-1))),
      () => extreme(oneOf(["smin", "umax", "sadd.sat", "usub.sat"]), any(), any()),
      () => call(oneOf(bits > 8 ? ["ctpop", "bswap"] : ["ctpop", "bitreverse"]), type, suffix, [[type, any()]]),
      () =>
        call("abs", type, suffix, [
          [type, binary("sub", extended(), extended())],
          ["i1", "false"],
        ]),
      () =>
        binary(
          oneOf(["add", "sub", "and"]),
          any(),
          emit(`${kind} ${typeOf(lanes, 1)} ${condition(lanes, bits, depth)} to ${type}`),
        ),
      () => {
        const arm = () => (below(3) === 0 ? constant(oneOf([0, 1, -1, 5, 6])) : any());
        return emit(
          `select ${typeOf(lanes, 1)} ${condition(lanes, oneOf([bits, 32]), depth)}, ${type} ${arm()}, ${type} ${arm()}`,
        );
      },
      () => {
        const [left, right] = [any(), any()];
        const order = emit(`icmp ${oneOf(["ugt", "sge", "slt", "ule"])} ${type} ${left}, ${right}`);
        return emit(
          `select ${typeOf(lanes, 1)} ${order}, ${type} ${binary("sub", left, right)}, ${type} ${binary("sub", right, left)}`,
        );
      },
      () => (bits < 64 ? truncated(lanes, bits, depth) : any()),
      () => (bits < 64 ? truncated(lanes, bits, depth) : any()),
    ];
    const element = `i${bits}`;
    const vectorForms = [
      () => permuted(lanes, bits, depth),
      () => permuted(lanes, bits, depth),
      () => permuted(lanes, bits, depth),
      () =>
        emit(
          `insertelement ${type} ${below(2) ? any() : "zeroinitializer"}, ${element} ${value(1, bits, depth - 1)}, i32 ${oneOf([0, below(lanes)])}`,
        ),
      () =>
        shuffle(
          type,
          emit(`insertelement ${type} poison, ${element} ${value(1, bits, depth - 2)}, i32 0`),
          "poison",
          range(lanes).fill(0),
        ),
      () => {
        const factor = 2 + below(3);
        const whole = emit(`load ${typeOf(lanes * factor, bits)}, ptr %in, align 1`);
        const member = (first) =>
          shuffle(
            typeOf(lanes * factor, bits),
            whole,
            "poison",
            range(lanes).map((lane) => lane * factor + first),
          );
        return binary("sub", member(below(factor)), member(below(factor)));
      },
    ];
    const count = oneOf([2, 4, 8, 16]);
    const scalarForms = [
      () => emit(`extractelement ${typeOf(count, bits)} ${value(count, bits, depth - 2)}, i32 ${below(count)}`),
      () =>
        call(`vector.reduce.${oneOf(["add", "add", "smin", "umax", "xor"])}`, type, `v${count}i${bits}`, [
          [typeOf(count, bits), value(count, bits, depth - 1)],
        ]),
    ];
    return oneOf([...forms, ...(lanes === 1 ? scalarForms : vectorForms)])();
  }

  // With rounding, a shift and a clamp, each of which may be missing.
  function truncated(lanes, bits, depth) {
    const wide = Math.min(bits * oneOf([2, 2, 4]), 64);
    const type = typeOf(lanes, wide);
    const amount = oneOf([1, bits, bits + 1, 1 + below(bits)]);
    let result = value(lanes, wide, depth - 1);
    if (below(3) === 0) {
      result = emit(`add ${type} ${result}, ${splat(lanes, wide, 2 ** (amount - 1))}`);
    }
    if (below(3) !== 0) {
      result = emit(`${oneOf(["lshr", "ashr"])} ${type} ${result}, ${splat(lanes, wide, amount)}`);
    }
    const half = 2 ** (bits - 1);
    for (const [name, limit] of oneOf([
      [],
      [],
      [["umin", half * 2 - 1]],
      [
        ["smax", 0],
        ["smin", half * 2 - 1],
      ],
      [
        ["smin", half - 1],
        ["smax", -half],
      ],
    ])) {
      result = call(name, type, lanes === 1 ? type : `v${lanes}i${wide}`, [
        [type, result],
        [type, splat(lanes, wide, limit)],
      ]);
    }
    return emit(`trunc ${type} ${result} to ${typeOf(lanes, bits)}`);
  }

  function value(lanes, bits, depth) {
    const earlier = known.filter(({ type }) => type === typeOf(lanes, bits));
    if (earlier.length > 0 && below(5) === 0) {
      return oneOf(earlier).name;
    }
    const name = depth <= 0 || lanes * bits > 1024 ? load(lanes, bits) : make(lanes, bits, depth);
    known.push({ type: typeOf(lanes, bits), name });
    return name;
  }

  const functions = range(count).map((number) => {
    [lines, known, next] = [[], [], 0];
    const [lanes, bits] = [oneOf([1, 1, 1, 2, 4, 8, 16]), oneOf([8, 16, 32, 32, 64])];
    for (let stores = 1 + below(3); stores > 0; --stores) {
      const factor = lanes > 1 && below(5) === 0 ? 2 + below(3) : 1;
      let stored = value(lanes, bits, 1 + below(3));
      if (factor > 1) {
        const both = () => shuffle(typeOf(lanes, bits), value(lanes, bits, 1), stored, range(lanes * 2));
        stored = shuffle(
          typeOf(lanes * 2, bits),
          both(),
          both(),
          range(lanes * factor).map((lane) => (lane % factor) * lanes + Math.floor(lane / factor)),
        );
      }
      lines.push(
        `  store ${typeOf(lanes * factor, bits)} ${stored}, ptr ${address(below(6) === 0 ? "%in" : "%out", (lanes * bits) / 8)}, align ${bits / 8}`,
      );
    }
    return `define void @f${number}(ptr %in, ptr %out) noinline {\n${lines.join("\n")}\n  ret void\n}`;
  });
  const bytes = range(640).map(
    () => `i8 ${oneOf([0, 0, -1, -1, 127, -128, below(256) - 128, below(256) - 128, below(9)])}`,
  );
  return `@data = global [640 x i8] [${bytes}], align 16
@format = constant [7 x i8] c"%d %x\\0A\\00"
declare i32 @printf(ptr, ...)
${[...declarations, ...functions].join("\n")}
define void @show(i32 %number, ptr %function) noinline {
entry:
  %buffer = alloca [1280 x i8], align 16
  %out = getelementptr i8, ptr %buffer, i32 640
  %data = load <160 x i32>, ptr @data, align 16
  store volatile <160 x i32> %data, ptr %buffer, align 16
  store volatile <160 x i32> %data, ptr %out, align 16
  call void %function(ptr %buffer, ptr %out)
  br label %loop
loop:
  %index = phi i32 [0, %entry], [%next, %loop]
  %hash = phi i32 [0, %entry], [%mixed, %loop]
  %place = getelementptr i32, ptr %buffer, i32 %index
  %word = load i32, ptr %place
  %high = lshr i32 %hash, 15
  %folded = xor i32 %hash, %high
  %sum = add i32 %folded, %word
  %mixed = mul i32 %sum, 16777619
  %next = add i32 %index, 1
  %more = icmp ne i32 %next, 320
  br i1 %more, label %loop, label %done
done:
  call i32 (ptr, ...) @printf(ptr @format, i32 %number, i32 %mixed)
  ret void
}
define i32 @main() {
${range(count)
  .map((number) => `  call void @show(i32 ${number}, ptr @f${number})`)
  .join("\n")}
  ret i32 0
}
`;
}

const settings = [
  { target: "aarch64", optLevel: 1, passes: "" },
  { target: "aarch64", optLevel: 2, cpu: "cortex-a76", registers: 6 },
  { target: "aarch64", optLevel: 0, features: "+strict-align" },
  { target: "armv7", optLevel: 1, passes: "" },
  { target: "armv7", optLevel: 0, features: "+strict-align" },
  { target: "armv7", optLevel: 2, cpu: "cortex-a15", registers: 6 },
];

/** Gives the shortest function that differs from the interpreter, for each setting where any does. */
export function checkPatterns(seed, count) {
  const ir = generate(seed, count);
  const run = interpret(ir, { optLevel: 0, function: "main" });
  const expected = Buffer.from(run.output).toString().split("\n");
  if (expected.length !== count + 1) {
    return [`seed ${seed} was not interpreted: ${JSON.stringify(run.diagnostics)}`];
  }
  return settings.flatMap((options) => {
    const lines = compileAndRun(ir, options).split("\n");
    const wrong = expected.flatMap((line, number) =>
      line === lines[number] ? [] : ir.match(`define void @f${number}\\([^}]*}`),
    );
    const [shortest] = wrong.sort((left, right) => left.length - right.length);
    return shortest ? [`seed ${seed}, ${JSON.stringify(options)}, ${wrong.length} wrong:\n${shortest}`] : [];
  });
}

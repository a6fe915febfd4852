// Vector idioms, shuffles and masks on each target, and with every operation on each x86-64 processor, which qemu holds
// to its own instructions. Usage: vectors.mjs [ROUNDS] [idioms|shuffles|masks|operations]... [TARGET|CPU]...
import { check, oneOf, range } from "../legalize/harness.mjs";
import { x86Processors } from "../legalize/processors.mjs";
import { floatSuite, formatsOf, integerSuite, vectorSuite } from "../legalize/suites.mjs";
import { idiomSuite, maskSuite, shuffleSuite } from "../legalize/vectors.mjs";
import { cpuTargets } from "../support/index.mjs";

const lanes = () => oneOf([2, 3, 4, 4, 8, 8, 12, 16, 16, 17, 32, 33]);
const groups = {
  idioms: () => idiomSuite(10),
  shuffles: () => shuffleSuite(4),
  masks: () => maskSuite([lanes(), lanes(), 64]),
  operations: (target) => [
    ...["i8", "i16", "i32", "i64", "float", "double", oneOf(["i1", "half"])].flatMap((name) =>
      vectorSuite(name, lanes(), target),
    ),
    ...integerSuite(oneOf([8, 16, 32, 64, 128])),
    ...floatSuite(oneOf(formatsOf(target).slice(0, 4)), target),
  ],
};

function chosen(names) {
  const named = names.filter((name) => process.argv.includes(name));
  return named.length > 0 ? named : names;
}

const rounds = Number(process.argv[2]) || 10;
for (const machine of chosen([...new Set([...cpuTargets(), ...Object.keys(x86Processors)])])) {
  const [target, cpu] = machine in x86Processors ? ["x86-64", machine] : [machine];
  for (const group of chosen(Object.keys(groups))) {
    let results = 0;
    for (const round of range(1, rounds)) {
      // Few registers make instructions take their operands from the stack.
      const options = { trials: 4, cpu, syntax: oneOf(["intel", "att"]), registers: round % 2 === 0 ? 6 : undefined };
      const { trials, failures } = check(groups[group](target), target, options);
      results += trials;
      for (const failure of failures) {
        console.log(failure);
        process.exitCode = 1;
      }
    }
    console.log(`${machine} ${group}: ${results} results`);
  }
}

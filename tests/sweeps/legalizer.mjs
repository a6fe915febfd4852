// Every integer operation at every width, every float operation in every format, and every vector operation at every
// length, against exact arithmetic. Usage: legalizer.mjs [integers|floats|vectors]... [TARGET]...
import { check, range } from "../legalize/harness.mjs";
import { floatSuite, formatsOf, integerSuite, vectorSuite } from "../legalize/suites.mjs";
import { cpuTargets } from "../support/index.mjs";

const elements = ["i1", "i7", "i8", "i16", "i24", "i32", "i64", "i128", "half", "bfloat", "float", "double", "fp128"];
const groups = {
  integers: () => [...range(1, 300), 512, 1000].map((bits) => [`i${bits}`, () => integerSuite(bits), 12]),
  floats: (target) => formatsOf(target).map((format) => [format.name, () => floatSuite(format, target), 300]),
  vectors: (target) =>
    range(1, 17).flatMap((lanes) =>
      elements.map((name) => [`<${lanes} x ${name}>`, () => vectorSuite(name, lanes, target), 4]),
    ),
};

function chosen(names) {
  const named = names.filter((name) => process.argv.includes(name));
  return named.length > 0 ? named : names;
}

for (const target of chosen(cpuTargets())) {
  for (const group of chosen(Object.keys(groups))) {
    const totals = { functions: 0, results: 0, failures: 0 };
    for (const [name, makeSuite, trials] of groups[group](target)) {
      const operations = makeSuite();
      let outcome;
      try {
        outcome = check(operations, target, { trials });
      } catch (error) {
        outcome = { trials: 0, failures: [`${target}: ${name}: ${error.message.slice(0, 500)}`] };
      }
      totals.functions += operations.length;
      totals.results += outcome.trials;
      totals.failures += outcome.failures.length;
      for (const failure of outcome.failures) {
        console.log(failure);
        process.exitCode = 1;
      }
    }
    console.log(
      `${target} ${group}: ${totals.functions} functions, ${totals.results} results, ${totals.failures} failures`,
    );
  }
}

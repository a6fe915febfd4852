// Random choices of everything that the page lets people change: the level, toggles, order, parameters and registers.
import { catalog } from "../support/index.mjs";

const { passes } = catalog();
const optimizerPasses = passes.filter(({ kind }) => kind !== "machine");

function withParameters({ name, parameters }, { below, chance, pick }) {
  const given = parameters.filter(() => chance(50));
  const choose = ({ name, most }) => (name === "count" ? 1 + below(3) : Math.min(pick([0, 8, 60, 300]), most));
  return given.length > 0 ? `${name}<${given.map((each) => `${each.name}=${choose(each)}`).join(";")}>` : name;
}

export function randomOptions(random, target) {
  const { below, chance, pick } = random;
  const level = pick([0, 1, 2, 2, 2, 3, 3, "s"]);
  const options = { target, ...(level === "s" ? { optimizeSize: true } : { optLevel: level }), verifyEach: true };
  const some = (count) => Array.from({ length: count }, () => withParameters(pick(optimizerPasses), random));
  const disable = passes.filter(({ kind, targets }) => kind === "machine" && targets.includes(target) && chance(15));
  const style = below(4);
  if (style === 0) {
    options.passes = [...(chance(70) ? ["sroa"] : []), ...some(3 + below(9))].join(",");
  } else if (style === 1) {
    options.passes = ["sroa", ...some(3), "default<O2>", ...some(3)].join(",");
  } else if (style === 2) {
    const enabled = optimizerPasses.filter(() => chance(10));
    options.enable = enabled.map((pass) => withParameters(pass, random));
    disable.push(...optimizerPasses.filter((pass) => !enabled.includes(pass) && chance(15)));
  }
  options.disable = disable.map(({ name }) => name);
  options.registers = target !== "ptx" && chance(40) ? pick([6, 6, 7, 8, 10]) : undefined;
  options.syntax = target === "x86-64" && chance(30) ? "att" : undefined;
  return options;
}

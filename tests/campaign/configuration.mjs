// Random choices of everything that the page lets people change: the level, toggles, order, parameters and registers.
import { catalog } from "../support/index.mjs";

const { passes, targets } = catalog();
const optimizerPasses = passes.filter(({ kind }) => kind !== "machine");

function withParameters({ name, parameters }, { chance, pick }) {
  const given = parameters.filter(() => chance(50));
  const usual = { count: [1, 2, 3], width: [2, 4, 8], interleave: [1, 2] };
  const choose = ({ name, most }) => Math.min(pick(usual[name] ?? [0, 8, 60, 300]), most);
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
  options.cpu =
    target !== "ptx" && chance(40) ? pick(targets.find(({ name }) => name === target).cpus)?.name : undefined;
  options.syntax = target === "x86-64" && chance(30) ? "att" : undefined;
  return options;
}

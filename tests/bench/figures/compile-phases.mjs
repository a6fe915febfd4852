import { compile } from "../../support/index.mjs";
import { milliseconds, programsWithIr } from "../measure.mjs";

export const title = "Our time by phase at -O2 for x86-64, each the best of 15 warm compiles.";

function timeByPhase(ir) {
  const phases = {};
  for (const { phase, milliseconds: time } of compile(ir, { timePasses: true }).timings) {
    phases[phase] = (phases[phase] ?? 0) + time;
  }
  return phases;
}

export function measure() {
  return programsWithIr().map(({ name, ir }) => {
    const runs = Array.from({ length: 15 }, () => timeByPhase(ir));
    const best = (phase) => [phase, milliseconds(Math.min(...runs.map((run) => run[phase])))];
    return { program: name, ...Object.fromEntries(Object.keys(runs[0]).map(best)) };
  });
}

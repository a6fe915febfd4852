import { clang, compileOrThrow } from "../../support/index.mjs";
import { recordGoal } from "../goals.mjs";
import { bestTimes, programsWithIr, ratioTable, runTimes, warmUp } from "../measure.mjs";

export const title = `Our C front end on x86-64, with the system's headers; best of 5.
"speed" is the time of clang-22 -O2 -S over that of a call to the API in a running Node, with and without clang's start-up.
"run time" is that of our code from C over that of our code from clang's IR.`;

export function measure() {
  const programs = programsWithIr().filter(({ asC }) => asC);
  const calls = programs.map(({ asC }) => {
    const { source, options } = asC("x86-64");
    // The API would keep its translation of a text that has not changed.
    let edits = 0;
    return () => compileOrThrow(`${source}// ${edits++}`, { ...options, verifyEach: false });
  });
  const clangJob = (args) => () => clang("x86-64", ["-O2", "-w", "-S", ...args, "-o", "/dev/null"]);
  warmUp(calls);
  const [whole, lessStartUp, runTime] = [[], [], []];
  for (const [index, program] of programs.entries()) {
    // The first call after another process has run finds the caches cold.
    const jobs = [calls[index], calls[index], clangJob(program.clangArguments), clangJob(["-xc", "/dev/null"])];
    const [, ours, theirs, startUp] = bestTimes(jobs);
    whole.push({ ...program, value: theirs / ours });
    lessStartUp.push({ ...program, value: (theirs - startUp) / ours });
    const [fromC, fromIr] = runTimes(program, [calls[index](), compileOrThrow(program.ir)]);
    runTime.push({ ...program, value: fromC / fromIr });
  }
  recordGoal("Compile speed from C at -O2, x86-64", whole, { limit: 15, aim: 20, moreIsBetter: true });
  recordGoal("Run time from C over that from clang's IR", runTime, { limit: 1.02, aim: 1 });
  return ratioTable({ speed: whole, "speed, less start-up": lessStartUp, "run time": runTime });
}

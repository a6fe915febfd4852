import { compile, irFromFile, root, tryTool } from "../../support/index.mjs";
import { geometricMean } from "../measure.mjs";

export const title = `Our estimate of cycles a trip, beside llvm-mca-22's for the same instructions, in every innermost loop of the
array loops' code. The distance is the greater over the lesser.`;

const trips = 300;
const models = [
  ["x86-64", "x86-64", ["-mtriple=x86_64", "-mcpu=skylake", "-x86-asm-syntax=intel"]],
  ["x86-64", "x86-64-v3", ["-mtriple=x86_64", "-mcpu=skylake", "-x86-asm-syntax=intel"]],
  // LLVM models the Cortex-A76 as an older core, and has the right model under the name of its twin for servers.
  ["aarch64", "generic", ["-mtriple=aarch64", "-mcpu=neoverse-n1"]],
  // That model starts three micro-operations in a cycle, where the core's makers say eight.
  ["aarch64", "generic", ["-mtriple=aarch64", "-mcpu=neoverse-n1", "-dispatch=8"]],
  ["armv7", "generic", ["-mtriple=armv7a-eabihf", "-mcpu=cortex-a57"]],
];

function cyclesByMca(loops, flags) {
  const regions = loops.map(({ instructions }) => {
    const lines = instructions.flatMap(({ text }) => text.split("; "));
    return `# LLVM-MCA-BEGIN\n${lines.join("\n")}\n# LLVM-MCA-END\n`;
  });
  const views = ["-all-views=false", "-summary-view", `-iterations=${trips}`];
  const { stdout, stderr } = tryTool("llvm-mca-22", [...flags, ...views], { input: regions.join("") });
  const totals = [...stdout.matchAll(/^Total Cycles: +(\d+)/gm)].map(([, total]) => total / trips);
  if (totals.length !== loops.length) {
    throw new Error(stderr);
  }
  return totals;
}

export function measure() {
  return models.flatMap(([target, cpu, flags]) =>
    ["tuned", "held_out"].map((file) => {
      const ir = irFromFile(`${root}/tests/bench/loops/${file}.c`, target);
      const loops = compile(ir, { cpu, cycles: true }).loops.filter(({ hasUntimedWork }) => !hasUntimedWork);
      const ratios = cyclesByMca(loops, flags).map((theirs, index) => loops[index].cycles / theirs);
      const distances = ratios.map((ratio) => Math.max(ratio, 1 / ratio));
      return {
        code: `${target}, ${cpu}, ${file.replace("_", " ")}`,
        model: flags.filter((flag) => /mcpu|dispatch/.test(flag)).join(" "),
        loops: loops.length,
        "ours over theirs": geometricMean(ratios).toFixed(2),
        "mean distance": geometricMean(distances).toFixed(2),
        "within 1.25": `${Math.round((100 * distances.filter((distance) => distance <= 1.25).length) / loops.length)}%`,
        worst: Math.max(...distances).toFixed(2),
      };
    }),
  );
}

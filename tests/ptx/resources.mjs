// What ptxas makes of each kernel.
import { readFileSync } from "node:fs";
import { findPtxas, scratchFile, tryTool } from "../support/index.mjs";

const instructionBytes = 16;
const noOperation = 0x7918n;

/** The contents of an ELF file's sections, by name. */
function sectionsOf(elf) {
  const word = (offset) => Number(elf.readBigUInt64LE(offset));
  const headers = Array.from({ length: elf.readUInt16LE(60) }, (_, index) => word(40) + index * 64);
  const contents = (header) => elf.subarray(word(header + 24), word(header + 24) + word(header + 32));
  const names = contents(headers[elf.readUInt16LE(62)]).toString("latin1");
  return new Map(headers.map((header) => [names.slice(elf.readUInt32LE(header)).split("\0")[0], contents(header)]));
}

/** Without the padding at its end. */
function countInstructions(code) {
  let size = code.length;
  while (code.readBigUInt64LE(size - instructionBytes) === noOperation) {
    size -= instructionBytes;
  }
  return size / instructionBytes;
}

/** The PTX of a kernel and of all that it calls. */
function reachedText(ptx, kernel) {
  const bodies = ptx.matchAll(/^[^\n]*\.(?:entry|func)\s*(?:\([^)]*\))?\s*([\w$]+)[^;{]*\{[\s\S]*?^\}/gm);
  const texts = new Map(Array.from(bodies, ([text, name]) => [name, text]));
  const reached = new Set([kernel]);
  for (const name of reached) {
    for (const word of texts.get(name).match(/[\w$]+/g)) {
      if (texts.has(word)) {
        reached.add(word);
      }
    }
  }
  return Array.from(reached, (name) => texts.get(name)).join("\n");
}

/** By kernel, { instructions, registers, stack, hasDoubles } on sm_80. Each counts what the kernel calls too. */
export function resourcesOf(ptx) {
  const file = scratchFile("module.ptx", ptx);
  const { status, stderr } = tryTool(findPtxas(), ["-v", "-arch=sm_80", file, "-o", `${file}.o`]);
  if (status !== 0) {
    throw new Error(`ptxas refuses it:\n${stderr}`);
  }
  const sections = sectionsOf(readFileSync(`${file}.o`));
  const entries = stderr.matchAll(/entry function '(\w+)'[\s\S]*?(\d+) bytes stack frame[\s\S]*?Used (\d+) registers/g);
  return new Map(
    Array.from(entries, ([, name, stack, registers]) => [
      name,
      {
        instructions: countInstructions(sections.get(`.text.${name}`)),
        registers: Number(registers),
        stack: Number(stack),
        hasDoubles: /^\s*(?:@\S+\s+)?[a-z][\w.]*\.f64/m.test(reachedText(ptx, name)),
      },
    ]),
  );
}

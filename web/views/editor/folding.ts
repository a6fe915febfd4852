// What the editor can fold: functions, and the noise of metadata, attribute groups and debug records.

/** Lines count from 1. The first line of a range stays in view. */
export function foldingRanges(lines: readonly string[]): { start: number; end: number; isNoise: boolean }[] {
  const ranges = [];
  let [definition, runStart, runKind] = [0, 0, ""];
  for (let line = 1; line <= lines.length + 1; line++) {
    const text = lines[line - 1] ?? "";
    const kind = /^(?:!|attributes |\s+(?=#dbg_|(?:tail )?call void @llvm\.dbg\.))/.exec(text)?.[0] ?? "";
    // A blank line does not end the metadata.
    if (kind !== runKind && !(runKind === "!" && text === "" && lines[line]?.startsWith("!"))) {
      if (runKind && line - 1 > runStart) {
        ranges.push({ start: runStart, end: line - 1, isNoise: true });
      }
      // Debug records fold into the line above them, unless that opens the function's own range.
      [runStart, runKind] = [/^\s/.test(kind) && line - 1 !== definition ? line - 1 : line, kind];
    }
    if (text.startsWith("define")) {
      definition = line;
    } else if (text.startsWith("}") && definition > 0) {
      ranges.push({ start: definition, end: line - 1, isNoise: false });
      definition = 0;
    }
  }
  return ranges;
}

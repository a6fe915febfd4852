// Reads what -fsave-optimization-record writes. That is YAML, but always of one shape: a document for each record, with a
// field on each line, and the pieces of its message under `Args`.

export interface OptimizationRecord {
  /** Such as "Passed", "Missed" or "Analysis". */
  tag: string;
  /** The pass's short name, such as `licm`. */
  pass: string;
  message: string;
}

const quoted = String.raw`'(?:[^']|'')*'|"(?:[^"\\]|\\.)*"`;
const scalar = String.raw`(${quoted}|\|-?(?:\r?\n(?: {6}.*)?)+|.*)`;
const argument = new RegExp(`^ {2}- [^:\\n]+: *${scalar}`, "gm");
const place = new RegExp(`^DebugLoc: +\\{ File: (${quoted}|[^,]*),\\s+Line: (\\d+),\\s+Column: (\\d+)`, "m");
const escapes: Record<string, string> = { n: "\n", t: "\t", r: "", 0: "" };

function readScalar(text: string): string {
  if (text.startsWith("'")) {
    return text.slice(1, -1).replaceAll("''", "'");
  }
  if (text.startsWith('"')) {
    return text
      .slice(1, -1)
      .replace(/\\(?:x(\w\w)|u(\w{4})|(.))/g, (_, byte, unit, sign) =>
        sign ? (escapes[sign] ?? sign) : String.fromCharCode(Number.parseInt(byte ?? unit, 16)),
      );
  }
  return text.replace(/^\|-?/, "");
}

function field(document: string, name: string): string {
  return readScalar(new RegExp(`^${name}: +${scalar}`, "m").exec(document)?.[1] ?? "");
}

/** The documents of each function, unread. */
export function indexRecords(text: string): Map<string, string[]> {
  const byFunction = new Map<string, string[]>();
  for (const document of text.split(/^--- !/m).slice(1)) {
    const name = readScalar(/^Function: +(.*)/m.exec(document)?.[1] ?? "");
    const known = byFunction.get(name) ?? [];
    byFunction.set(name, known);
    known.push(document);
  }
  return byFunction;
}

export function readRecord(document: string): OptimizationRecord {
  const words = Array.from(document.matchAll(argument), ([, piece]) => readScalar(piece)).join("");
  const [, file, line, column] = place.exec(document) ?? [];
  const message = words.replace(/\s+/g, " ").trim() || field(document, "Name");
  return {
    tag: /^\w*/.exec(document)?.[0] ?? "",
    pass: field(document, "Pass"),
    message: file && line !== "0" ? `${readScalar(file)}:${line}:${column}: ${message}` : message,
  };
}

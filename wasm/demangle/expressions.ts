// Reads the expressions that a symbol has in its template arguments, and in types such as `decltype`.
import { binaryOperators, casts, literalSuffixes, unaryOperators } from "./codes.js";
import type { Reader } from "./reader.js";
import { form, list, type Node, word } from "./tree.js";

/** What follows each code, with `e` for an expression and `t` for a type, and how it is written. */
const plainForms = new Map(
  Object.entries({
    pp_: ["e", "++#1"],
    mm_: ["e", "--#1"],
    pp: ["e", "#1++"],
    mm: ["e", "#1--"],
    ix: ["ee", "#1[$2]"],
    qu: ["eee", "#1?#2 : #3"],
    dt: ["ee", "#1.#2"],
    pt: ["ee", "#1->#2"],
    st: ["t", "sizeof ($1)"],
    sz: ["e", "sizeof #1"],
    at: ["t", "alignof ($1)"],
    az: ["e", "alignof #1"],
    ti: ["t", "typeid ($1)"],
    te: ["e", "typeid ($1)"],
    nx: ["e", "noexcept ($1)"],
    tw: ["e", "throw #1"],
    tr: ["", "throw"],
    dl: ["e", "delete #1"],
    da: ["e", "delete[] #1"],
    gs: ["e", "::$1"],
  }),
);

export function readLiteral(reader: Reader): Node {
  reader.expect("L");
  if (reader.skip(/_?Z/y)) {
    const entity = reader.encoding();
    reader.expect("E");
    return entity;
  }
  const code = reader.text[reader.position];
  const type = reader.type();
  const value = reader
    .expect(/[^E]*E/y)
    .slice(0, -1)
    .replace(/^n/, "-");
  if (value === "") {
    return type;
  }
  if (literalSuffixes.has(code)) {
    return word(value + literalSuffixes.get(code), false);
  }
  if (code === "b" && /^[01]$/.test(value)) {
    return word(String(value === "1"), false);
  }
  return form(/[fdeg]/.test(code) ? "($1)[$2]" : "($1)$2", type, word(value));
}

function readBaseName(reader: Reader): Node {
  if (reader.skip("dn")) {
    return form("~$1", reader.sees(/\d/y) ? reader.withArguments(reader.unqualifiedName()) : reader.type());
  }
  reader.skip("on");
  return reader.unqualifiedName();
}

/** Clang ends a run of plain names with `E`, where GCC gives one type, so only reading on tells which this is. */
function readScope(reader: Reader): Node {
  const [position, known] = [reader.position, reader.substitutions.length];
  let scope: Node | undefined;
  while (reader.sees(/\d/y)) {
    const name = reader.unqualifiedName();
    scope = reader.withArguments(scope ? { kind: "scoped", scope, name } : name);
  }
  if (scope && reader.skip(/E(?=\d|on|dn)/y)) {
    return scope;
  }
  [reader.position, reader.substitutions.length] = [position, known];
  return reader.type();
}

function readExpressions(reader: Reader, end = "E"): Node {
  return list(reader.until(end, () => readExpression(reader)));
}

function readNew(reader: Reader): Node {
  const placement = reader.skip("_") ? word("") : form("($1) ", readExpressions(reader, "_"));
  const type = reader.type();
  const initializer = reader.skip("E")
    ? word("")
    : reader.skip("pi")
      ? form("($1)", readExpressions(reader))
      : undefined;
  return form("new $1$2$3", placement, type, initializer ?? readExpression(reader));
}

function readFold(reader: Reader, code: string): Node {
  const operator = word(reader.skipCode(binaryOperators) ?? reader.fail());
  const first = readExpression(reader);
  if (code === "fl" || code === "fr") {
    return form(code === "fl" ? "(...$1#2)" : "(#2$1...)", operator, first);
  }
  return form("(#2$1...$1#3)", operator, first, readExpression(reader));
}

/** Only constraints have these, and they are not shown. */
function skipRequirements(reader: Reader, code: string): Node {
  if (code === "rQ") {
    reader.until("_", () => reader.type());
  }
  reader.until("E", () => {
    const kind = reader.expect(/[XTQ]/y);
    kind === "T" ? reader.type() : readExpression(reader);
    if (kind === "X" && reader.skip(/N?R|N/y)?.endsWith("R")) {
      reader.type();
      reader.substitutions.pop();
    }
  });
  return word("requires");
}

function readOperation(reader: Reader): Node {
  const unary = reader.skipCode(unaryOperators);
  if (unary) {
    const operand = readExpression(reader);
    // A member function's address is written without its type.
    const isMember = operand.kind === "encoding" && operand.name.kind === "scoped" && !operand.type.qualifiers.length;
    return form("$1#2", word(unary), unary === "&" && isMember ? operand.name : operand);
  }
  const binary = reader.skipCode(binaryOperators);
  if (binary) {
    return form(binary === ">" ? "(#1$3#2)" : "#1$3#2", readExpression(reader), readExpression(reader), word(binary));
  }
  const cast = reader.skipCode(casts);
  if (cast) {
    return form(`${cast}<$1>($2)`, reader.type(), readExpression(reader));
  }
  const [operands, format] = plainForms.get(reader.expect(/(?:pp|mm)_|../y)) ?? reader.fail();
  return form(format, ...[...operands].map((kind) => (kind === "t" ? reader.type() : readExpression(reader))));
}

export function readExpression(reader: Reader): Node {
  if (reader.sees("L")) {
    return readLiteral(reader);
  }
  if (reader.sees("T")) {
    return reader.templateParameter();
  }
  if (reader.sees(/\d|on|dn/y)) {
    return reader.withArguments(readBaseName(reader));
  }
  if (reader.skip(/fp|fL\d+p/y)) {
    reader.skip(/[rVK]+/y);
    return word(reader.skip("T") ? "this" : `{parm#${reader.ordinal() + 1}}`);
  }
  const code = reader.skip(/s[rpZP]|c[lv]|[it]l|n[wa]|f[lrLR]|r[qQ]|di|u/y);
  switch (code) {
    case undefined:
      return readOperation(reader);
    case "sr":
      return reader.withArguments({ kind: "scoped", scope: readScope(reader), name: readBaseName(reader) });
    case "sp":
      return { kind: "expansion", pattern: readExpression(reader) };
    case "sZ":
      return { kind: "pack size", pack: readExpression(reader) };
    case "sP":
      return { kind: "pack size", pack: list(reader.until("E", () => reader.templateArgument())) };
    case "cl": {
      const callee = readExpression(reader);
      return form("#1($2)", callee.kind === "encoding" ? callee.name : callee, readExpressions(reader));
    }
    case "cv":
      return form("($1)#2", reader.type(), reader.skip("_") ? readExpressions(reader) : readExpression(reader));
    case "il":
    case "tl":
      return { ...form("$1{$2}", code === "tl" ? reader.type() : word(""), readExpressions(reader)), isSimple: true };
    case "di":
      return form(".$1=#2", word(reader.identifier()), readExpression(reader));
    case "nw":
    case "na":
      return readNew(reader);
    case "rq":
    case "rQ":
      return skipRequirements(reader, code);
    case "u":
      return form("$1($2)", word(reader.identifier()), list(reader.until("E", () => reader.templateArgument())));
    default:
      return readFold(reader, code);
  }
}

// Reads the names and types of a symbol, by the grammar of the Itanium C++ ABI. Constraints are read and dropped.
import { builtinTypes, forFunction, forName, forType, operators, standardNames } from "./codes.js";
import { Cursor } from "./cursor.js";
import { readExpression, readLiteral } from "./expressions.js";
import { type FunctionType, form, list, type Node, word } from "./tree.js";

const qualifierWords: Record<string, string> = { K: " const", V: " volatile", r: " restrict", R: " &", O: " &&" };
const declaratorMarks = new Map(Object.entries({ P: "*", R: "&", O: "&&", C: " _Complex", G: " _Imaginary" }));
const parameterDeclaration = /T[ykntp]/y;

/** A name, with what it says of the function that has it. */
interface Name {
  node: Node;
  qualifiers: Node[];
  /** A template's symbol has its result's type, unless it is a constructor or a conversion. */
  hasResult: boolean;
}

function qualifiersOf(codes = ""): Node[] {
  return [...codes].reverse().map((code) => word(qualifierWords[code]));
}

function withoutResult(node: Node): Node {
  return node.kind === "encoding" ? { ...node, type: { ...node.type, result: undefined } } : node;
}

export class Reader extends Cursor {
  /** What a later part of the symbol can name by its number. */
  substitutions: Node[] = [];
  /** The class that a constructor would be of. */
  #lastName = "";
  /** In a conversion's type, template arguments that follow are the operator's own. */
  #isInConversion = false;

  symbol(): Node {
    this.expect(/__?Z/y);
    let node = this.encoding();
    while (!this.isAtEnd) {
      node = form("$1 [clone $2]", node, word(this.expect(/\.\w+(?:\.\d+)*/y)));
    }
    return node;
  }

  /** Only the name that a symbol starts with, whatever follows it. */
  leadingName(): Node {
    this.expect(/__?Z/y);
    return this.#name().node;
  }

  encoding(): Node {
    if (this.sees(/[TG]/y)) {
      return this.#specialName();
    }
    const { node: name, qualifiers, hasResult } = this.#name();
    const isAtEnd = () => this.isAtEnd || this.sees(/[E.Q]/y);
    if (isAtEnd()) {
      return name;
    }
    if (this.skip("Ua9enable_ifI")) {
      this.until("E", () => this.templateArgument());
    }
    const result = hasResult ? this.type() : undefined;
    const parameters = this.#parameters(isAtEnd);
    this.#skipConstraint();
    return { kind: "encoding", name, type: { kind: "function", result, parameters, qualifiers } };
  }

  type(): Node {
    const builtin = this.skipCode(builtinTypes);
    if (builtin) {
      return word(builtin, /^(?:auto|decltype\(auto\))$/.test(builtin));
    }
    const sized = this.skip(/DF\d+[_x]|D[BU]\d+_/y);
    if (sized) {
      const [letter, bits] = [sized[1], Number.parseInt(sized.slice(2), 10)];
      const float = `_Float${bits}${sized.endsWith("x") ? "x" : ""}`;
      return word(letter === "F" ? float : `${letter === "U" ? "unsigned " : ""}_BitInt(${bits})`, false);
    }
    if (this.sees(/S[^t]/y)) {
      const known = this.#substitution();
      return this.sees("I") ? this.#note(this.withArguments(known)) : known;
    }
    return this.#note(this.#compoundType());
  }

  templateArgument(): Node {
    while (this.sees(parameterDeclaration)) {
      this.#skipParameterDeclaration();
    }
    if (this.skip("X")) {
      const expression = readExpression(this);
      this.expect("E");
      return expression;
    }
    if (this.skip(/[IJ]/y)) {
      return list(this.until("E", () => this.templateArgument()));
    }
    return this.sees("L") ? readLiteral(this) : this.type();
  }

  /** Adds the template arguments that follow, if any do. */
  withArguments(name: Node): Node {
    if (!this.skip("I")) {
      return name;
    }
    const outside = [this.#lastName, this.#isInConversion] as const;
    this.#isInConversion = false;
    const items = this.until("E", () => (this.#skipConstraint() ? [] : [this.templateArgument()])).flat();
    [this.#lastName, this.#isInConversion] = outside;
    return { kind: "template", name, arguments: items };
  }

  templateParameter(): Node {
    this.expect(/T(?:L\d+_)?/y);
    return { kind: "parameter", index: this.ordinal() };
  }

  unqualifiedName(): Node {
    this.skip(/[FL]+/y);
    let node = this.#untaggedName();
    while (this.skip("B")) {
      node = form("$1[abi:$2]", node, word(this.identifier()));
    }
    return node;
  }

  #note(node: Node): Node {
    this.substitutions.push(node);
    return node;
  }

  #skipConstraint(): boolean {
    return Boolean(this.skip("Q") && readExpression(this));
  }

  #skipParameterDeclaration(): void {
    const code = this.expect(parameterDeclaration);
    if (code === "Tk") {
      this.#name();
    } else if (code === "Tn") {
      this.type();
    } else if (code === "Tp") {
      this.#skipParameterDeclaration();
    } else if (code === "Tt") {
      this.until("E", () => this.#skipConstraint() || this.#skipParameterDeclaration());
    }
  }

  #specialName(): Node {
    for (const [table, read] of [
      [forType, () => this.type()],
      [forName, () => this.#name().node],
      [forFunction, () => this.encoding()],
    ] as const) {
      const purpose = this.skipCode(table);
      if (purpose) {
        return form(`${purpose} $1`, read());
      }
    }
    const thunk = this.skip(/T(?:hn?\d+_|v(?:n?\d+_){2}|c(?:hn?\d+_|v(?:n?\d+_){2}){2})/y);
    if (thunk) {
      return form(`${{ h: "non-virtual", v: "virtual" }[thunk[1]] ?? "covariant return"} thunk to $1`, this.encoding());
    }
    if (this.skip("TC")) {
      const derived = this.type();
      this.expect(/\d+_/y);
      return form("construction vtable for $1-in-$2", this.type(), derived);
    }
    if (this.skip("TA")) {
      return form("template parameter object for $1", this.templateArgument());
    }
    this.expect("GR");
    const { node } = this.#name();
    return form(`reference temporary #$1 for $2`, word(String(this.isAtEnd ? 0 : this.ordinal(36))), node);
  }

  #name(): Name {
    if (this.skip("N")) {
      return this.#nestedName();
    }
    if (this.skip("Z")) {
      return this.#localName();
    }
    if (this.sees(/S[^t]/y)) {
      const node = this.withArguments(this.#substitution());
      return { node, qualifiers: [], hasResult: node.kind === "template" };
    }
    const isStandard = this.skip("St");
    const name = this.unqualifiedName();
    const node: Node = isStandard ? { kind: "scoped", scope: word("std"), name } : name;
    const hasResult = this.sees("I");
    return { node: hasResult ? this.withArguments(this.#note(node)) : node, qualifiers: [], hasResult };
  }

  #nestedName(): Name {
    const qualifiers = [...qualifiersOf(this.skip(/[rVK]+/y)), ...qualifiersOf(this.skip(/[RO]/y))];
    this.skip("H");
    let node: Node | undefined;
    let [hasResult, canHaveResult] = [false, true];
    while (!this.skip("E")) {
      hasResult = canHaveResult && this.sees("I");
      if (!node && this.sees("S")) {
        node = this.skip("St") ? word("std") : this.#substitution();
        continue;
      }
      if (node && this.sees("I")) {
        node = this.withArguments(node);
      } else if (!node && this.sees(/T|D[tT]/y)) {
        node = this.sees("T") ? this.templateParameter() : this.#compoundType();
      } else {
        // A lambda in a member's initializer has that member for its scope.
        this.skip("M");
        canHaveResult = !this.sees(/[CD]\d|CI|cv/y);
        const name = this.unqualifiedName();
        node = node ? { kind: "scoped", scope: node, name } : name;
      }
      if (!this.sees("E")) {
        this.#note(node);
      }
    }
    return { node: node ?? this.fail(), qualifiers, hasResult };
  }

  #localName(): Name {
    let scope = withoutResult(this.encoding());
    this.expect("E");
    if (this.skip("d")) {
      scope = { kind: "scoped", scope, name: word(`{default arg#${this.ordinal() + 1}}`) };
    }
    const literal = { node: word("string literal"), qualifiers: [], hasResult: false };
    const name = this.skip(/s(?![a-z])/y) ? literal : this.#name();
    this.skip(/_\d|__\d+_/y);
    // The arguments are the whole name's, so that the function's type can refer to them.
    const inner = name.node.kind === "template" ? name.node.name : name.node;
    const scoped: Node = { kind: "scoped", scope, name: inner };
    return { ...name, node: name.node.kind === "template" ? { ...name.node, name: scoped } : scoped };
  }

  #untaggedName(): Node {
    if (this.sees(/\d/y)) {
      this.#lastName = this.identifier().replace(/^_GLOBAL_[._$]N.*/, "(anonymous namespace)");
      return word(this.#lastName);
    }
    const special = this.skip(/CI?\d|D\d/y);
    if (special) {
      // An inherited constructor is named after the base that it comes from.
      special[1] === "I" && this.type();
      return word(special[0] === "D" ? `~${this.#lastName}` : this.#lastName, false);
    }
    if (this.skip("Ut")) {
      return word(`{unnamed type#${this.ordinal() + 1}}`, false);
    }
    if (this.skip("Ul")) {
      while (this.sees(parameterDeclaration)) {
        this.#skipParameterDeclaration();
      }
      this.#skipConstraint();
      const parameters = this.#parameters(() => this.sees(/[EQ]/y));
      this.#skipConstraint();
      this.expect("E");
      return { kind: "lambda", parameters, number: this.ordinal() + 1 };
    }
    if (this.skip("DC")) {
      return form("[$1]", list(this.until("E", () => word(this.identifier()))));
    }
    if (this.skip("cv")) {
      const outside = this.#isInConversion;
      this.#isInConversion = true;
      const type = this.type();
      this.#isInConversion = outside;
      return form("operator $1", type);
    }
    if (this.skip("li")) {
      return word(`operator"" ${this.identifier()}`, false);
    }
    const operator = this.skipCode(operators) ?? this.fail();
    return word(`operator${/^[a-z]/.test(operator) ? " " : ""}${operator}`, false);
  }

  #substitution(): Node {
    const standard = this.skipCode(standardNames);
    if (!standard) {
      this.expect("S");
      return this.substitutions[this.ordinal(36)] ?? this.fail();
    }
    [this.#lastName] = standard.split("<");
    return word(`std::${standard}`, false);
  }

  /** A lone `void` stands for none. */
  #parameters(isAtEnd: () => boolean): Node[] {
    const isNone = this.sees("v");
    const parameters = [this.type()];
    while (!isAtEnd()) {
      parameters.push(this.type());
    }
    return isNone && parameters.length === 1 ? [] : parameters;
  }

  #functionType(): FunctionType {
    const qualifiers = qualifiersOf(this.skip(/[rVK]+/y));
    if (this.skip("Do")) {
      qualifiers.unshift(word(" noexcept"));
    } else if (this.skip("DO")) {
      qualifiers.unshift(form(" noexcept($1)", readExpression(this)));
      this.expect("E");
    } else if (this.skip("Dw")) {
      qualifiers.unshift(form(" throw($1)", list(this.until("E", () => this.type()))));
    }
    this.expect(/(?:Dx)?FY?/y);
    const result = this.type();
    const parameters = this.#parameters(() => this.sees(/[RO]?E/y));
    qualifiers.push(...qualifiersOf(this.expect(/[RO]?E/y).slice(0, -1)));
    return { kind: "function", result, parameters, qualifiers };
  }

  /** One that a substitution can name. */
  #compoundType(): Node {
    if (this.sees(/[rVK]*(?:F|D[oOwx])/y)) {
      return this.#functionType();
    }
    const codes = this.skip(/[rVK]+/y);
    if (codes) {
      return [...codes].reduceRight<Node>(
        (type, code) => ({ kind: "modified", type, text: qualifierWords[code] }),
        this.type(),
      );
    }
    const mark = this.skipCode(declaratorMarks);
    if (mark) {
      return { kind: "modified", type: this.type(), text: mark };
    }
    if (this.skip(/U(?=\d)/y)) {
      const qualifier = this.withArguments(word(this.identifier()));
      return form("$1 $2", this.type(), qualifier);
    }
    const sequence = this.skip(/A|Dv_?/y);
    if (sequence) {
      const length = this.sees(/\d|_/y) ? word(this.skip(/\d+/y) ?? "") : readExpression(this);
      this.expect("_");
      const element = this.type();
      return sequence === "A" ? { kind: "array", element, length } : form("$1 __vector($2)", element, length);
    }
    if (this.skip("M")) {
      return { kind: "member", owner: this.type(), type: this.type() };
    }
    if (this.sees(/T[L_\d]/y)) {
      const parameter = this.templateParameter();
      return this.sees("I") && !this.#isInConversion ? this.withArguments(this.#note(parameter)) : parameter;
    }
    if (this.skip("Dp")) {
      return { kind: "expansion", pattern: this.type() };
    }
    if (this.skip(/D[tT]/y)) {
      const expression = readExpression(this);
      this.expect("E");
      return form("decltype ($1)", expression);
    }
    const constrained = this.skip(/D[kK]/y);
    if (constrained) {
      return form(constrained === "Dk" ? "$1 auto" : "$1 decltype(auto)", this.#name().node);
    }
    if (this.skip("u")) {
      return this.withArguments(word(this.identifier(), false));
    }
    this.skip(/T[sue]/y);
    return this.sees(/[NZS\dL]/y) ? this.#name().node : this.fail();
  }
}

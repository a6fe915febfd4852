// Writes a symbol as GNU's c++filt does, to the space. A template's parameters are looked up only now, since a
// substitution can carry one into another function, or into another turn of a pack's expansion.
import { type FunctionType, mostNodes, type Node, type Template, Unreadable } from "./tree.js";

/** What parameters stand for. */
interface Scope {
  arguments?: Node[];
  /** That of the arguments themselves. */
  outer?: Scope;
  /** The element of each pack that an expansion has come to. */
  turn?: number;
  isInLambda?: boolean;
}

/** A declarator goes between the two, as the star does in `int (*) [4]`. */
interface Halves {
  left: string;
  right: string;
  /** What the type is outermost, if a declarator then needs parentheses. */
  shape?: "function" | "array";
}

function childrenOf(node: Node): Node[] {
  const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null;
  return Object.values(node).flat().filter(isNode);
}

function enclose({ left, right, shape }: Halves, mark: string): Halves {
  if (!shape) {
    return { left: left + mark, right };
  }
  const isTight = left.endsWith(" ") || (shape === "function" && /^[*&]/.test(mark) && /[(*]$/.test(left));
  return {
    left: `${left}${isTight ? "" : " "}(${mark.trimStart()}`,
    right: `)${shape === "array" ? " " : ""}${right}`,
  };
}

export class Writer {
  #nodeCount = 0;
  readonly #firstScopes = new Map<Node, Scope>();
  readonly #beingReferred: Node[] = [];

  text(node: Node, scope: Scope = {}): string {
    const { left, right, shape } = this.#halves(node, scope);
    return `${left}${shape === "array" ? " " : ""}${right}`;
  }

  #count(): void {
    if (++this.#nodeCount > mostNodes) {
      throw new Unreadable();
    }
  }

  /** What a node stands for, and the scope in which to read that. */
  #resolve(node: Node, scope: Scope): [Node, Scope] {
    if (node.kind !== "parameter" || scope.isInLambda) {
      return [node, scope];
    }
    const argument = scope.arguments?.[node.index];
    const chosen = argument?.kind === "list" && scope.turn !== undefined ? argument.items[scope.turn] : argument;
    if (!chosen) {
      throw new Unreadable();
    }
    return this.#resolve(chosen, scope.outer ?? {});
  }

  #findPack(node: Node, scope: Scope): Node[] | undefined {
    this.#count();
    if (node.kind === "parameter") {
      const argument = scope.isInLambda ? undefined : scope.arguments?.[node.index];
      return argument?.kind === "list" ? argument.items : undefined;
    }
    for (const child of node.kind === "expansion" || node.kind === "lambda" ? [] : childrenOf(node)) {
      const pack = this.#findPack(child, scope);
      if (pack) {
        return pack;
      }
    }
    return undefined;
  }

  /** Empty packs at the end leave no comma. */
  #items(nodes: readonly Node[], scope: Scope): { text: string; endsEmpty: boolean } {
    const flat = nodes.flatMap((node) => (node.kind === "list" && node.items.length > 0 ? node.items : node));
    const texts = flat.map((node) => this.text(node, scope));
    const length = texts.findLastIndex(Boolean) + 1;
    return { text: texts.slice(0, length).join(", "), endsEmpty: length < texts.length };
  }

  #operand(node: Node, scope: Scope): string {
    const isSimple = node.kind === "scoped" || ("isSimple" in node && node.isSimple);
    return isSimple ? this.text(node, scope) : `(${this.text(node, scope)})`;
  }

  #template({ name, arguments: items }: Template, scope: Scope): string {
    const head = this.text(name, this.#isConversion(name) ? { arguments: items, outer: scope } : scope);
    const { text, endsEmpty } = this.#items(items, scope);
    return `${head}${head.endsWith("<") ? " " : ""}<${text}${text.endsWith(">") && !endsEmpty ? " " : ""}>`;
  }

  #isConversion(name: Node): boolean {
    return name.kind === "scoped"
      ? this.#isConversion(name.name)
      : name.kind === "form" && name.format === "operator $1";
  }

  /** `writeName` gives what stands between the result and the parameters. */
  #function({ result, parameters, qualifiers }: FunctionType, scope: Scope, writeName = () => ""): Halves {
    const { left, right, shape } = result ? this.#halves(result, scope) : { left: "", right: "", shape: undefined };
    const name = writeName();
    const after = qualifiers.map((qualifier) => this.text(qualifier, scope)).join("");
    return {
      left: result && (shape || !right) ? `${left} ` : left,
      right: `${name}(${this.#items(parameters, scope).text})${after}${right}`,
      shape: "function",
    };
  }

  /** c++filt reads a reference to a parameter in the template where it first met that, except inside its argument. */
  #reference(parameter: Node, text: string, scope: Scope): Halves {
    const first = this.#firstScopes.get(parameter) ?? scope;
    this.#firstScopes.set(parameter, first);
    const chosen = this.#beingReferred.includes(parameter) ? scope : { ...first, turn: scope.turn };
    this.#beingReferred.push(parameter);
    const halves = this.#modified(parameter, text, chosen);
    this.#beingReferred.pop();
    return halves;
  }

  #modified(type: Node, text: string, scope: Scope): Halves {
    const [inner, innerScope] = this.#resolve(type, scope);
    if (inner.kind === "modified" && text.startsWith("&") && inner.text.startsWith("&")) {
      return this.#modified(inner.type, text === inner.text ? text : "&", innerScope);
    }
    const halves = this.#halves(inner, innerScope);
    const isQualifier = text.startsWith(" ");
    if (isQualifier && halves.left.endsWith(text)) {
      return halves;
    }
    // An array's qualifier is its element's.
    return isQualifier && halves.shape === "array" ? { ...halves, left: halves.left + text } : enclose(halves, text);
  }

  #halves(given: Node, givenScope: Scope): Halves {
    this.#count();
    const [node, scope] = this.#resolve(given, givenScope);
    switch (node.kind) {
      case "function":
        return this.#function(node, scope);
      case "modified":
        return node.type.kind === "parameter" && node.text.startsWith("&") && !scope.isInLambda
          ? this.#reference(node.type, node.text, scope)
          : this.#modified(node.type, node.text, scope);
      case "member":
        return enclose(this.#halves(node.type, scope), ` ${this.text(node.owner, scope)}::*`);
      case "array": {
        const { left, right } = this.#halves(node.element, scope);
        return { left, right: `[${this.text(node.length, scope)}]${right}`, shape: "array" };
      }
      default:
        return { left: this.#whole(node, scope), right: "" };
    }
  }

  #whole(node: Exclude<Node, { kind: "function" | "modified" | "member" | "array" }>, scope: Scope): string {
    switch (node.kind) {
      case "word":
        return node.text;
      case "form":
        return node.format.replace(/([$#])(\d)/g, (_, way, number) =>
          way === "$" ? this.text(node.parts[number - 1], scope) : this.#operand(node.parts[number - 1], scope),
        );
      case "scoped":
        return `${this.text(node.scope, scope)}::${this.text(node.name, scope)}`;
      case "template":
        return this.#template(node, scope);
      case "encoding": {
        const inside = node.name.kind === "template" ? { arguments: node.name.arguments, outer: scope } : scope;
        const { left, right } = this.#function(node.type, inside, () => this.text(node.name, scope));
        return left + right;
      }
      case "lambda":
        return `{lambda(${this.#items(node.parameters, { isInLambda: true }).text})#${node.number}}`;
      case "parameter":
        return `auto:${node.index + 1}`;
      case "list":
        return this.#items(node.items, scope).text;
      case "expansion": {
        const turns = this.#findPack(node.pattern, scope)?.map((_, turn) =>
          this.text(node.pattern, { ...scope, turn }),
        );
        return turns?.join(", ") ?? `${this.#operand(node.pattern, scope)}...`;
      }
      case "pack size": {
        const sizeOf = (item: Node) => this.#findPack(item.kind === "expansion" ? item.pattern : item, scope)?.length;
        const items = node.pack.kind === "list" ? node.pack.items : [node.pack];
        return String(items.reduce((sum, item) => sum + (sizeOf(item) ?? 1), 0));
      }
    }
  }
}

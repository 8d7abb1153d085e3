import { table, type Json, type Layer, type Op, type Param, type Port, type Table } from "../link/protocol";

/** A name in a formula, with its output. The `e` of `2e-5` is none, nor is a function. */
const NAME = /(?<![\p{L}\p{N}_.])([\p{L}_][\p{L}\p{N}_]*)(?:\.(\w+))?(?![\p{L}\p{N}_.]|\s*\()/gu;

/** The words that a formula would no longer know if a node took them. */
export const RESERVED = ["world", "x", "y", "z", "pi"];

/** The graph shows `[outputs]` as a node of this name, which no other can have. */
export const OUTPUTS = "[outputs]";

export interface Wire {
  from: string;
  output: string;
  to: string;
  input: string;
  type: string;
}

export function takesWire(param: Param): boolean {
  return param.takesWire;
}

export function freeName(wish: string, taken: Iterable<string>): string {
  const names = new Set([...taken, ...RESERVED]);
  let name = wish;
  for (let number = 2; names.has(name); number++) name = `${wish.replace(/_\d+$/, "")}_${number}`;
  return name;
}

export function inputKeys(node: string, input: string): string[] {
  return node === OUTPUTS ? ["outputs", input] : ["nodes", node, input];
}

/** A recipe's tables, read as a graph. It may be broken in any way. */
export class Recipe {
  readonly nodes: Map<string, Table>;
  readonly wires: Wire[];

  constructor(
    readonly tables: Table,
    private ops: Op[],
    private ports: Layer[],
  ) {
    this.nodes = new Map(Object.entries(table(tables.nodes)).map(([name, node]) => [name, table(node)]));
    this.wires = [...this.nodes.keys(), OUTPUTS].flatMap((to) => this.wiresInto(to));
  }

  at(keys: string[]): Json | undefined {
    return keys.reduce<Json | undefined>(
      (owner, key) => (Object.hasOwn(table(owner), key) ? table(owner)[key] : undefined),
      this.tables,
    );
  }

  op(node: string): Op | undefined {
    return this.opNamed(String(this.nodes.get(node)?.op));
  }

  opNamed(name: string): Op | undefined {
    return this.ops.find(({ op }) => op === name);
  }

  /** The first node of the first of these ops that has any. */
  first(...ops: string[]): string | undefined {
    return ops.flatMap((op) => [...this.nodes].filter(([, node]) => node.op === op))[0]?.[0];
  }

  /** A recipe that is used as a node has no declaration, so its own keys stand in. */
  params(node: string): Param[] {
    const keys = Object.keys(node === OUTPUTS ? table(this.tables.outputs) : (this.nodes.get(node) ?? {}));
    const guess = (name: string): Param => {
      const takesWire = node === OUTPUTS || !["path", "name", "salt"].includes(name);
      const unknown = { doc: "", required: true, default: null, unit: "", usual: null, limits: null };
      return { ...unknown, name, choices: null, type: takesWire ? "any" : "text", takesWire };
    };
    return this.op(node)?.params ?? keys.filter((key) => key !== "op").map(guess);
  }

  outputs(node: string): Port[] {
    const built = this.ports.filter(({ name }) => name.startsWith(`${node}.`));
    return (
      this.op(node)?.outputs ?? built.map((port) => ({ ...port, name: port.name.slice(node.length + 1) }))
    );
  }

  /** The output that a node's name alone means to an input. */
  usualOutput(from: string, to: string, input: Pick<Port, "name" | "type">): Port | undefined {
    const outputs = this.outputs(from);
    return (
      outputs.find(({ name, type }) => (to === OUTPUTS ? name === input.name : type === input.type)) ??
      outputs[0]
    );
  }

  /** Rewrites each reference to a node in an input's text. `undefined` leaves one as it is. */
  rewrite(text: string, replace: (node: string, output?: string) => string | undefined): string {
    const [, node, output] = /^\s*([^.\s]+)(?:\.([^.\s]+))?\s*$/.exec(text) ?? [];
    if (this.nodes.has(node)) return replace(node, output) ?? text;
    return text.replace(
      NAME,
      (all, name, port) => (this.nodes.has(name) ? replace(name, port) : undefined) ?? all,
    );
  }

  /** Whether an input's text is more than a number, or than the name of one node that is or was there. */
  isFormula(text: string): boolean {
    const word = /^\s*([\p{L}\p{N}_-]*)(?:\.\w+)?\s*$/u.exec(text)?.[1];
    if (word === undefined) return true;
    return !this.nodes.has(word) && [...word.matchAll(NAME)].some(([name]) => this.knows(name));
  }

  /** The references in an input's text that lead to no node. */
  gaps(text: string): string[] {
    if (this.nodes.has(text.trim().split(".")[0]) && !this.isFormula(text)) return [];
    const names = [...text.matchAll(NAME)].filter(([, name]) => !this.knows(name));
    return [...new Set(names.map(([reference]) => reference))];
  }

  fill(text: string, gap: string, reference: string): string {
    return text.replace(NAME, (all) => (all === gap ? reference : all));
  }

  hasGap(node: string, input: string): boolean {
    const text = this.at(inputKeys(node, input));
    return typeof text === "string" && this.gaps(text).length > 0;
  }

  private knows(name: string): boolean {
    return (
      this.nodes.has(name) || RESERVED.includes(name) || Object.hasOwn(table(this.tables.parameters), name)
    );
  }

  /** Whether `node` is `other`, or lies downstream of it. */
  needs(node: string, other: string): boolean {
    const needed = new Set([node]);
    for (const to of needed) this.wires.forEach((wire) => wire.to === to && needed.add(wire.from));
    return needed.has(other);
  }

  private wiresInto(to: string): Wire[] {
    const wires = new Map<string, Wire>();
    for (const param of this.params(to).filter(takesWire)) {
      const text = this.at(inputKeys(to, param.name));
      if (typeof text !== "string") continue;
      this.rewrite(text, (from, named) => {
        const port = named
          ? this.outputs(from).find(({ name }) => name === named)
          : this.usualOutput(from, to, param);
        if (port)
          wires.set(`${from} ${port.name} ${param.name}`, {
            from,
            output: port.name,
            to,
            input: param.name,
            type: port.type,
          });
        return undefined;
      });
    }
    return [...wires.values()];
  }
}

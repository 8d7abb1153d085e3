// What each act on the graph writes into the recipe.

import { parse, stringify } from "smol-toml";
import { set, table, type Change, type Json, type Param, type Port, type Table } from "../link/protocol";
import { inputKeys, OUTPUTS, Recipe, takesWire, type Wire } from "./recipe";

/** The words that a formula would no longer know if a node took them. */
const RESERVED = ["world", "x", "y", "z", "pi"];
const UNWRITABLE = [
  "atlas",
  "materials",
  "drainage",
  "cells",
  "strata",
  "drawing",
  "volume",
  "species",
  "town",
];

export function freeName(wish: string, taken: Iterable<string>): string {
  const names = new Set([...taken, ...RESERVED]);
  let name = wish;
  for (let number = 2; names.has(name); number++) name = `${wish.replace(/_\d+$/, "")}_${number}`;
  return name;
}

/** The inputs of `to` that an output fits. On `[outputs]`, that is a new one too. */
export function fitting(
  recipe: Recipe,
  from: string,
  output: Port,
  to: string,
): Pick<Param, "name" | "type" | "doc">[] {
  if (recipe.needs(from, to)) return [];
  const params = recipe.params(to).filter(takesWire);
  if (to !== OUTPUTS) return params.filter(({ type }) => type === output.type || type === "any");
  if (UNWRITABLE.includes(output.type)) return [];
  const name = freeName(
    recipe.outputs(from)[0].name === output.name ? from : output.name,
    params.map(({ name }) => name),
  );
  const isAlike = ({ name }: Param): boolean =>
    recipe.wires.every((wire) => wire.to !== to || wire.input !== name || wire.type === output.type);
  return [{ name, type: "any", doc: "A new output" }, ...params.filter(isAlike)];
}

/** As short as it can be written. */
export function reference(recipe: Recipe, from: string, output: string, to: string, input: Port): string {
  return recipe.usualOutput(from, to, input)?.name === output ? from : `${from}.${output}`;
}

export function connect(recipe: Recipe, from: string, output: string, to: string, input: Port): Change {
  const [keys, text] = [inputKeys(to, input.name), reference(recipe, from, output, to, input)];
  // An `expr` is nothing but its formula, so a wire adds to that.
  const formula = input.name === "expr" ? recipe.at(keys) : undefined;
  return set(keys, formula ? `${formula} + ${text}` : text);
}

/** In a formula, 0 takes a wire's place. */
export function disconnect(recipe: Recipe, wires: Wire[]): Change[] {
  return wires.map(({ to, input }) => {
    const param = recipe.params(to).find(({ name }) => name === input)!;
    const cut = wires.filter((wire) => wire.to === to && wire.input === input);
    const text = recipe.rewrite(String(recipe.at(inputKeys(to, input))), (from, named) => {
      const output = named ?? recipe.usualOutput(from, to, param)?.name;
      return cut.some((wire) => wire.from === from && wire.output === output) ? "0" : undefined;
    });
    return set(inputKeys(to, input), text === "0" ? null : text);
  });
}

export function remove(recipe: Recipe, names: string[], wires: Wire[] = []): Change[] {
  const cut = [...wires, ...recipe.wires.filter(({ from }) => names.includes(from))];
  return [
    ...disconnect(
      recipe,
      cut.filter(({ to }) => !names.includes(to)),
    ),
    ...names.flatMap((name) => [set(["nodes", name], null), set(["layout", name], null)]),
  ];
}

function renamed(recipe: Recipe, text: Json | undefined, names: Map<string, string>): Json {
  if (typeof text !== "string") return text ?? null;
  return recipe.rewrite(text, (node, output) =>
    names.has(node) ? [names.get(node), output].filter(Boolean).join(".") : undefined,
  );
}

/** The salt is pinned, so that the node's result stays the same. */
export function rename(recipe: Recipe, old: string, name: string): Change[] {
  if (!/^[A-Za-z_]\w*$/.test(name) || RESERVED.includes(name))
    throw {
      message: `a formula could not name a node \`${name}\``,
      help: `use letters, digits and \`_\`, start with a letter, and avoid ${RESERVED.join(", ")}`,
    };
  const exported = Object.keys(table(recipe.tables.export)).map((key) => ["export", key]);
  const users = [
    ...recipe.wires.filter(({ from }) => from === old).map(({ to, input }) => inputKeys(to, input)),
    ...exported,
  ];
  const isSalted = recipe.op(old)?.params.some(({ type }) => type === "salt") ?? true;
  const salt = recipe.at(["nodes", old, "salt"]) ?? old;
  return [
    ...users
      .filter((keys) => typeof recipe.at(keys) === "string")
      .map((keys) => set(keys, renamed(recipe, recipe.at(keys), new Map([[old, name]])))),
    ...(isSalted ? [set(["nodes", old, "salt"], salt === name ? null : salt)] : []),
    ...["nodes", "layout"].map((owner): Change => ({ do: "rename", keys: [owner, old], to: name })),
  ];
}

/** As TOML, which a text editor takes too. */
export function copy(recipe: Recipe, names: string[]): string {
  return stringify({ nodes: Object.fromEntries([...recipe.nodes].filter(([name]) => names.includes(name))) });
}

/** The nodes in a text, under free names, and wired to each other by those. */
export function paste(recipe: Recipe, text: string, read: (tables: Table) => Recipe): Map<string, Table> {
  const pasted = read(parse(text) as Table);
  const names = new Map<string, string>();
  for (const name of pasted.nodes.keys())
    names.set(name, freeName(name, [...recipe.nodes.keys(), ...names.values()]));
  for (const { to, input } of pasted.wires.filter(
    (wire, at, all) => at === all.findIndex(({ to, input }) => to === wire.to && input === wire.input),
  )) {
    const node = pasted.nodes.get(to);
    if (node) node[input] = renamed(pasted, node[input], names);
  }
  return new Map([...pasted.nodes].map(([name, node]) => [names.get(name)!, node]));
}

/** Puts a recipe's last node in the place of one that searches for its `height`, with the others beside it. */
export function settle(
  recipe: Recipe,
  node: string,
  text: string,
  read: (tables: Table) => Recipe,
): Change[] {
  const nodes = [...paste(recipe, text, read)];
  const wires = recipe.wires.filter(({ from }) => from === node);
  const kept = wires.filter(({ output }) => output === "height").map(({ to, input }) => inputKeys(to, input));
  return [
    ...nodes.map(([name, keys], index) => set(["nodes", index + 1 < nodes.length ? name : node], keys)),
    ...kept.map((keys) =>
      set(
        keys,
        recipe.rewrite(String(recipe.at(keys)), (from) => (from === node ? node : undefined)),
      ),
    ),
    ...disconnect(
      recipe,
      wires.filter(({ output }) => output !== "height"),
    ),
  ];
}

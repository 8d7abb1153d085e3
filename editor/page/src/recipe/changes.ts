// What each act on the graph writes into the recipe.

import { parse, stringify } from "smol-toml";
import { set, table, type Change, type Json, type Table } from "../link/protocol";
import { targets } from "./controls";
import { freeName, inputKeys, Recipe, RESERVED } from "./recipe";
import { disconnect } from "./wiring";

/** Whatever names these nodes goes on naming them, so that each gap shows as a fault where it can be mended. */
export function remove(recipe: Recipe, names: string[]): Change[] {
  return [
    ...names.flatMap((name) => [set(["nodes", name], null), set(["layout", name], null)]),
    ...retargeted(recipe, (node) => (names.includes(node) ? null : node)),
  ];
}

/** Keeps the controls on their nodes. One that is left with none goes. */
function retargeted(recipe: Recipe, moved: (node: string) => string | null): Change[] {
  return Object.entries(table(recipe.tables.parameters)).flatMap(([name, declared]) => {
    const old = targets(declared);
    const kept = old.flatMap((target) => {
      const [node, key] = target.split(".");
      return moved(node) === null ? [] : [`${moved(node)}.${key}`];
    });
    if (String(kept) === String(old)) return [];
    const keys = ["parameters", name, ...(kept.length && table(declared).sets ? ["sets"] : [])];
    return [set(keys, kept.length > 1 ? kept : (kept[0] ?? null))];
  });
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
    ...retargeted(recipe, (node) => (node === old ? name : node)),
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

// Puts a node into a wire, or takes it out again, for all that the wire feeds.

import { set, table, type Change, type Table } from "../link/protocol";
import { freeName, inputKeys, OUTPUTS, type Recipe } from "./recipe";

/** The ops that only show the ground, or stand on it. */
const ONLOOKERS = ["relief", "splat", "scatter", "render"];

/** The node that gives the output `height`. */
export function ground(recipe: Recipe): string {
  const source = recipe.wires.find(({ to, input }) => to === OUTPUTS && input === "height");
  if (!source) throw { message: "there is no ground to draw on", help: "add an output named `height`" };
  return source.from;
}

/** Whatever takes this output takes `name` instead, if it `is` wanted. One that takes the whole land gets a `height` beside it. */
export function redirected(
  recipe: Recipe,
  from: string,
  output: string,
  name: string,
  isWanted: (node: string) => boolean = () => true,
): Change[] {
  const wires = recipe.wires.filter(
    (wire) => wire.from === from && wire.output === output && isWanted(wire.to),
  );
  return wires.flatMap(({ to, input }) => {
    const param = recipe.params(to).find(({ name }) => name === input)!;
    if (param.type === "node")
      return recipe.at(["nodes", to, "height"]) === undefined &&
        recipe.params(to).some(({ name }) => name === "height")
        ? [set(["nodes", to, "height"], name)]
        : [];
    const text = recipe.rewrite(String(recipe.at(inputKeys(to, input))), (node, named) =>
      node === from && (named ?? recipe.usualOutput(from, to, param)?.name) === output ? name : undefined,
    );
    return [set(inputKeys(to, input), text)];
  });
}

/** When `name` becomes the output `height`, the map and the materials follow it. */
export function followers(recipe: Recipe, name: string): Change[] {
  const old = recipe.wires.find(({ to, input }) => to === OUTPUTS && input === "height");
  const isOnlooker = (node: string): boolean =>
    ONLOOKERS.includes(String(recipe.nodes.get(node)?.op)) && !recipe.needs(name.split(".")[0], node);
  return old ? redirected(recipe, old.from, old.output, name, isOnlooker) : [];
}

/** The input by which a node of this op would take an output, if it gives the same type again. */
export function passage(recipe: Recipe, op: string, type: string): string | undefined {
  const own = recipe.opNamed(op);
  const takers = own?.outputs[0]?.type === type ? own.params.filter((param) => param.type === type) : [];
  return (
    takers.find(({ required }) => required) ?? takers.find(({ name }) => ["height", "input"].includes(name))
  )?.name;
}

/** `node` is new, or stands loose under that name. */
export function inserted(
  recipe: Recipe,
  from: string,
  output: string,
  node: Table,
  name = freeName(String(node.op), recipe.nodes.keys()),
): { name: string; changes: Change[] } {
  const ports = recipe.outputs(from);
  const input = passage(recipe, String(node.op), ports.find((port) => port.name === output)!.type)!;
  const source = ports[0].name === output ? from : `${from}.${output}`;
  const own = recipe.nodes.has(name)
    ? set(["nodes", name, input], source)
    : set(["nodes", name], { ...node, [input]: source });
  return { name, changes: [own, ...redirected(recipe, from, output, name, (to) => !recipe.needs(name, to))] };
}

/** Takes a drawn road away. What it fed gets the land and the roads from before it. */
export function withoutRoad(recipe: Recipe, name: string): Change[] {
  const { land, height, roads } = table(recipe.nodes.get(name));
  const rewired = recipe.wires
    .filter(({ from }) => from === name)
    .map(({ to, input, type }) =>
      set(inputKeys(to, input), (type === "paths" ? roads : (height ?? land)) ?? null),
    );
  return [...rewired, set(["nodes", name], null), set(["layout", name], null)];
}

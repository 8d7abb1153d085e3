import { Graph, layout } from "@dagrejs/dagre";
import type { XYPosition } from "@xyflow/svelte";
import type { Port } from "../link/protocol";
import { OUTPUTS, takesWire, type Recipe } from "../recipe/recipe";

export const CARD = { width: 156, head: 52, row: 17 };

const COLOURS: Record<string, string> = {
  field: "#8fb0d6",
  image: "#e0a849",
  biomes: "#7fc47a",
  paths: "#5cc8d7",
  regions: "#b79be8",
  points: "#f09a7a",
  atlas: "#e889b4",
  drawing: "#e8dd7a",
  drainage: "#5c8df0",
};

export function colour(type: string): string {
  return COLOURS[type] ?? "#b5b9c0";
}

/** The ports on a node's card: those that are wired, needed or left with a gap, and the first. An open card has all its outputs. */
export function shownPorts(
  recipe: Recipe,
  node: string,
  isOpen: boolean,
): { inputs: Port[]; outputs: Port[] } {
  const wiredType = (name: string): string | undefined =>
    recipe.wires.find(({ to, input }) => to === node && input === name)?.type;
  const isUsed = (name: string): boolean =>
    recipe.wires.some(({ from, output }) => from === node && output === name);
  return {
    inputs: recipe
      .params(node)
      .filter(takesWire)
      .filter(({ name, required }) => required || wiredType(name) || recipe.hasGap(node, name))
      .map(({ name, type }) => ({ name, type: wiredType(name) ?? type })),
    outputs: recipe.outputs(node).filter(({ name }, index) => isOpen || index === 0 || isUsed(name)),
  };
}

/** From left to right. */
export function arrange(recipe: Recipe): Map<string, XYPosition> {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 12, edgesep: 3, ranksep: 36 });
  const names = [...recipe.nodes.keys(), OUTPUTS];
  // Users' names could clash with the library's own keys.
  const id = (name: string): string => `n${names.indexOf(name)}`;
  for (const name of names) {
    const { inputs, outputs } = shownPorts(recipe, name, false);
    graph.setNode(id(name), {
      width: CARD.width,
      height: CARD.head + 6 + CARD.row * Math.max(inputs.length, outputs.length),
    });
  }
  for (const { from, to } of recipe.wires) graph.setEdge(id(from), id(to), {});
  layout(graph);
  return new Map(
    names.map((name) => {
      const { x, y, width, height } = graph.node(id(name));
      return [name, { x: x - width / 2, y: y - height / 2 }];
    }),
  );
}

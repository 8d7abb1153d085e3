// Where the edit of a settlement, a ruin or a cave stands in the recipe, or would.

import type { Layer, Shape } from "../link/protocol";
import { studio, type Place } from "../link/studio.svelte";
import { OUTPUTS } from "../recipe/recipe";

/** The last node of this op that a layer is made from. */
export function maker(op: string, layer: Pick<Layer, "name">): string | undefined {
  const { recipe } = studio;
  const source =
    recipe.wires.find(({ to, input }) => to === OUTPUTS && input === layer.name)?.from ??
    layer.name.split(".")[0];
  const nodes = [...recipe.nodes.keys()].filter(
    (node) => recipe.nodes.get(node)?.op === op && recipe.needs(source, node),
  );
  return nodes.find((node) => nodes.every((other) => recipe.needs(node, other)));
}

/** Other points, such as a level's, take no edits. */
export function placeOf({ id, attributes }: Shape, layer: Layer): Place | undefined {
  const isSite = "preset" in attributes;
  const node = isSite || "population" in attributes ? maker(isSite ? "sites" : "settlements", layer) : null;
  if (!node) return undefined;
  const key = isSite ? String(attributes.key) : (studio.world?.addedTowns[id] ?? id);
  return { kind: "place", node, key, isSite, attributes };
}

// Where the edit of a settlement, a ruin or a cave stands in the recipe, or would.

import type { Layer, Shape } from "../link/protocol";
import { studio, type Place, type Subject } from "../link/studio.svelte";
import { sentence } from "../parts/words";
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
export function placeOf({ id, attributes, lines }: Shape, layer: Layer): Place | undefined {
  const isSite = "preset" in attributes;
  const node = isSite || "population" in attributes ? maker(isSite ? "sites" : "settlements", layer) : null;
  if (!node) return undefined;
  const key = isSite ? String(attributes.key) : (studio.world?.addedTowns[id] ?? id);
  return { kind: "place", node, key, isSite, attributes: { ...attributes, id }, at: lines[0][0] };
}

/** The keys of the edit that holds the notes on something, if the world has a history. */
export function noteKeys(key: string): string[] | undefined {
  const node = studio.recipe.first("history");
  return node ? ["nodes", node, "edits", key] : undefined;
}

/** Whatever is clicked, with the edits that it takes. */
export function subjectOf(shape: Shape, layer: Layer): Subject {
  const { id, attributes } = shape;
  const place = placeOf(shape, layer);
  if (place) return place;
  const edit = (op: string, key: string, node = maker(op, layer)): string[] | undefined =>
    node ? ["nodes", node, "edits", key] : undefined;
  const kind = layer.name.split(".").at(-1)!.replace(/s$/, "");
  const thing = { kind: "thing" as const, heading: sentence(kind), attributes };
  if (kind === "realm") return { ...thing, named: edit("realms", id), noted: noteKeys(`realm-${id}`) };
  if (kind === "road") return { ...thing, named: "from" in attributes ? edit("roads", id) : undefined };
  if (kind === "place") return { ...thing, named: edit("streets", id) };
  if (kind === "landmark") return { ...thing, noted: noteKeys(String(attributes.key)) };
  const isNamed = ["river", "lake", "province"].includes(kind);
  return {
    ...thing,
    named: isNamed ? edit("names", `${kind}-${id}`, studio.recipe.first("names")) : undefined,
  };
}

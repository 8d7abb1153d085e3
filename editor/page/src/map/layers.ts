// How each type of value is shown.

import type { Port, Shape } from "../link/protocol";
import { studio } from "../link/studio.svelte";

export const SAMPLED = ["field", "image", "biomes", "materials"];
export const SHAPED = ["paths", "regions", "points", "mesh"];
export const PRINTED = ["map", "hexes", "svg", "gazetteer", "text", "level", "picture", "tiles", "recipe"];
/** These show in the 3D view. */
export const SOLID = ["level", "volume", "surface", "model"];

export function isViewable({ type }: Port): boolean {
  return [...SAMPLED, ...SHAPED, ...PRINTED, ...SOLID].includes(type);
}

/** Where a settlement's edit stands, or would. */
export function townKeys({ id }: Pick<Shape, "id">): string[] {
  return ["nodes", studio.recipe.first("settlements") ?? "", "edits", studio.world?.addedTowns[id] ?? id];
}

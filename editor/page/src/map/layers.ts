// How each type of value is shown.

import type { Port } from "../link/protocol";

export const SAMPLED = ["field", "image", "biomes", "materials"];
export const SHAPED = ["paths", "regions", "points", "mesh"];
export const PRINTED = ["map", "hexes", "svg", "gazetteer", "text", "level", "picture", "tiles", "recipe"];
/** These show in the 3D view. */
export const SOLID = ["level", "volume", "surface", "model"];

export function isViewable({ type }: Port): boolean {
  return [...SAMPLED, ...SHAPED, ...PRINTED, ...SOLID].includes(type);
}

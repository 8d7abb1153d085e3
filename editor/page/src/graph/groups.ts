// Nodes that are folded into one card. They stand under `[layout]`, and change no value.

import { table } from "../link/protocol";
import type { Recipe } from "../recipe/recipe";

/** No formula can name a node so. */
export const GROUPS = ["layout", "(folded)"];

/** The id of the card that each folded node is in, which is the first of its group. */
export function folded(recipe: Recipe): Map<string, string> {
  const groups = Object.values(table(recipe.at(GROUPS))).map((names) =>
    [names]
      .flat()
      .map(String)
      .filter((name) => recipe.nodes.has(name)),
  );
  return new Map(
    groups.filter((names) => names.length > 1).flatMap((names) => names.map((name) => [name, names[0]])),
  );
}

// A label that was placed by hand stays with its town.

import { set, table, type Change, type Point } from "../link/protocol";
import type { Subject } from "../link/studio.svelte";
import type { Recipe } from "./recipe";

/** The changes, and those that they call for on each paper map. */
export function accompanied(recipe: Recipe, changes: Change[], subject: Subject | null): Change[] {
  if (subject?.kind !== "place" || subject.attributes.id === undefined) return changes;
  const own = ["nodes", subject.node, "edits", subject.key];
  const from = (recipe.at([...own, "at"]) ?? subject.at) as Point;
  const label = `${subject.isSite ? "site" : "settlement"}-${subject.attributes.id}`;
  const maps = [...recipe.nodes]
    .filter(([, { op }]) => op === "paper_map")
    .map(([name]) => ["nodes", name, "edits", label]);
  const following = (change: Change, keys: string[]): Change[] => {
    if (change.do !== "set" || String(change.keys.slice(0, -1)) !== String(own)) return [];
    const [{ at, name }, key, to] = [table(recipe.at(keys)), change.keys.at(-1), change.value];
    if (key === "name" && name !== undefined) return [set([...keys, "name"], null)];
    if (key !== "at" || !Array.isArray(at)) return [];
    const moved = Array.isArray(to)
      ? at.map((along, axis) => Math.round(Number(along) + Number(to[axis]) - from[axis]))
      : null;
    return [set([...keys, "at"], moved)];
  };
  return [...changes, ...changes.flatMap((change) => maps.flatMap((keys) => following(change, keys)))];
}

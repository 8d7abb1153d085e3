// Inside a town or a ruin the page shows that site's recipe. Its changes stand in the world's, under `[sites.ID]`.

import { table, type Change, type Edit, type Json, type Table } from "../link/protocol";

export function intoSite(site: string, changes: Change[], world: Table | null | undefined): Change[] {
  return changes.map((change) => {
    if (change.do === "text") return change;
    const keys = ["sites", site, ...change.keys];
    const isOwn = keys.reduce<Json | undefined>((owner, key) => table(owner)[key], world ?? {}) !== undefined;
    const takesNode =
      change.keys.length === 2 &&
      change.keys[0] === "nodes" &&
      (change.do === "rename" || change.value === null);
    if (takesNode && !isOwn)
      throw { message: "a site's own nodes stay", help: "change its settings, or add nodes after it" };
    return { ...change, keys };
  });
}

/** As they apply to the site's recipe. What is taken back returns to a value that only the server knows. */
export function fromSite(edits: Edit[]): Edit[] {
  const own = (change: Change): Change[] =>
    change.do === "set" && change.keys[0] === "sites" && change.value !== null
      ? [{ ...change, keys: change.keys.slice(2) }]
      : [];
  return edits.map(({ changes }) => ({ changes: changes.flatMap(own) }));
}

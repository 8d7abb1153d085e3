// The recipe as it will be once the server has the edits that are on their way. The next edit builds on that.

import { parse } from "smol-toml";
import { table, type Change, type Edit, type Json, type Table } from "../link/protocol";

/** A copy in which `alter` has changed the table that holds the last key. */
function altered(owner: Table, keys: string[], alter: (owner: Table, key: string) => Table): Table {
  const [key, ...rest] = keys;
  if (!rest.length) return alter(owner, key);
  const isThere = Object.hasOwn(owner, key);
  const inner = altered(isThere ? table(owner[key]) : {}, rest, alter);
  return isThere || Object.keys(inner).length ? { ...owner, [key]: inner } : owner;
}

function changed(tables: Table, change: Change): Table {
  if (change.do === "text") {
    try {
      return parse(change.text) as Table;
    } catch {
      return tables;
    }
  }
  return altered(tables, change.keys, (owner, key) => {
    if (change.do === "set" && change.value !== null) return { ...owner, [key]: change.value };
    const kept = ([name, value]: [string, Json]): [string, Json][] =>
      name !== key ? [[name, value]] : change.do === "rename" ? [[change.to, value]] : [];
    return Object.fromEntries(Object.entries(owner).flatMap(kept));
  });
}

export function foreseenTables(tables: Table, edits: Edit[]): Table {
  return edits.flatMap(({ changes }) => changes).reduce(changed, tables);
}

/** Only the server can work a change into the text, so until then this gives `null`. */
export function foreseenText(text: string, edits: Edit[]): string | null {
  const last = edits.at(-1)?.changes.at(-1);
  return !last ? text : last.do === "text" ? last.text : null;
}

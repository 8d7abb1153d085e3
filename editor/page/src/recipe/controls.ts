// A recipe's `[parameters]`, as entries for the inspector.

import { table, type Json, type Param, type Point } from "../link/protocol";
import type { Recipe } from "./recipe";

export interface Control {
  /** The keys that lead to each place that holds its value. */
  places: string[][];
  param: Partial<Param> & Pick<Param, "name" | "type">;
}

/** Each `NODE.PARAM` that a control stands for. */
export function targets(declared: Json): string[] {
  const sets = typeof declared === "string" || Array.isArray(declared) ? declared : table(declared).sets;
  return [sets ?? []].flat().map(String);
}

export function controls(recipe: Recipe): Control[] {
  return Object.entries(table(recipe.tables.parameters)).map(([name, declared]) => {
    const { unit, range, choices, help } = table(declared);
    const places = targets(declared).map((target) => {
      const [node, key] = target.split(".");
      return node === "world" ? [node, key] : ["nodes", node, key];
    });
    const own =
      places[0]?.length === 3 && recipe.params(places[0][1]).find(({ name }) => name === places[0][2]);
    const param: Control["param"] = {
      ...(own || { type: places.length ? "pair" : "number" }),
      name,
      // Without a number, the formulas that read it would fail.
      required: !own || own.required || own.default !== null,
      ...(unit ? { unit: String(unit) } : {}),
      ...(help ? { doc: String(help) } : {}),
      ...(Array.isArray(range) ? { usual: range as Point, limits: range as Point } : {}),
      ...(Array.isArray(choices) ? { choices: choices.map(String) } : {}),
    };
    if (param.type === "field") param.type = "number";
    return { places: places.length ? places : [["parameters", name, "value"]], param };
  });
}

// Where a stroke on the map goes in the recipe.

import { set, table, type Change, type Point, type Table } from "../link/protocol";
import { freeName, inputKeys, OUTPUTS, type Recipe } from "./recipe";
import { reference } from "./wiring";

/** The ops that keep to a drawing, the earliest first. */
const KEEPERS = ["stream_power", "flux_erosion", "amplify", "rivers"];
/** Those that do not carry a stroke's effect through whole basins, and so to towns far away. */
const LATE_KEEPERS = ["amplify", "rivers"];

/** What `sculpt` calls those kinds of `draw` that it makes too. It changes no land far from a stroke, so it comes first. */
const SCULPTED: Record<string, string> = { ridge: "ridge", valley: "valley", brush: "raise" };

export interface Feature {
  node: string;
  key: string;
  kind: string;
  points: Point[];
}

export function isRing({ kind, points }: Pick<Feature, "kind" | "points">): boolean {
  return kind === "coast" || (kind === "site" && points.length > 2);
}

export function features(recipe: Recipe): Feature[] {
  const drawings = [...recipe.nodes].filter(([, { op }]) => op === "draw" || op === "sculpt");
  return drawings.flatMap(([node, { features }]) =>
    Object.entries(table(features)).map(([key, feature]) => {
      const { kind, points } = table(feature);
      const list = Array.isArray(points) ? (Array.isArray(points[0]) ? points : [points]) : [];
      const isPoint = (point: unknown): point is Point =>
        Array.isArray(point) && point.length === 2 && point.every(Number.isFinite);
      return { node, key, kind: String(kind).toLowerCase(), points: list.filter(isPoint) };
    }),
  );
}

/** A new `draw` goes before the first simulation, or a late one if there are towns or a `sculpt`, or else after the heights. */
function insert(recipe: Recipe, name: string): Change[] {
  const keeper =
    recipe.first("sculpt") ??
    (recipe.first("settlements") && recipe.first(...LATE_KEEPERS)) ??
    recipe.first(...KEEPERS);
  const source = recipe.wires.find(({ to, input }) => to === OUTPUTS && input === "height");
  if (keeper) {
    const keepers = [...recipe.nodes].filter(
      ([node, { op, drawing }]) => KEEPERS.includes(String(op)) && !drawing && recipe.needs(node, keeper),
    );
    const { height, resolution } = recipe.nodes.get(keeper)!;
    return [
      set(["nodes", name], {
        op: "draw",
        height: height ?? 0,
        ...(recipe.first("landmass") ? { add_land: true, bays: 0.5 } : {}),
        ...(resolution ? { resolution } : {}),
      }),
      set(["nodes", keeper, "height"], name),
      ...keepers.map(([node]) => set(["nodes", node, "drawing"], name)),
    ];
  }
  if (!source)
    throw {
      message: "there is no ground to draw on",
      help: "add a `draw` node, or an output named `height`",
    };
  const field = { name: "height", type: "field" };
  const users = recipe.wires.filter(({ from, output }) => from === source.from && output === source.output);
  const redirect = (node: string, output?: string): string | undefined =>
    node === source.from && (output ?? source.output) === source.output ? name : undefined;
  return [
    set(["nodes", name], { op: "draw", height: reference(recipe, source.from, source.output, name, field) }),
    ...users
      .map(({ to, input }) => inputKeys(to, input))
      .map((keys) => set(keys, recipe.rewrite(String(recipe.at(keys)), redirect))),
  ];
}

/** `selected` may name the `draw` node to use. */
export function addFeature(
  recipe: Recipe,
  selected: string[],
  feature: Table,
): { node: string; key: string; changes: Change[] } {
  const chosen = (op: string): string | undefined =>
    selected.find((node) => recipe.nodes.get(node)?.op === op);
  const kind = SCULPTED[String(feature.kind)];
  const sculpt = kind && !chosen("draw") ? (chosen("sculpt") ?? recipe.first("sculpt")) : undefined;
  if (sculpt) feature = { ...feature, kind };
  const known = sculpt ?? chosen("draw") ?? recipe.first("draw");
  const node = known ?? freeName("sketch", recipe.nodes.keys());
  const key = freeName(String(feature.kind), Object.keys(table(recipe.at(["nodes", node, "features"]))));
  return {
    node,
    key,
    changes: [...(known ? [] : insert(recipe, node)), set(["nodes", node, "features", key], feature)],
  };
}

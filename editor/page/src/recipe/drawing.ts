// Where a stroke on the map goes in the recipe.

import { set, table, type Change, type Point, type Table } from "../link/protocol";
import { ground, inserted } from "./inserting";
import { isPaint, type Drawn } from "./painting";
import { freeName, OUTPUTS, type Recipe } from "./recipe";

/** The ops that keep to a drawing, the earliest first. */
const KEEPERS = ["stream_power", "flux_erosion", "amplify", "rivers"];
/** Those that do not carry a stroke's effect through whole basins, and so to towns far away. */
const LATE_KEEPERS = ["amplify", "rivers"];

/** What `sculpt` calls those kinds of `draw` that it makes too. It changes no land far from a stroke, so it comes first. */
const SCULPTED: Record<string, string> = {
  peak: "peak",
  ridge: "ridge",
  valley: "valley",
  brush: "raise",
  site: "flatten",
  smooth: "smooth",
};
/** Those that only `sculpt` makes. */
const ONLY_SCULPTED = ["peak", "smooth"];

export interface Feature {
  node: string;
  key: string;
  kind: string;
  points: Point[];
}

export function isRing({ kind, points }: Pick<Feature, "kind" | "points">): boolean {
  return kind === "coast" || (kind === "site" && points.length > 2);
}

/** The keys of its table. */
export function ownerOf({ node, key }: Pick<Feature, "node" | "key">): string[] {
  return key ? ["nodes", node, "features", key] : ["nodes", node];
}

export function features(recipe: Recipe): Feature[] {
  const drawings = [...recipe.nodes].filter(([, { op }]) => op === "draw" || op === "sculpt");
  const roads = [...recipe.nodes].filter(([, { op }]) => op === "road");
  const own = (node: Table): Table =>
    node.op === "road" ? { "": { ...node, kind: "road" } } : table(node.features);
  return [...drawings, ...roads].flatMap(([node, keys]) =>
    Object.entries(own(keys)).map(([key, feature]) => {
      const { kind, points } = table(feature);
      const list = Array.isArray(points) ? (Array.isArray(points[0]) ? points : [points]) : [];
      const isPoint = (point: unknown): point is Point =>
        Array.isArray(point) && point.length === 2 && point.every(Number.isFinite);
      return {
        node,
        key,
        kind: isPaint(node) ? "paint" : String(kind).toLowerCase(),
        points: list.filter(isPoint),
      };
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
  return inserted(recipe, source.from, source.output, { op: "draw" }, name).changes;
}

/** `selected` may name the `draw` node to use. */
export function addFeature(recipe: Recipe, selected: string[], feature: Table): Drawn {
  const chosen = (op: string): string | undefined =>
    selected.find((node) => recipe.nodes.get(node)?.op === op && !isPaint(node));
  const kind = SCULPTED[String(feature.kind)];
  const needsSculpt = ONLY_SCULPTED.includes(String(feature.kind));
  const sculpt =
    kind && (needsSculpt || !chosen("draw")) ? (chosen("sculpt") ?? recipe.first("sculpt")) : undefined;
  const drawing =
    chosen("draw") ?? [...recipe.nodes].find(([name, { op }]) => op === "draw" && !isPaint(name))?.[0];
  const known = sculpt ?? (needsSculpt ? undefined : drawing);
  const node = known ?? freeName(needsSculpt ? "sculpted" : "sketch", recipe.nodes.keys());
  if (sculpt) {
    // To `sculpt`, a line that ends at its start is a ring.
    const points = feature.points as Point[];
    feature = {
      ...feature,
      kind,
      points: kind === "flatten" && points.length > 2 ? [...points, points[0]] : points,
    };
  }
  const key = freeName(String(feature.kind), Object.keys(table(recipe.at(["nodes", node, "features"]))));
  const setUp = known ? [] : needsSculpt ? insertSculpt(recipe, node) : insert(recipe, node);
  return { node, key, changes: [...setUp, set(["nodes", node, "features", key], feature)] };
}

/** Just before the ladder, which then adds its detail, or else after the heights. */
function insertSculpt(recipe: Recipe, name: string): Change[] {
  const ladder = recipe.first("amplify");
  if (!ladder)
    return inserted(recipe, ground(recipe), recipe.outputs(ground(recipe))[0].name, { op: "sculpt" }, name)
      .changes;
  const { height, resolution } = recipe.nodes.get(ladder)!;
  return [
    set(["nodes", name], { op: "sculpt", height, ...(resolution ? { resolution } : {}) }),
    set(["nodes", ladder, "height"], name),
  ];
}

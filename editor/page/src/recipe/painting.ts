// What a road, a wood and a painted material write into the recipe.

import { set, table, type Change, type Point, type Table } from "../link/protocol";
import { followers, ground } from "./inserting";
import { freeName, OUTPUTS, type Recipe } from "./recipe";

/** In a wider world, a list of every tree would take an export hours, so a wood is only its ground. */
const WIDEST_WOODED_M = 8200;
/** Cells across a painted mask. */
const MASK_CELLS = 512;
/** What a new `splat` takes over from the preview, so that the land looks the same. */
const LOOKS = [
  "land",
  "height",
  "water",
  "rivers",
  "range",
  "biomes",
  "strata",
  "snow",
  "snow_line",
  "dryness",
];

export interface Drawn {
  node: string;
  key: string;
  changes: Change[];
}

function exported(recipe: Recipe, role: string): string | undefined {
  const source = recipe.at(["export", role]) ?? recipe.at(["outputs", role]);
  return typeof source === "string" ? source : undefined;
}

function previews(recipe: Recipe): string[] {
  return [...recipe.nodes].filter(([, { op }]) => op === "relief").map(([name]) => name);
}

export function addRoad(recipe: Recipe, points: Point[], width: number): Drawn {
  const [node, roads] = [freeName("road", recipe.nodes.keys()), recipe.at(["outputs", "roads"])];
  const height = String(recipe.at(["outputs", "height"]));
  const land = ground(recipe);
  const users = [...recipe.nodes].filter(
    ([name, { op }]) => ["splat", "scatter"].includes(String(op)) && !recipe.needs(land, name),
  );
  return {
    node,
    key: "",
    changes: [
      set(["nodes", node], {
        op: "road",
        land,
        ...(height === land ? {} : { height }),
        ...(roads ? { roads } : {}),
        points,
        width,
      }),
      ...followers(recipe, node),
      ...users.map(([name]) => set(["nodes", name, "roads"], node)),
      ...["height", "roads"].map((output) => set(["outputs", output], node)),
    ],
  };
}

/** The layer `layer` over all others, wherever `mask` is. */
function layered(recipe: Recipe, layer: string, mask: string): Change[] {
  const preview = table(recipe.nodes.get(previews(recipe)[0]));
  const [known, name] = [exported(recipe, "materials"), freeName(`${layer}_layer`, recipe.nodes.keys())];
  const materials = known ?? freeName("surface", recipe.nodes.keys());
  const looks = Object.fromEntries(LOOKS.filter((key) => key in preview).map((key) => [key, preview[key]]));
  const splat = {
    op: "splat",
    ...(previews(recipe).length ? looks : { land: ground(recipe) }),
    ...(recipe.at(["outputs", "roads"]) && recipe.first("road")
      ? { roads: recipe.at(["outputs", "roads"])! }
      : {}),
  };
  return [
    ...(known ? [] : [set(["nodes", materials], splat)]),
    set(["nodes", name], { op: "material", materials, layer, mask }),
    set(["export", "materials"], name),
    ...previews(recipe).map((node) => set(["nodes", node, "materials"], name)),
  ];
}

function wooded(recipe: Recipe, mask: string): Change[] {
  const [name, under] = [freeName("wood", recipe.nodes.keys()), exported(recipe, "plants")];
  const roads = recipe.at(["outputs", "roads"]);
  const water = recipe.at(["outputs", "water"])
    ? recipe.wires.find(({ to, input }) => to === OUTPUTS && input === "water")
    : undefined;
  const wood: Table = {
    op: "scatter",
    height: recipe.at(["outputs", "height"])!,
    density: mask,
    clearings: 0,
    spacing: 6,
  };
  const beside = {
    ...(water ? { water: `${water.from}.${water.output}` } : {}),
    ...(roads ? { roads } : {}),
    ...(under ? { under } : {}),
  };
  return [
    set(["nodes", name], { ...wood, ...beside }),
    set(recipe.at(["outputs", "plants"]) ? ["outputs", "plants"] : ["export", "plants"], name),
  ];
}

/** Each layer's strokes stand in a `draw` of its own, which is its mask. */
export function addPaint(
  recipe: Recipe,
  layer: string,
  stroke: { points: Point[]; width: number },
  extent: Point,
): Drawn {
  ground(recipe);
  const node = `painted_${layer}`;
  const key = freeName("stroke", Object.keys(table(recipe.at(["nodes", node, "features"]))));
  const mask = `smoothstep(0.1, 0.4, ${node})`;
  const hasTrees = layer === "forest" && Math.max(...extent) <= WIDEST_WOODED_M;
  const setUp = recipe.nodes.has(node)
    ? []
    : [
        set(["nodes", node], { op: "draw", resolution: MASK_CELLS }),
        ...layered(recipe, layer, mask),
        ...(hasTrees ? wooded(recipe, mask) : []),
      ];
  return {
    node,
    key,
    changes: [...setUp, set(["nodes", node, "features", key], { kind: "brush", height: 1, ...stroke })],
  };
}

/** Whether a `draw` is such a mask, and no part of the ground. */
export function isPaint(node: string): boolean {
  return node.startsWith("painted_");
}

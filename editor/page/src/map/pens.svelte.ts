import simplify from "simplify-js";
import { set, table, type Fault, type Point, type Table } from "../link/protocol";
import { studio } from "../link/studio.svelte";
import { isTaken, press } from "../parts/keys";
import { addFeature, features, isRing } from "../recipe/drawing";
import { addPaint, addRoad, isPaint, type Drawn } from "../recipe/painting";
import { closed, distinct, divided, trimmed } from "../recipe/strokes";
import { freeName } from "../recipe/recipe";
import { drag } from "./pan.svelte";
import { maker } from "./places";

/** How far a stored line may stray from the stroke. */
const TOLERANCE_PX = 1.5;
const ROAD_M = 5;
/** Sculpting works on the root's cells, of about 120 m, and a form needs several. */
const LEAST_WIDTHS_M: Record<string, number> = { peak: 900, ridge: 800, valley: 600, brush: 400, site: 300 };

export interface Pen {
  name: string;
  hint: string;
  /** The fewest points that make one. */
  least: number;
  height?: number;
  /** Whether it has the width that is set beside it. */
  isWide?: boolean;
  /** The op of the node that it edits, if it draws no feature. */
  needs?: string;
}

export const PENS: Pen[] = [
  { name: "peak", hint: "Click where its summit goes", least: 1, height: 1500, isWide: true },
  { name: "ridge", hint: "Draw along its crest", least: 2, height: 1500, isWide: true },
  { name: "valley", hint: "Draw along its floor", least: 2, isWide: true },
  { name: "brush", hint: "Paint to raise or lower", least: 1, height: 300, isWide: true },
  { name: "smooth", hint: "Paint over rough ground", least: 1, isWide: true },
  { name: "site", hint: "Click, or draw around, to level", least: 1, isWide: true },
  { name: "river", hint: "Draw from source to mouth", least: 2 },
  { name: "coast", hint: "Draw around the land", least: 3 },
  { name: "road", hint: "Draw its way. It keeps to a cart's grade", least: 2 },
  { name: "forest", hint: "Paint where it grows", least: 1, isWide: true },
  { name: "material", hint: "Paint the ground", least: 1, isWide: true },
  { name: "town", hint: "Click to found one", least: 1, needs: "settlements" },
  { name: "ruin", hint: "Click to place one, with its dungeon", least: 1, needs: "sites" },
];

/** What a pen draws on: the map, or the ground of the 3D view. */
export interface Canvas {
  /** The metres of a pixel. */
  readonly unit: number;
  /** `null` in the sky. */
  fromWindow(at: Point): Point | null;
}

/** The pen in hand. A drag draws freely; clicks place corners, until Enter or a double click. */
export class Pens {
  pen: Pen | null = $state.raw(null);
  /** With none, a peak or a ridge rises from its ground. */
  height: number | null = $state(null);
  width = $state(0);
  material = $state("sand");

  constructor(private pan: Canvas) {}

  take(pen: Pen | null): void {
    [this.pen, studio.stroke] = [pen, []];
    const pixels = pen?.name === "site" ? 14 : pen?.name === "peak" ? 70 : 44;
    const isSculpted = studio.recipe.first("sculpt");
    const least = (isSculpted && pen && LEAST_WIDTHS_M[pen.name]) || 0;
    this.width = Number(Math.max(least, this.pan.unit * pixels).toPrecision(2));
    // In a small world, the usual heights would be needles.
    const rise = Math.min(
      pen?.height ?? 0,
      Number((this.width / (pen?.name === "brush" ? 8 : 2)).toPrecision(2)),
    );
    this.height = pen?.name === "peak" || (pen?.name === "ridge" && isSculpted) ? null : rise;
  }

  /** The pen in hand has the first claim on a key. */
  onkeydown(event: KeyboardEvent): void {
    if (isTaken(event) || !this.pen) return;
    if (studio.stroke.length) press(event, { enter: () => this.finish() });
    press(event, { escape: () => this.take(null) });
    const drop = (): void => this.dropCorner();
    if (studio.stroke.length || !studio.subject) press(event, { backspace: drop, delete: drop });
  }

  press(event: PointerEvent): void {
    studio.subject = null;
    const add = (at: Point): void => {
      const point = this.pan.fromWindow(at);
      if (point) studio.stroke = [...studio.stroke, point];
    };
    add([event.clientX, event.clientY]);
    drag(event, add, (hasMoved) => (hasMoved || this.pen?.least === 1) && this.finish());
  }

  /** With no corner left it does nothing, so that one press too many deletes no node. */
  dropCorner(): void {
    studio.stroke = studio.stroke.slice(0, -1);
  }

  finish(): void {
    const { pen, pan } = this;
    const kept = simplify(
      studio.stroke.map(([x, y]) => ({ x, y })),
      TOLERANCE_PX * pan.unit,
    ).map(({ x, y }): Point => [Math.round(x), Math.round(y)]);
    studio.stroke = [];
    const points = pen ? forgiven(pen, distinct(kept)) : [];
    if (!pen || points.length < pen.least) return;
    if (pen.needs) return this.found(pen, points[0]);
    try {
      const { node, key, changes } = this.drawn(pen, points);
      const isFirstPaint = isPaint(node) && !studio.recipe.first("splat");
      studio.change(changes);
      if (isFirstPaint)
        studio.notice = { message: "The whole map now shows the materials that exports have.", isGood: true };
      studio.subject = { kind: "feature", node, key };
    } catch (fault) {
      studio.notice = fault as Fault;
    }
  }

  private drawn({ name, height, isWide }: Pen, points: Point[]): Drawn {
    const { recipe, world, selected } = studio;
    if (name === "road") return addRoad(recipe, points, ROAD_M);
    if (["forest", "material"].includes(name))
      return addPaint(
        recipe,
        name === "forest" ? name : this.material,
        { points, width: this.width },
        world!.extent,
      );
    // A ridge has its height at its points, and sags between those that lie far apart.
    const feature: Table = {
      kind: name,
      points: name === "ridge" ? divided(points, this.width / 2) : points,
    };
    if (height && this.height !== null) feature.height = this.height;
    if (isWide && this.width && !(name === "site" && points.length > 2)) feature.width = this.width;
    return addFeature(recipe, selected, feature);
  }

  private found({ name: kind, needs: op }: Pen, at: Point): void {
    const node = maker(op!, { name: op! }) ?? studio.recipe.first(op!)!;
    const owner = ["nodes", node, "edits"];
    const key = freeName(kind, Object.keys(table(studio.recipe.at(owner))));
    this.take(null);
    studio.change([set([...owner, key], { add: true, kind, at })]);
    studio.subject = { kind: "place", node, key, isSite: op === "sites", attributes: { kind }, at };
  }
}

function forgiven({ name }: Pen, points: Point[]): Point[] {
  if (name === "peak") return points.slice(0, 1);
  if (isRing({ kind: name, points })) return closed(points);
  const rivers = features(studio.recipe).filter(({ kind }) => kind === "river");
  return name === "river"
    ? trimmed(
        points,
        rivers.map((river) => river.points),
      )
    : points;
}

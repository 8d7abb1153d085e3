import simplify from "simplify-js";
import { set, table, type Fault, type Table } from "../link/protocol";
import { studio } from "../link/studio.svelte";
import { addFeature } from "../recipe/drawing";
import { freeName } from "../recipe/recipe";
import { drag, type Pan } from "./pan.svelte";
import { maker } from "./places";

/** How far a stored line may stray from the stroke. */
const TOLERANCE_PX = 1.5;

export interface Pen {
  name: string;
  hint: string;
  /** The fewest points that make one. */
  least: number;
  height?: number;
  /** Whether it has the width that is set beside it. */
  isWide?: boolean;
}

export const PENS: Pen[] = [
  { name: "ridge", hint: "Draw along its crest", least: 2, height: 1500, isWide: true },
  { name: "valley", hint: "Draw along its floor", least: 2, isWide: true },
  { name: "river", hint: "Draw from source to mouth", least: 2 },
  { name: "coast", hint: "Draw around the land", least: 3 },
  { name: "brush", hint: "Paint to raise or lower", least: 1, height: 300, isWide: true },
  { name: "site", hint: "Click, or draw around, to level", least: 1, isWide: true },
  { name: "town", hint: "Click to found one", least: 1 },
];

/** The pen in hand. A drag draws freely; clicks place corners, until Enter or a double click. */
export class Pens {
  pen: Pen | null = $state.raw(null);
  height = $state(0);
  width = $state(0);

  constructor(private pan: Pan) {}

  take(pen: Pen | null): void {
    [this.pen, studio.stroke] = [pen, []];
    this.height = pen?.height ?? 0;
    this.width = Number((this.pan.unit * (pen?.name === "site" ? 14 : 44)).toPrecision(2));
  }

  press(event: PointerEvent): void {
    studio.subject = null;
    const start = this.pan.fromWindow([event.clientX, event.clientY]);
    studio.stroke = [...studio.stroke, start];
    drag(
      event,
      (at) => (studio.stroke = [...studio.stroke, this.pan.fromWindow(at)]),
      (hasMoved) => (hasMoved || this.pen?.least === 1) && this.finish(),
    );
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
    ).map(({ x, y }) => [Math.round(x), Math.round(y)]);
    const points = kept.filter((point, at) => String(point) !== String(kept[at - 1]));
    studio.stroke = [];
    if (!pen || points.length < pen.least) return;
    if (pen.name === "town") return this.found(points[0]);
    const feature: Table = { kind: pen.name, points };
    if (pen.height) feature.height = this.height ?? pen.height;
    if (pen.isWide && this.width && !(pen.name === "site" && points.length > 2)) feature.width = this.width;
    try {
      const { node, key, changes } = addFeature(studio.recipe, studio.selected, feature);
      studio.change(changes);
      studio.subject = { kind: "feature", node, key };
    } catch (fault) {
      studio.notice = fault as Fault;
    }
  }

  private found(at: number[]): void {
    const node = maker("settlements", { name: "settlements" }) ?? studio.recipe.first("settlements")!;
    const owner = ["nodes", node, "edits"];
    const key = freeName("town", Object.keys(table(studio.recipe.at(owner))));
    this.take(null);
    studio.change([set([...owner, key], { add: true, kind: "town", at })]);
    studio.subject = { kind: "place", node, key, isSite: false, attributes: { kind: "town" } };
  }
}

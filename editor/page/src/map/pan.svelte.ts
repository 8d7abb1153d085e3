import type { Point } from "../link/protocol";
import { press } from "../parts/keys";

/** A pointer that moves less than this has clicked. */
const SLOP_PX = 4;
const KEY_STEP_PX = 80;

/** Follows a pressed pointer until it is let go. Both are given its place in the window. */
export function drag(
  start: PointerEvent,
  onMove: (at: Point) => void,
  onEnd: (hasMoved: boolean, at: Point) => void,
): void {
  const abort = new AbortController();
  let hasMoved = false;
  const move = ({ clientX, clientY }: PointerEvent): void => {
    hasMoved ||= Math.hypot(clientX - start.clientX, clientY - start.clientY) > SLOP_PX;
    if (hasMoved) onMove([clientX, clientY]);
  };
  const end = ({ clientX, clientY }: PointerEvent): void => {
    abort.abort();
    onEnd(hasMoved, [clientX, clientY]);
  };
  start.stopPropagation();
  addEventListener("pointermove", move, abort);
  addEventListener("pointerup", end, abort);
  addEventListener("pointercancel", end, abort);
}

/** What part of a plane is on the screen. The plane's y runs up. */
export class Pan {
  width = $state(0);
  height = $state(0);
  extent: Point = $state.raw([1, 1]);
  /** The corners of what it fits, if that is not the whole extent. */
  home: [Point, Point] | null = $state.raw(null);
  /** The least and the most units in a pixel, apart from the fit. */
  limits = { finest: 0.1, widest: 2 };
  element?: HTMLElement;
  /** Until the user moves it, it fits the extent. */
  private moved: { centre: Point; unit: number } | null = $state.raw(null);
  private box = $derived(this.home ?? [[0, 0], this.extent]);
  private fitted = $derived(
    1.04 *
      Math.max(
        ...[this.width, this.height].map((pixels, axis) => (this.box[1][axis] - this.box[0][axis]) / pixels),
      ),
  );
  /** The length of a pixel. */
  unit = $derived(this.moved?.unit ?? this.fitted);
  centre: Point = $derived(
    this.moved?.centre ?? (this.box[0].map((low, axis) => (low + this.box[1][axis]) / 2) as Point),
  );
  bounds: [Point, Point] = $derived([this.fromScreen([0, this.height]), this.fromScreen([this.width, 0])]);

  toScreen([x, y]: Point): Point {
    return [
      (x - this.centre[0]) / this.unit + this.width / 2,
      (this.centre[1] - y) / this.unit + this.height / 2,
    ];
  }

  fromScreen([x, y]: Point): Point {
    return [
      this.centre[0] + (x - this.width / 2) * this.unit,
      this.centre[1] - (y - this.height / 2) * this.unit,
    ];
  }

  fromWindow([x, y]: Point): Point {
    const { left, top } = this.element!.getBoundingClientRect();
    return this.fromScreen([x - left, y - top]);
  }

  fit(): void {
    this.moved = null;
  }

  goTo(centre: Point, zoom: number): void {
    this.moved = { centre, unit: this.fitted / zoom };
  }

  keys = (event: KeyboardEvent): void => {
    const { centre, unit } = this;
    const step = (east: number, north: number) => () =>
      (this.moved = {
        centre: [centre[0] + east * KEY_STEP_PX * unit, centre[1] + north * KEY_STEP_PX * unit],
        unit,
      });
    press(event, {
      arrowleft: step(-1, 0),
      arrowright: step(1, 0),
      arrowup: step(0, 1),
      arrowdown: step(0, -1),
    });
  };

  zoom(factor: number, about = this.centre): void {
    const unit = Math.min(
      Math.max(this.unit / factor, Math.min(this.limits.finest, this.fitted)),
      this.limits.widest * this.fitted,
    );
    const centre = this.centre.map(
      (along, axis) => about[axis] + ((along - about[axis]) * unit) / this.unit,
    ) as Point;
    this.moved = { centre, unit };
  }

  wheel = (event: WheelEvent): void => {
    event.preventDefault();
    this.zoom(
      Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)),
      this.fromWindow([event.clientX, event.clientY]),
    );
  };

  grab(event: PointerEvent, onClick: () => void): void {
    const { centre, unit } = this;
    const move = ([x, y]: Point): void => {
      this.moved = {
        centre: [centre[0] - (x - event.clientX) * unit, centre[1] + (y - event.clientY) * unit],
        unit,
      };
    };
    drag(event, move, (hasMoved) => hasMoved || onClick());
  }
}

import { Euler, Quaternion, Vector3 } from "three";
import type { Point, Table, World } from "../link/protocol";

export const MODES = ["Orbit", "Fly", "Walk"] as const;
export type Mode = (typeof MODES)[number];

const EYE_M = 1.8;
const WALK_M_S = 5;
const HURRY = 5;
const RADIANS_A_PIXEL = 0.005;
/** From so many of its widths away, a square's nearest corner is just in view. */
const FITTING_WIDTHS = 1.3;
/** From the top of the view to its bottom. */
export const FIELD_DEGREES = 50;
/** The distance at which the view is one unit high. */
export const FOCUS = 0.5 / Math.tan((FIELD_DEGREES * Math.PI) / 360);
/** A ray has met the ground within this share of its length. */
const PICK_SLACK = 0.0005;

/** Ahead, right and up. */
const KEYS: Record<string, number[]> = {
  KeyW: [1, 0, 0],
  ArrowUp: [1, 0, 0],
  KeyS: [-1, 0, 0],
  ArrowDown: [-1, 0, 0],
  KeyD: [0, 1, 0],
  ArrowRight: [0, 1, 0],
  KeyA: [0, -1, 0],
  ArrowLeft: [0, -1, 0],
  KeyE: [0, 0, 1],
  KeyQ: [0, 0, -1],
};

/** Where the eye is and how it moves. It never goes under the ground. */
export class Rig {
  mode: Mode = "Orbit";
  /** What it orbits, or else the eye itself. */
  private point = new Vector3();
  distance = 0;
  /** Radians: clockwise from north, and up from level. */
  bearing = 0.35;
  pitch = -0.55;
  readonly held = new Set<string>();
  ground: (x: number, z: number) => number | undefined = () => undefined;
  private long: number;

  constructor(private world: World) {
    this.long = Math.max(...world.extent);
    this.fit();
  }

  /** Shows all that is built. */
  fit(): void {
    const { area, extent, isEndless } = this.world;
    const [[west, south], [east, north]] = area ?? [[0, 0], extent];
    this.point.set((west + east) / 2, 0, extent[1] - (south + north) / 2);
    this.distance = Math.max(east - west, north - south) * (isEndless && !area ? 0.25 : FITTING_WIDTHS);
    [this.mode, this.bearing, this.pitch] = ["Orbit", 0.35, -0.55];
  }

  private get turning(): Euler {
    return new Euler(this.pitch, -this.bearing, 0, "YXZ");
  }

  /** The metres east and north at which a ray meets the ground. It goes so far right and up of the view's middle, in its heights. */
  pick([right, up]: Point): Point | null {
    const [way, at] = [new Vector3(right, up, -FOCUS).applyEuler(this.turning).normalize(), this.eye()];
    for (let gone = 0; gone < 8 * this.long;) {
      const ground = this.ground(at.x, at.z);
      const above = at.y - Math.max(ground ?? 0, 0);
      if (ground !== undefined && above < PICK_SLACK * gone) return [at.x, this.world.extent[1] - at.z];
      const step = Math.max(0.3 * above, PICK_SLACK * gone, 0.1);
      gone += step;
      at.addScaledVector(way, step);
    }
    return null;
  }

  /** Where a place on the ground shows, as `pick` takes that. */
  project([x, north]: Point): Point | null {
    const z = this.world.extent[1] - north;
    const seen = new Vector3(x, Math.max(this.ground(x, z) ?? 0, 0), z).sub(this.eye());
    seen.applyQuaternion(new Quaternion().setFromEuler(this.turning).invert());
    return seen.z < 0 ? [(-FOCUS * seen.x) / seen.z, (-FOCUS * seen.y) / seen.z] : null;
  }

  /** The settings with which `render` sees the same. */
  shot(): Table {
    const { x, z } = this.eye();
    const [heading, pitch] = [this.bearing, this.pitch].map((radians) =>
      Math.round((radians * 180) / Math.PI),
    );
    return {
      eye: [x, this.world.extent[1] - z].map(Math.round),
      eye_height: Number(this.clearance().toFixed(1)),
      heading: ((heading % 360) + 360) % 360,
      pitch,
    };
  }

  get isMoving(): boolean {
    return [...this.held].some((key) => key in KEYS);
  }

  private forward(pitch = this.pitch): Vector3 {
    return new Vector3(
      Math.sin(this.bearing) * Math.cos(pitch),
      Math.sin(pitch),
      -Math.cos(this.bearing) * Math.cos(pitch),
    );
  }

  eye(): Vector3 {
    const eye = this.forward().multiplyScalar(-this.distance).add(this.point);
    return eye.setY(Math.max(eye.y, (this.ground(eye.x, eye.z) ?? -Infinity) + EYE_M + this.distance / 50));
  }

  clearance(): number {
    const { x, y, z } = this.eye();
    return Math.max(EYE_M, y - (this.ground(x, z) ?? (this.distance ? this.point.y : 0)));
  }

  /** The middle of the finest ground: under the eye, or from high up nearer to what it orbits. */
  focus(): [number, number] {
    const { x, z } = this.eye().lerp(
      this.point,
      Math.min(0.8, (1.3 * this.clearance()) / Math.max(this.distance, 1)),
    );
    return [x, z];
  }

  /** Follows the ground as it is now drawn. Returns the eye. */
  settle(): Vector3 {
    const ground = this.ground(this.point.x, this.point.z);
    if (ground !== undefined && this.mode !== "Fly") this.point.y = ground;
    if (this.mode !== "Orbit") this.point.copy(this.eye());
    return this.eye();
  }

  setMode(mode: Mode): void {
    if (mode === this.mode) return;
    if (mode === "Orbit") {
      this.pitch = Math.min(this.pitch, -0.3);
      this.distance = Math.max(150, this.clearance() / -Math.sin(this.pitch));
      this.point.addScaledVector(this.forward(), this.distance);
    } else {
      if (mode === "Fly") this.point.copy(this.eye());
      else this.pitch = 0;
      this.distance = 0;
    }
    this.mode = mode;
    this.move([0, 0, 0], 0);
  }

  turn(right: number, down: number): void {
    this.bearing += right * RADIANS_A_PIXEL;
    this.pitch = Math.min(
      this.mode === "Orbit" ? -0.02 : 1.5,
      Math.max(-1.55, this.pitch - down * RADIANS_A_PIXEL),
    );
  }

  /** Drags the ground, by shares of the view's height. */
  slide(right: number, down: number): void {
    this.move([down, -right, 0], this.distance || this.clearance());
  }

  zoom(amount: number): void {
    if (this.mode === "Orbit")
      this.distance = Math.min(
        this.long * (this.world.isEndless ? 0.5 : 4),
        Math.max(8, this.distance * Math.exp(amount)),
      );
    else this.move([-amount, 0, 0], 20 + this.clearance());
  }

  step(seconds: number): void {
    const way = [0, 1, 2].map((axis) =>
      [...this.held].reduce((sum, key) => sum + (KEYS[key]?.[axis] ?? 0), 0),
    );
    const speed = { Orbit: this.distance / 2, Fly: 25 + this.clearance() / 2, Walk: WALK_M_S }[this.mode];
    this.move(way, seconds * speed * (this.held.has("ShiftLeft") || this.held.has("ShiftRight") ? HURRY : 1));
  }

  private move([ahead, right, up]: number[], metres: number): void {
    const { point, world } = this;
    const way = this.forward(this.mode === "Fly" ? this.pitch : 0).multiplyScalar(ahead);
    point.addScaledVector(
      way.add(
        new Vector3(
          right * Math.cos(this.bearing),
          this.mode === "Fly" ? up : 0,
          right * Math.sin(this.bearing),
        ),
      ),
      metres,
    );
    point.y = Math.min(point.y, this.long * (world.isEndless ? 0.4 : 3));
    if (world.isEndless) return;
    const margin = this.mode === "Fly" ? 2 * this.long : -1;
    [point.x, point.z] = [point.x, point.z].map((along, axis) =>
      Math.min(world.extent[axis] + margin, Math.max(-margin, along)),
    );
  }

  /** For the address bar: the mode, metres east, north and up, the distance, and two angles in degrees. */
  toString(): string {
    const { x, y, z } = this.point;
    const numbers = [
      x,
      this.world.extent[1] - z,
      y,
      this.distance,
      ...[this.bearing, this.pitch].map((radians) => (radians * 180) / Math.PI),
    ];
    return [this.mode, ...numbers.map((number) => Number(number.toFixed(1)))].join();
  }

  restore(text: string): void {
    const [mode, ...rest] = text.split(",");
    const [x, north, y, distance, bearing, pitch] = rest.map(Number);
    if (
      !MODES.includes(mode as Mode) ||
      ![x, north, y, distance, bearing, pitch].every((number) => Math.abs(number) < 1e12)
    )
      return;
    this.mode = mode as Mode;
    this.point.set(x, y, this.world.extent[1] - north);
    [this.distance, this.bearing, this.pitch] = [
      mode === "Orbit" ? Math.max(8, distance) : 0,
      (bearing * Math.PI) / 180,
      (pitch * Math.PI) / 180,
    ];
    this.move([0, 0, 0], 0);
  }
}

// Forgives what a hand does at the end of a stroke.

import type { Point } from "../link/protocol";

/** More points on one straight would be a chore to edit. */
const MOST_PARTS = 12;

/** How far along the first piece the second crosses it, if it does. */
function crossing([a, b]: Point[], [c, d]: Point[]): number | null {
  const cross = (p: Point, q: Point, r: Point, s: Point): number =>
    (q[0] - p[0]) * (s[1] - r[1]) - (q[1] - p[1]) * (s[0] - r[0]);
  const [along, other] = [cross(a, c, c, d), cross(a, c, a, b)].map((area) => area / cross(a, b, c, d));
  return along >= 0 && along <= 1 && other >= 0 && other <= 1 ? along : null;
}

function between([a, b]: Point[], share: number): Point {
  return a.map((along, axis) => Math.round(along + share * (b[axis] - along))) as Point;
}

function area(ring: Point[]): number {
  const terms = ring.map(
    ([x, y], at) => x * ring[(at + 1) % ring.length][1] - y * ring[(at + 1) % ring.length][0],
  );
  return Math.abs(terms.reduce((sum, term) => sum + term, 0));
}

export function distinct(points: Point[]): Point[] {
  return points.filter((point, at) => String(point) !== String(points[at - 1]));
}

/** Where it crosses itself, the loop that the crossing closes and the rest without that. */
function cut(line: Point[], pieces: number): [Point[], Point[]] | null {
  const piece = (at: number): Point[] => [line[at], line[(at + 1) % line.length]];
  for (let last = 2; last < pieces; last++)
    for (let first = Number(last + 1 === line.length); first < last - 1; first++) {
      const share = crossing(piece(first), piece(last));
      if (share === null) continue;
      const at = between(piece(first), share);
      return [
        distinct([at, ...line.slice(first + 1, last + 1)]),
        distinct([...line.slice(0, first + 1), at, ...line.slice(last + 1)]),
      ];
    }
  return null;
}

/** The largest ring that the stroke goes round. */
export function closed(stroke: Point[]): Point[] {
  let ring = String(stroke[0]) === String(stroke.at(-1)) ? stroke.slice(0, -1) : stroke;
  for (let parts; (parts = cut(ring, ring.length));) ring = parts[Number(area(parts[1]) > area(parts[0]))];
  return ring;
}

/** Without its own loops, and no further than where it first meets another river. */
export function trimmed(stroke: Point[], rivers: Point[][]): Point[] {
  let line = stroke;
  for (let parts; (parts = cut(line, line.length - 1));) line = parts[1];
  const others = rivers.flatMap((river) => river.slice(1).map((to, at) => [river[at], to]));
  for (let at = 1; at < line.length; at++) {
    const piece = [line[at - 1], line[at]];
    const share = Math.min(...others.map((other) => crossing(piece, other) || Infinity));
    if (share <= 1) return distinct([...line.slice(0, at), between(piece, share)]);
  }
  return line;
}

/** The same line, with more points wherever two lie further apart than `most`. */
export function divided(points: Point[], most: number): Point[] {
  return points.flatMap((to, index) => {
    const from = points[Math.max(0, index - 1)];
    const parts = Math.min(MOST_PARTS, Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / most)) || 1;
    return Array.from({ length: parts }, (_, part) => between([from, to], (part + 1) / parts));
  });
}

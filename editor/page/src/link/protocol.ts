// What the server says and takes. `calls.rs` is the other side.

export type Json = null | boolean | number | string | Json[] | Table;
export interface Table {
  [key: string]: Json;
}
export type Point = [number, number];

export interface Param {
  name: string;
  doc: string;
  type: string;
  required: boolean;
  default: Json;
  unit: string;
  usual: Point | null;
  limits: Point | null;
  choices: string[] | null;
  takesWire: boolean;
}

export type View =
  "raster" | "thumbnail" | "readout" | "mesh" | "areas" | "lines" | "points" | "sheet" | "solid";

/** An output has all of these, and an input only the first two. */
export interface Port {
  name: string;
  type: string;
  views?: View[];
  isWritable?: boolean;
}

export interface Op {
  op: string;
  summary: string;
  doc: string;
  params: Param[];
  outputs: Port[];
}

export interface Catalogue {
  nodes: Op[];
  presets: { name: string; summary: string }[];
  targets: string[];
}

/** Its stamp changes whenever its value may. */
export interface Layer extends Port {
  stamp: string;
}

export interface World {
  extent: Point;
  size: number;
  /** The metres that a size is counted across: the world's width, or that of the `area` under `[build]`. */
  builtWidth: number;
  /** The south-west and north-east corners of what is built, if that is not the whole world. */
  area: [Point, Point] | null;
  /** In a site, its name. */
  title?: string;
  isEndless: boolean;
  isPlanet: boolean;
  outputs: Layer[];
  /** Each is named `NODE.OUTPUT`. */
  ports: Layer[];
  ground: string | null;
  /** The stamp of its plants and its town, if it has any. */
  standing: string | null;
  /** The key of the edit that adds each, by its id. */
  addedTowns: Record<string, string>;
}

export interface Fault {
  message: string;
  help?: string | null;
  file?: string | null;
  line?: number | null;
  keys?: string[];
  isCancelled?: boolean;
  /** Whether an export would go through if it might replace the files that are named. */
  canForce?: boolean;
}

/** A run of changed lines, with the header of the table that it lies in. */
export interface Hunk {
  header: string;
  lines: { number: number; isAdded: boolean; text: string }[];
}

/** What each side has changed since they were the same. */
export type Conflict = Record<"editor" | "disk", Hunk[]>;

/** What the editor has gone into. */
export interface Whereabouts {
  /** On a planet. Its `center` is a longitude and a latitude. */
  region: { center: Point; extent: number } | null;
  /** The key of a settlement, a ruin or a cave under `[sites]`. */
  site: string | null;
}

export interface State {
  /** The recipe's whole path. */
  file: string;
  name: string;
  text: string;
  isUnsaved: boolean;
  isMissing: boolean;
  isRecovered: boolean;
  canUndo: boolean;
  canRedo: boolean;
  conflict: Conflict | null;
  /** Where work has been put that the page does not show. */
  notes: string[];
  draftFault: string | null;
  recipe: Table | null;
  place: Whereabouts;
  /** The recipe that is shown, in a site. */
  siteRecipe: Table | null;
  faults: Fault[];
  world: World | null;
}

export type Change =
  | { do: "set"; keys: string[]; value: Json }
  | { do: "rename"; keys: string[]; to: string }
  | { do: "text"; text: string };

/** Edits that follow each other with the same gesture are undone as one. */
export interface Edit {
  changes: Change[];
  gesture?: string;
}

/** Edits that no server has confirmed, with the recipe and the text that they were made to. */
export interface Unsent {
  file: string;
  base: string;
  edits: Edit[];
}

/** Some samples, of `size` along the world's longer side. Rows run south. */
export interface Samples {
  size: number;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Shape {
  id: string;
  attributes: Table;
  lines: Point[][];
}
export interface Progress {
  task: string;
  done: number;
}
export interface Answer<Head> {
  head: Head;
  bytes: Uint8Array<ArrayBuffer>;
}
export interface PictureHead {
  width: number;
  height: number;
  range: Point | null;
  notes: string[];
}

/** The most samples along the world's longer side. */
export const MOST_SIZE = 2 ** 24;

export function set(keys: string[], value: Json): Change {
  return { do: "set", keys, value };
}

/** JSON would carry `inf` and `nan` as `null`, which removes a setting. */
export function checkFinite(value: unknown): void {
  if (typeof value === "number" && !Number.isFinite(value))
    throw { message: "a number must be finite", help: "write it like 12, 0.5 or 2e-5" };
  if (typeof value === "object" && value !== null) Object.values(value).forEach(checkFinite);
}

/** Anything but a table counts as an empty one. */
export function table(value: Json | undefined): Table {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};
}

/** The whole world, or an endless one's default view. */
export function whole({ extent }: World, size: number): Samples {
  const [width, height] = extent.map((side) => Math.ceil((size * side) / Math.max(...extent)));
  return { size, x: 0, y: 0, width, height };
}

export function pixels({ head, bytes }: Answer<PictureHead>): ImageData {
  return new ImageData(new Uint8ClampedArray(bytes.buffer, bytes.byteOffset, bytes.length), head.width);
}

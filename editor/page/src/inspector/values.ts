// Between a parameter's value and what is typed or slid.

import { parse } from "smol-toml";
import type { Json, Param, Point } from "../link/protocol";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** A whole number with its thousands apart, as in 12,000. */
const GROUPED = /^-?[1-9]\d{0,2}([,'’\s]\d{3})+$/;
const TEXTS = ["text", "note", "file", "color", "salt"];

/** As TOML on one line, but a text has no quotes. */
export function show(value: Json | undefined, isInner = false): string {
  if (value === undefined || value === null) return "";
  if (Array.isArray(value)) return `[${value.map((item) => show(item, true)).join(", ")}]`;
  if (typeof value === "string") return isInner ? JSON.stringify(value) : value;
  if (typeof value !== "object") return String(value);
  const entry = ([key, item]: [string, Json]): string =>
    `${/^[\w-]+$/.test(key) ? key : JSON.stringify(key)} = ${show(item, true)}`;
  return `{ ${Object.entries(value).map(entry).join(", ")} }`;
}

/** Nothing means the default. What is no number and no list goes as text, for the server to judge. */
export function read(typed: string, type: string): Json {
  const text = typed.trim();
  if (!text || TEXTS.includes(type) || (type === "files" && !text.startsWith("["))) return text || null;
  if (["integer", "number"].includes(type) && GROUPED.test(text)) return Number(text.replace(/[^\d-]/g, ""));
  if (NUMBER.test(text) && Number.isFinite(Number(text))) return Number(text);
  try {
    return parse(`value = ${type === "pair" && !text.startsWith("[") ? `[${text}]` : text}`).value as Json;
  } catch {
    return text;
  }
}

/** A slider's track, from 0 to 1. */
export class Track {
  private isRatio: boolean;

  constructor(
    private ends: Point,
    private isWhole: boolean,
  ) {
    this.isRatio = ends[0] > 0 && ends[1] >= 30 * ends[0];
  }

  static of({ usual, limits, type }: Param): Track | null {
    const ends = usual ?? limits;
    const isSlid =
      ends && ["number", "integer", "field", "pair"].includes(type) && (usual || ends[1] - ends[0] <= 1000);
    return isSlid ? new Track(ends, type === "integer") : null;
  }

  share(value: number): number {
    const [low, high] = this.ends;
    return this.isRatio
      ? Math.log(Math.max(value, low) / low) / Math.log(high / low)
      : (value - low) / (high - low);
  }

  value(share: number): number {
    const [low, high] = this.ends;
    const exact = this.isRatio ? low * (high / low) ** share : low + share * (high - low);
    const step = this.isRatio ? 0 : 10 ** Math.floor(Math.log10((high - low) / 100));
    const value = Number((step ? Math.round(exact / step) * step : exact).toPrecision(3));
    return Math.min(high, Math.max(low, this.isWhole ? Math.round(value) : value));
  }
}

export { Stream, World } from "./native.js";
export type { Chunk, Layer, Plant, View, WorldOptions } from "./native.js";

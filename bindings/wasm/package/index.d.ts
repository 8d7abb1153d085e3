export { World } from "./native.js";
export type { Layer, View, WorldOptions } from "./native.js";

import start from "./native.js";

await start();

export { Stream, World } from "./native.js";

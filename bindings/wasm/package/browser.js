import start from "./native.js";

await start();

export { World } from "./native.js";

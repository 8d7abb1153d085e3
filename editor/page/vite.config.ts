import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  // The address starts with a token, which only the server knows.
  base: "./",
  plugins: [svelte({ configFile: false })],
  logLevel: "warn",
  build: { chunkSizeWarningLimit: 1000, reportCompressedSize: false, license: { fileName: "licences.txt" } },
});

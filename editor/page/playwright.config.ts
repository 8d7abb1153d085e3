import { defineConfig } from "@playwright/test";
import { execFileSync } from "node:child_process";

// The system's Chromium. Without a graphics card it draws WebGL on the CPU, if it is let.
const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const args = ["--disable-background-networking", "--disable-component-update", "--enable-unsafe-swiftshader"];

export default defineConfig({
  workers: 1,
  reporter: "list",
  timeout: 240_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 30_000,
    launchOptions: { executablePath, args },
  },
  projects: [
    { name: "tests", testDir: "tests", grepInvert: /@slow/ },
    { name: "slow", testDir: "tests", grep: /@slow/ },
    { name: "checks", testDir: "checks", timeout: 1_200_000 },
  ],
});

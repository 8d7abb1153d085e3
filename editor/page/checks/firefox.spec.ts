// Playwright drives no stock Firefox, so Puppeteer does.

import { execFileSync } from "node:child_process";
import puppeteer from "puppeteer-core";
import { expect, test } from "../tests/editor";

test("the main path in Firefox", async ({ editor }) => {
  await editor.serve();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? execFileSync("which", ["firefox"], { encoding: "utf8" }).trim(),
    defaultViewport: { width: 1280, height: 720 },
  });
  try {
    const [page, faults] = [await browser.newPage(), [] as unknown[]];
    page.on("pageerror", (fault) => faults.push(fault));
    page.setDefaultTimeout(90_000);
    const click = (name: string) => page.locator(`::-p-xpath(//button[normalize-space()="${name}"])`).click();
    const stamp = () => page.$eval("[data-stamp]", (map) => map.getAttribute("data-stamp"));
    const repaints = async (act: () => Promise<unknown>) => {
      await page.waitForSelector("[data-stamp]:not([data-stamp=''])");
      const before = await stamp();
      await act();
      await expect.poll(stamp).not.toBe(before);
    };

    await page.goto(editor.url);
    for (const name of ["Atlas", "Seed 2", "Ridge"]) await click(name);
    await repaints(async () => {
      await page.mouse.move(440, 340);
      await page.mouse.down();
      await page.mouse.move(520, 360, { steps: 5 });
      await page.mouse.up();
    });
    for (let count = 0; count < 2; count++) await page.keyboard.press("Escape");
    await repaints(() => page.locator("aside [aria-label='Mountains slider']").click());
    // A ruin may lie under the ridge.
    await page.locator("::-p-xpath((//*[contains(@class, 'site')])[last()]/*[2])").click();
    await click("Go inside");
    await page.locator("[aria-label=Sheet] rect").click();
    await page.locator("aside input").fill("Moth Hall");
    await page.keyboard.press("Enter");
    await page.waitForSelector("rect[aria-label$='Moth Hall']");
    await click("World");
    await page.waitForSelector("g.town");
    await click("Graph");
    await page.waitForSelector("[data-node=ground]");
    await click("Export");
    await page.locator("input[value=unity]").click();
    await page.select("dialog select", "256");
    for (const name of ["Save and export", "Done"]) await click(name);

    expect(faults).toEqual([]);
    expect(editor.read("world.toml")).toMatch(/kind = "ridge"[^]*Moth Hall/);
    editor.expectBuilds("out", "world.toml", "--size", "256", "--export", "unity");
  } finally {
    await browser.close();
  }
});

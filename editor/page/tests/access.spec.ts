import AxeBuilder from "@axe-core/playwright";
import { COUNTRY, expect, test } from "./editor";

test("every view passes axe, and fits 1280 by 720 @slow", async ({ editor, page }) => {
  const check = async (view: string) => {
    const { violations } = await new AxeBuilder({ page })
      .withTags(["wcag2a", "wcag2aa", "wcag21aa"])
      .analyze();
    const told = violations.map(({ id, nodes }) => `${view}: ${id} at ${nodes[0].html.slice(0, 120)}`);
    expect.soft(told).toEqual([]);
    const size = await page.evaluate(() => [document.body.scrollWidth, document.body.scrollHeight]);
    expect.soft(Math.max(size[0] - 1280, size[1] - 720), view).toBeLessThanOrEqual(0);
  };
  await editor.openText(COUNTRY);
  await editor.settled();
  await editor.enter("Seed", "4");
  await check("map");
  for (const name of ["New", "Open", "Save as", "History", "Export"]) {
    await editor.button(name).click();
    await check(name);
    await page.keyboard.press("Escape");
  }
  for (const name of ["Text", "3D", "Map"]) {
    await page.getByRole("tab", { name }).click();
    await check(name);
  }
  await editor.select("hills");
  await check("graph");
  await page.locator("g.town.site").first().click();
  await check("ruin");
  await editor.button("Go inside").click();
  await editor.view("Sheet").getByRole("button").first().click();
  await check("level");
});

test("the keyboard alone renames a town and exports", async ({ editor, page }) => {
  const reach = async (name: string | RegExp, role: "button" | "textbox" = "button") => {
    const wanted = page.getByRole(role, { name, exact: true });
    await wanted.waitFor();
    for (let stops = 0; !(await wanted.evaluate((element) => element.matches(":focus"))); stops++) {
      expect(stops).toBeLessThan(100);
      await page.keyboard.press("Tab");
    }
  };
  await editor.openText(COUNTRY);
  await reach((await page.locator("g.town").first().getAttribute("aria-label"))!);
  await page.keyboard.press("Enter");
  await reach("Name", "textbox");
  await page.keyboard.type("Newbury");
  await page.keyboard.press("Control+e");
  await expect(editor.button("Save and export")).toBeEnabled();
  await reach("Save and export");
  await page.keyboard.press("Enter");
  await expect(editor.button("Done")).toBeVisible();
  expect(editor.read("out/settlements.geojson")).toContain("Newbury");
});

// Whole jobs with the mouse alone, from an empty folder to the files.

import { expect, middle, test, type Editor } from "./editor";

const LONG = { timeout: 200_000 };

/** Exports the world, or the site that is open. Its files must equal the command line's. */
async function exportFor(editor: Editor, target: string) {
  const { page } = editor;
  await editor.button("Export").click();
  await page.locator(`input[value=${target}]`).check();
  const size = target === "uvtt" ? [] : ["--size", "512"];
  if (size.length) await page.getByRole("combobox", { name: "Size" }).selectOption(size[1]);
  const folder = await page.getByLabel("Folder").inputValue();
  await editor.button("Save and export").click();
  await editor.button("Done").click(LONG);
  await expect(page.getByRole("alert")).toHaveCount(0);
  const site = folder === "out" ? [] : ["--site", folder.slice("out-".length)];
  editor.expectBuilds(folder, "world.toml", ...site, ...size, "--export", target);
}

test("an artist's level for an engine @slow", async ({ editor, page }) => {
  test.slow();
  await editor.open();
  await editor.button("Valley").first().click();
  await editor.button("Seed 2").click();
  await editor.repaints(() => editor.button("Take seed 3").click());
  await editor.repaints(() => page.getByRole("slider").first().click());
  const [x, y] = await middle(editor.view());
  for (const [pen, south] of [
    ["Ridge", -120],
    ["Site", 0],
    ["Road", 40],
    ["Forest", 90],
    ["Material", 140],
  ] as const) {
    await editor.button(pen).click();
    await editor.repaints(() =>
      editor.stroke([
        [x - 60, y + south],
        [x + 60, y + south + 10],
      ]),
    );
  }
  await exportFor(editor, "unreal");
  expect(editor.read("out/recipe.toml")).toMatch(/seed = 3[^]*painted_forest/);
});

test("a game master's country, with a town and a dungeon @slow", async ({ editor, page }) => {
  test.slow();
  await editor.open();
  await editor.button("Atlas").click();
  await editor.button("Seed 2").click();
  await editor.settled();
  await editor.button("Ruin").click();
  await editor.view().click();
  await editor.button("Go inside").click(LONG);
  await editor.view("Sheet").getByRole("button").first().click();
  await exportFor(editor, "uvtt");

  await editor.button("World").click();
  await page.locator("g.town:not(.site) .dot").nth(20).click();
  await editor.button("Go inside").click();
  await expect(page.getByRole("heading", { name: "This town" })).toBeVisible(LONG);
  await exportFor(editor, "gltf");

  await editor.button("World").click();
  await expect(page.getByRole("heading", { name: "World", exact: true })).toBeVisible();
  await exportFor(editor, "azgaar");
});

import fs from "node:fs";
import path from "node:path";
import { expect, HILLS, middle, STEP, test } from "./editor";

test("from a preset to an export that equals the command line's @slow", async ({ editor, page }) => {
  await editor.open();
  await editor.button("Atlas").click();
  await editor.button("Seed 2").click();
  await editor.settled();

  await test.step("add and wire a node", async () => {
    await editor.showGraph();
    await editor.button("Add node").click();
    await page.keyboard.type("perlin");
    await page.keyboard.press("Enter");
    await editor.enter("Amplitude", "3");
    await editor.showGraph();
    const ends = [editor.card("perlin").locator(".source"), editor.card("warmth").locator(".target")];
    await editor.repaints(async () => editor.stroke([await middle(ends[0]), await middle(ends[1])]));
  });

  await test.step("draw a river", async () => {
    const [x, y] = await middle(editor.view());
    await editor.button("River").click();
    await editor.repaints(() =>
      editor.stroke([
        [x - 80, y + 30],
        [x - 90, y + 70],
        [x - 90, y + 140],
      ]),
    );
    await editor.button("Move").click();
  });

  await test.step("rename a town, twice, and undo once", async () => {
    await page.reload();
    await page.locator(".town .dot").first().click();
    for (const name of ["Kingsbridge", "Mistake"]) {
      await editor.enter("Name", name);
      await expect(editor.button(name)).toBeVisible();
    }
    await editor.button("Undo").click();
    await expect(editor.button("Kingsbridge")).toBeVisible();
  });

  const { seed, nodes } = await editor.save("world.toml");
  expect([seed, nodes.perlin, nodes.ground.drawing]).toEqual([2, { op: "perlin", amplitude: 3 }, "penned"]);
  expect(nodes.warmth.expr).toMatch(/ \+ perlin$/);
  expect(editor.read("world.toml")).toContain("# The root: uplift against rivers");
  await editor.kill();
  await editor.open();
  await expect(editor.button("Kingsbridge")).toBeVisible();

  await editor.button("Export").click();
  await page.getByLabel("Unity").check();
  await page.getByRole("combobox", { name: "Size" }).selectOption("256");
  await editor.button("Save and export").click();
  await expect(page.getByRole("heading", { name: "Exported" })).toBeVisible({ timeout: 120_000 });
  editor.expectBuilds("out", "world.toml", "--size", "256", "--export", "unity");
  expect(editor.read("out/gazetteer.csv")).toContain("Kingsbridge");
  expect(
    JSON.parse(editor.read("out/rivers.geojson")).features.some(
      ({ properties }) => properties.name === "river",
    ),
  ).toBe(true);
});

test("saving changes only what was changed", async ({ editor, page }) => {
  const text = `\uFEFF${HILLS.replaceAll("\n", "\r\n")}\r\n\t# the end`;
  await editor.openText(text);
  await editor.select("hills");
  await page.keyboard.press("Control+s");
  await editor.repaints(() => editor.enter("Amplitude", "250"));
  expect(editor.read()).toBe(text);
  await editor.button("Save").click();
  await expect.poll(() => editor.read()).toBe(text.replace("1e2", "250"));
  await editor.button("Undo").click();
  await editor.button("Save").click();
  await expect.poll(() => editor.read()).toBe(text);
  expect(fs.readdirSync(editor.folder)).toEqual(["my.toml"]);
});

test("a slider answers while it is held, and is undone as one", async ({ editor, page }) => {
  await editor.openText(HILLS);
  await editor.select("hills");
  const [x, y] = await middle(page.getByLabel("Wavelength slider"));
  await page.mouse.move(x, y);
  await page.mouse.down();
  for (const shift of [-60, 70]) await editor.repaints(() => page.mouse.move(x + shift, y, { steps: 5 }));
  await page.mouse.up();
  await page.keyboard.press("Control+z");
  await expect(page.getByLabel("Wavelength", { exact: true })).toHaveValue("1500");
  await expect(editor.button("Undo")).toBeDisabled();
});

test("nodes are renamed, copied and deleted", async ({ editor, page }) => {
  await editor.openText(HILLS);
  await editor.settled();
  const land = () =>
    editor
      .view()
      .locator("canvas")
      .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  await editor.select("hills");
  await editor.settled();
  const before = await land();
  await editor.repaints(() => editor.enter("Node name", "downs"));
  await editor.card("downs").locator("b").click();
  await editor.settled();
  await expect.poll(async () => (await land()) === before).toBe(true);

  for (const keys of ["a", "c", "v"]) await page.keyboard.press(`Control+${keys}`);
  await expect(editor.card("preview_2")).toBeAttached();
  const { nodes, outputs } = await editor.save();
  expect([nodes.downs.salt, outputs.height, nodes.preview.height, nodes.preview_2.height]).toEqual([
    "hills",
    "downs",
    "downs",
    "downs_2",
  ]);

  await editor.select("downs_2");
  await page.keyboard.press("Delete");
  await expect(editor.card("preview_2")).toContainText("height");
  await expect(page.getByRole("alert").first()).toContainText("height");
  await expect.poll(async () => (await land()) === before).toBe(true);
});

test("every pen draws something that builds", async ({ editor, page }) => {
  await editor.openText(HILLS);
  const [x, y] = await middle(editor.view());
  const kinds = ["Coast", "Ridge", "Valley", "River", "Brush", "Site"];
  for (const [at, kind] of kinds.entries()) {
    const r = 170 - 28 * at;
    await editor.button(kind).click();
    await editor.repaints(() =>
      editor.stroke([
        [x - r, y],
        [x, y - r],
        [x + r, y],
        [x, y + r],
      ]),
    );
  }
  await expect(page.getByRole("alert")).toHaveCount(0);
  const { features } = (await editor.save()).nodes.sketch;
  expect(Object.keys(features)).toEqual(kinds.map((kind) => kind.toLowerCase()));
  // The second corner is the northmost.
  expect(features.coast.points[1][1]).toBeGreaterThan(3200);
  expect(editor.run("check", "my.toml")).not.toContain("error");
});

test("a dropped elevation file opens, and the cursor reads it", async ({ editor, page }) => {
  await editor.open();
  await expect(editor.button("Island")).toBeVisible();
  await editor.drop("my step.asc", STEP);
  await expect(page.getByRole("dialog")).toHaveCount(0);
  const [x, y] = await middle(editor.view());
  await page.mouse.move(x, y - 100);
  await expect(page.getByTestId("readout")).toContainText("height 700");
  await page.mouse.move(x, y + 100);
  await expect(page.getByTestId("readout")).toContainText("height 200");
});

test("tiles that are dropped together are one land", async ({ editor, page }) => {
  const tile = (south: number, height: number) =>
    `ncols 8 nrows 4 xllcorner 5000 yllcorner ${south} cellsize 100\n${`${height} `.repeat(32)}\n`;
  await editor.open();
  await expect(editor.button("Island")).toBeVisible();
  await editor.drop("north.asc", tile(400, 700), { "north.prj": "", "south.asc": tile(0, 200) });
  await expect(page.getByRole("dialog")).toHaveCount(0);
  const [x, y] = await middle(editor.view());
  await page.mouse.move(x, y - 200);
  await expect(page.getByTestId("readout")).toContainText("height 700");
  await page.mouse.move(x, y + 200);
  await expect(page.getByTestId("readout")).toContainText("height 200");
});

test("a town and a label go where they are dragged @slow", async ({ editor, page }) => {
  await editor.open("atlas");
  const town = page.locator(".town circle.dot").first();
  const [[x, y], [centreX, centreY]] = [await middle(town), await middle(editor.view())];
  await editor.stroke([
    [x, y],
    [centreX, centreY],
  ]);
  await page.getByRole("checkbox", { name: "Pin" }).check();
  await page.getByLabel("Layer").selectOption("map");
  const label = page.locator("[id^=label-settlement]").nth(1);
  const [labelX, labelY] = await middle(label);
  const id = (await label.getAttribute("id"))!;
  // Out to sea, where no symbol pushes it aside.
  await editor.stroke([
    [labelX, labelY],
    [labelX - 10, labelY - 45],
  ]);
  await expect(page.locator("text[transform]")).toHaveCount(0);
  const [nowX, nowY] = await middle(page.locator(`#${id}`));
  expect(Math.hypot(nowX - labelX + 10, nowY - labelY + 45)).toBeLessThan(3);
  const [edit] = Object.values<{ at: number[]; pin: boolean }>(
    (await editor.save("atlas.toml")).nodes.towns.edits,
  );
  expect(edit.pin).toBe(true);
  expect(Math.hypot(edit.at[0] - 122880, edit.at[1] - 122880)).toBeLessThan(1000);
});

test("an export can be cancelled, and the page goes on meanwhile", async ({ editor, page }) => {
  await editor.open("island");
  await editor.button("Export").click();
  await page.getByRole("combobox", { name: "Size" }).selectOption("16384");
  await editor.button("Save and export").click();
  await expect
    .poll(() => page.locator("dialog progress").evaluate((bar: HTMLProgressElement) => bar.value))
    .toBeGreaterThan(0);
  await editor.button("Cancel").click();
  await expect(page.getByRole("alert")).toContainText("stopped");
  await editor.button("Close").click();
  await editor.repaints(() => editor.enter("Seed", "5"));
  expect(fs.existsSync(path.join(editor.folder, "out/height.tif"))).toBe(false);
});

// What would get in a new user's way.

import fs from "node:fs";
import path from "node:path";
import { COUNTRY, expect, HILLS, middle, STEP, test } from "./editor";

const MAPPED = `${COUNTRY}gazetteer = "book"
map = "sheet"

[nodes.book]
op = "gazetteer"
atlas = "names"

[nodes.sheet]
op = "paper_map"
atlas = "names"
`;

const around = ([x, y]: number[], radius: number, degrees: number) =>
  Array.from({ length: degrees / 20 + 1 }, (_, step) => {
    const [angle, far] = [(step * Math.PI) / 9, radius * (1.1 - 0.012 * step)];
    return [x + far * Math.cos(angle), y + far * Math.sin(angle)];
  });

test("a ruin leads to its dungeon and a town to its plan, and edits there stay in the world @slow", async ({
  editor,
  page,
}) => {
  await editor.openText(COUNTRY);
  await page.locator("g.town.site").first().click();
  await editor.button("Go inside").click();
  await editor.view("Sheet").getByRole("button").first().click();
  await editor.enter("Name", "Moth Hall");
  await expect(page.getByRole("button", { name: "Moth Hall" })).toBeVisible();

  await editor.button("World").click();
  await page.locator("g.town:not(.site)").last().dblclick();
  await expect(page.getByRole("heading", { name: "This town" })).toBeVisible({ timeout: 120_000 });
  await expect.poll(() => page.locator("path.area").count(), { timeout: 120_000 }).toBeGreaterThan(10);

  const [site] = Object.keys((await editor.save()).sites);
  editor.run("generate", "my.toml", "--site", site);
  expect(editor.read("out/key.md")).toContain("Moth Hall");
});

test("a coast drawn past its start closes, and a tributary drawn past its river is trimmed", async ({
  editor,
  page,
}) => {
  await editor.openText(HILLS);
  const [x, y] = await middle(editor.view());
  await editor.button("Coast").click();
  const overshot = [...around([x, y], 150, 340), [x + 190, y + 20]];
  await editor.repaints(() => editor.stroke([[x + 150, y - 5], ...overshot.slice(1)]));
  await editor.button("River").click();
  for (const line of [
    [
      [x, y - 80],
      [x, y + 190],
    ],
    [
      [x - 90, y - 20],
      [x + 20, y + 20],
    ],
  ])
    await editor.repaints(() => editor.stroke(line));
  await expect(page.getByRole("alert")).toHaveCount(0);
  const { river, river_2 } = (await editor.save()).nodes.sketch.features;
  expect(Math.abs(river_2.points.at(-1)[0] - river.points[0][0])).toBeLessThan(20);
  editor.run("generate", "my.toml", "--size", "64");
});

test("an islet joins the island, and a ridge has the height that was asked @slow", async ({
  editor,
  page,
}) => {
  await editor.open("island");
  await editor.settled();
  const [[x, y], { height }] = [await middle(editor.view()), (await editor.view().boundingBox())!];
  const corner = [x + 0.4 * height, y + 0.4 * height];
  const before = await editor.reading("height", [x, y]);
  expect(await editor.reading("height", corner)).toBeLessThan(0);
  await editor.button("Coast").click();
  await editor.repaints(() => editor.stroke(around(corner, 18, 360)));
  await expect.poll(() => editor.reading("height", corner)).toBeGreaterThan(0);
  expect(Math.abs((await editor.reading("height", [x, y])) - before)).toBeLessThan(150);

  await editor.button("Ridge").click();
  await page.getByRole("spinbutton", { name: "Height" }).fill("1500");
  await editor.repaints(() =>
    editor.stroke([
      [x - 40, y],
      [x + 40, y],
    ]),
  );
  // The crest winds a little, and has a pass between two of its points.
  for (const [east, slack] of [
    [-40, 30],
    [-20, 200],
    [0, 200],
    [40, 30],
  ]) {
    const across = [];
    for (let south = -6; south <= 6; south++)
      across.push(await editor.reading("height", [x + east, y + south]));
    expect.soft(Math.abs(Math.max(...across) - 1500)).toBeLessThan(slack);
  }
});

test("the map follows the height output, and a wire starts at the port that it reads", async ({
  editor,
  page,
}) => {
  await editor.openText(`${HILLS}water = "ground"
[nodes.ground]
op = "rivers"
height = "hills"
resolution = 32
[nodes.spare]
op = "perlin"
`);
  await editor.showGraph();
  await expect(page.locator(`.svelte-flow__edge[data-id*='"input":"water"']`)).toHaveAttribute(
    "data-id",
    /"output":"water"/,
  );
  await editor.repaints(async () => {
    await editor.wire("spare", "[outputs]", "height");
  });
  const { nodes, outputs } = await editor.save();
  expect([outputs.height, nodes.preview.height]).toEqual(["spare", "spare"]);
});

test("a nudged label stays with its town, and the gazetteer leads to it @slow", async ({ editor, page }) => {
  await editor.openText(MAPPED);
  const layer = page.getByLabel("Layer", { exact: true });
  await layer.selectOption("map");
  const label = page.locator("[id^=label-settlement]").first();
  const [[x, y], name] = [await middle(label), (await label.textContent())!];
  await editor.stroke([
    [x, y],
    [x + 20, y + 15],
  ]);
  await editor.enter("Name", "Mislabelled");
  const placed = async () => Object.values<{ at: number[] }>((await editor.save()).nodes.sheet.edits)[0];
  const before = await placed();

  await layer.selectOption("gazetteer");
  await page.getByLabel("Find a place").fill(name);
  await page.getByRole("table").getByRole("button", { name }).first().click();
  await expect(page.getByLabel("Name", { exact: true })).toHaveValue(new RegExp(name, "i"));
  const [townX, townY] = await middle(page.locator("g.chosen .dot"));
  await editor.stroke([
    [townX, townY],
    [townX + 60, townY],
  ]);
  await editor.enter("Name", "Newbury");
  const after = await placed();
  expect(after.at[0] - before.at[0]).toBeGreaterThan(1000);
  expect(Math.abs(after.at[1] - before.at[1])).toBeLessThan(200);
  await layer.selectOption("map");
  await expect(editor.view("Sheet")).toContainText(/Newbury/i);
  await expect(editor.view("Sheet")).not.toContainText(/Mislabelled/i);
});

test("an import is offered finer detail", async ({ editor, page }) => {
  await editor.open();
  await expect(editor.button("Island")).toBeVisible();
  await editor.drop("step.asc", STEP);
  await editor.showGraph();
  await editor.button("Add node").click();
  for (const word of ["finer", "upscale"]) {
    await page.getByLabel("Search for a node").fill(word);
    await expect(page.getByRole("listbox").locator("b").first()).toHaveText("amplify");
  }
  await page.keyboard.press("Escape");
  await editor.repaints(() => editor.button("Add finer detail").click());
  await editor.button("Export").click();
  expect(Number(await page.getByRole("combobox", { name: "Size" }).inputValue())).toBeGreaterThan(64);
  await page.getByRole("combobox", { name: "Size" }).selectOption("256");
  await editor.button("Save and export").click();
  await editor.button("Done").click();
  expect(JSON.parse(editor.read("out/world.json")).width).toBe(256);
});

test("the preset `town` opens on its town @slow", async ({ editor, page }) => {
  await editor.open("town");
  await expect.poll(() => page.locator("path.area").count(), { timeout: 120_000 }).toBeGreaterThan(100);
  const shown = await page.locator("g:has(> path.area:nth-child(100))").last().boundingBox();
  expect(shown!.height).toBeGreaterThan(0.25 * (await editor.view().boundingBox())!.height);
});

test("each of eight floors can be seen alone", async ({ editor, page }) => {
  await editor.open("dungeon");
  await editor.enter("Floors", "8");
  const rooms = () => editor.view("Sheet").locator("rect title").allTextContents();
  await editor.button("Floor 8").waitFor();
  await editor.settled("Sheet");
  const [first, picture] = [await rooms(), (await page.locator("image").getAttribute("href"))!];
  await editor.button("Floor 8").click();
  await expect(page.locator("image")).not.toHaveAttribute("href", picture);
  expect((await rooms()).length).toBeGreaterThan(0);
  expect(await rooms()).not.toEqual(first);
});

test("in 3D, a reload keeps the view, F shows it all, and a pen draws @slow", async ({ editor, page }) => {
  await editor.openText(HILLS);
  await editor.flyTo("Fly,1000,1000,500,0,90,-20");
  const view = editor.view("3D view");
  const place = (await view.getAttribute("data-place"))!;
  await page.reload();
  await expect(view).toHaveAttribute("data-place", place);
  await page.keyboard.press("f");
  await expect(view).toHaveAttribute("data-place", /^Orbit,2000(\.0+)?,2000/);
  await editor.settled("3D view");
  await editor.button("Peak").click();
  await view.click();
  const [summit] = (await editor.save()).nodes.sculpted.features.peak.points;
  expect(Math.hypot(summit[0] - 2000, summit[1] - 2000)).toBeLessThan(300);
});

test("banners and forms follow the recipe, and a population may have a comma", async ({ editor, page }) => {
  await editor.openText(COUNTRY);
  const [towns, name] = [page.locator("g.town"), page.getByLabel("Name", { exact: true })];
  await expect(towns).toHaveCount(14);
  const old = (await towns.first().getAttribute("aria-label"))!;
  await towns.first().locator(".dot").click();
  await editor.enter("Name", "Newbury");
  await expect(editor.button("Newbury")).toBeVisible();
  await editor.button("Reset name").click();
  await expect(name).toHaveValue(old);

  await editor.enter("Population", "-5");
  await expect(page.locator(".banners").getByRole("alert")).toBeVisible();
  await editor.enter("Population", "12,000");
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(Object.values((await editor.save()).nodes.towns.edits)).toEqual([{ population: 12000 }]);
  await expect(towns).toHaveCount(14);

  await editor.button("Town").click();
  await editor.view().click();
  await expect(towns).toHaveCount(15);
  await editor.button("Undo").click();
  await expect(page.getByRole("heading", { name: "World", exact: true })).toBeVisible();
  await expect(towns).toHaveCount(14);
});

test("the export dialog remembers, offers what can work, and speaks of no flags", async ({
  editor,
  page,
}) => {
  await editor.openText(HILLS);
  await editor.button("Export").click();
  await page.getByLabel("Unity").check();
  for (const target of ["Tiled", "Guide"]) await expect(page.getByLabel(target)).toHaveCount(0);
  await page.getByRole("combobox", { name: "Size" }).selectOption("256");
  await expect(page.getByText(/^Roughly \d+ MB/)).toBeVisible();
  await page.getByLabel("Folder").fill("~/land");
  await editor.button("Save and export").click();
  await expect(page.getByRole("alert")).toContainText("home folder");
  expect(fs.readdirSync(editor.folder)).toEqual(["my.toml"]);

  await page.getByLabel("Folder").fill("first");
  fs.mkdirSync(path.join(editor.folder, "first"));
  editor.write("first/preview.png", "mine");
  await editor.button("Save and export").click();
  await expect(page.getByRole("alert")).toContainText("preview.png");
  await expect(page.getByRole("alert")).not.toContainText("--");
  await page.reload();
  await editor.button("Export").click();
  await expect(page.getByLabel("Unity")).toBeChecked();
  await expect(page.getByRole("combobox", { name: "Size" })).toHaveValue("256");
  await expect(page.getByLabel("Folder")).toHaveValue("first");
});

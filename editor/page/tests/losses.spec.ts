// Acts that could lose work, or quietly give another result than the page shows.

import fs from "node:fs";
import path from "node:path";
import { COUNTRY, expect, HILLS, middle, STEP, test } from "./editor";

const FORMULA = "900 * bumps + 0.01 * x";
const BUMPY = `${HILLS.replace("1e2", `"${FORMULA}"`)}
[nodes.bumps]
op = "perlin"
amplitude = 1
`;

test("a field and the recipe agree, through saving, undoing and numbers that are none", async ({
  editor,
  page,
}) => {
  await editor.openText(BUMPY);
  await editor.select("hills");
  const [amplitude, wavelength] = ["Amplitude", "Wavelength"].map((name) =>
    page.getByLabel(name, { exact: true }),
  );
  await amplitude.fill(`${FORMULA} + 7`);
  expect((await editor.save()).nodes.hills.amplitude).toBe(`${FORMULA} + 7`);

  await editor.enter("Wavelength", "900");
  await page.keyboard.press("Control+z");
  await expect(wavelength).toHaveValue("1500");
  expect((await editor.save()).nodes.hills.wavelength).toBe(1500);
  await page.keyboard.press("Control+Shift+z");
  await expect(wavelength).toHaveValue("900");

  for (const text of ["inf", "nan", "-1e999", "[1, inf]"]) {
    await editor.enter("Wavelength", text);
    await expect(page.getByRole("alert")).toContainText("must be finite");
    await expect(wavelength).toHaveValue("900");
  }
  expect((await editor.save()).nodes.hills.wavelength).toBe(900);

  await wavelength.fill("700");
  await editor.card("bumps").locator("b").click();
  const { hills, bumps } = (await editor.save()).nodes;
  expect([hills.wavelength, bumps.wavelength]).toEqual([700, undefined]);
});

test("a wire joins a formula, and a deleted node leaves gaps that a wire mends", async ({ editor, page }) => {
  await editor.openText(`${BUMPY}\n[nodes.spare]\nop = "simplex"\n`);
  await editor.wire("spare", "hills", "amplitude");
  await editor.choose("Add it");
  expect((await editor.save()).nodes.hills.amplitude).toBe(`${FORMULA} + spare`);
  const cut = async (from: string) => {
    await page.locator(`.svelte-flow__edge[data-id*='"from":"${from}"']`).dispatchEvent("click");
    await page.keyboard.press("Delete");
    return (await editor.save()).nodes.hills.amplitude;
  };
  expect(await cut("spare")).toBe(FORMULA);
  expect(await cut("bumps")).toBe("900 * missing + 0.01 * x");
  await page.keyboard.press("Control+z");

  await editor.select("bumps");
  await page.keyboard.press("Delete");
  await expect(editor.card("hills")).toContainText("no node bumps");
  await expect(page.getByRole("alert")).toContainText("hills.amplitude");
  expect((await editor.save()).nodes.hills.amplitude).toBe(FORMULA);
  await editor.wire("spare", "hills", "amplitude");
  await editor.choose("Put it in place of bumps");
  expect((await editor.save()).nodes.hills.amplitude).toBe("900 * spare + 0.01 * x");

  await editor.select("hills");
  await page.keyboard.press("Delete");
  await expect(editor.card("[outputs]")).toContainText("no node hills");
  for (const node of ["[outputs]", "preview"]) await editor.wire("spare", node, "height");
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect((await editor.save()).outputs).toEqual({ height: "spare", preview: "preview" });
});

test("Backspace and Ctrl+Z take back a corner, and nothing else", async ({ editor, page }) => {
  await editor.openText(HILLS);
  await editor.select("hills");
  const [x, y] = await middle(editor.view());
  const place = async (...corners: number[][]) => {
    for (const [east, south] of corners) await page.mouse.click(x + east, y + south);
  };
  await editor.button("Ridge").click();
  await place([-100, -60], [100, -60]);
  await page.keyboard.press("Enter");
  await place([0, 0]);
  for (let count = 0; count < 2; count++) await page.keyboard.press("Backspace");
  await place([-100, 40], [0, 90], [100, 40], [140, 120]);
  for (const key of ["Backspace", "Control+z", "Enter"]) await page.keyboard.press(key);
  const { hills, sketch } = (await editor.save()).nodes;
  const [first, second] = [sketch.features.ridge.points, sketch.features.ridge_2.points];
  expect([hills.op, first[0][0] + first.at(-1)[0]]).toEqual(["simplex", expect.closeTo(4000, -2)]);
  expect([second[0][0], second.at(-1)[0]]).toEqual([first[0][0], expect.closeTo(2000, -2)]);
});

test("an export is the part that is shown, in the folder that is named, and spares the last world", async ({
  editor,
  page,
}) => {
  const tall = HILLS.replace("extent = 4000", "extent = [4000, 8000]").replace(
    '[outputs]\nheight = "hills"',
    '[nodes.place]\nop = "expr"\nexpr = "y"\n\n[outputs]\nheight = "place"',
  );
  await editor.openText(tall);
  for (let count = 0; count < 3; count++) await editor.button("Zoom in").click();
  const { width, height } = (await editor.view().boundingBox())!;
  // The map fits the world with a margin of 4%, and each zoom halves that.
  const shownNorthSouth = (1.04 * 8000) / 8;
  const cell = (shownNorthSouth * width) / height / 256;
  await editor.button("Export").click();
  await page.getByLabel("Unreal").check();
  await page.getByRole("combobox", { name: "Size" }).selectOption("256");
  await page.getByLabel("Only the part").check();
  expect(parseFloat(await page.getByText("m a sample").innerText())).toBeCloseTo(cell, 1);
  await editor.button("Save and export").click();
  const unreal = page.getByRole("region", { name: "Unreal" });
  await expect(unreal).toContainText(path.join("out", "unreal"));
  await expect(unreal).toContainText("height.png");
  const built = JSON.parse(editor.read("out/world.json"));
  expect([built.width, built.cell_size_m]).toEqual([256, expect.closeTo(cell, 1)]);
  expect(Math.abs(built.height_min_m - (4000 - shownNorthSouth / 2))).toBeLessThan(2 * cell);
  expect(Math.abs(built.height_max_m - (4000 + shownNorthSouth / 2))).toBeLessThan(2 * cell);
  await editor.button("Done").click();

  await editor.drop("step.asc", STEP);
  await expect(page.getByRole("heading", { name: "step.toml" })).toBeVisible();
  editor.write("out/recipe.toml", "# Mine.");
  await editor.button("Export").click();
  await editor.button("Save and export").click();
  await expect(page.getByRole("alert")).toContainText(path.join("out", "recipe.toml"));
  expect(editor.read("out/recipe.toml")).toBe("# Mine.");
  await editor.button("Replace them and export").click();
  await editor.button("Done").click();
  expect(editor.read("out/recipe.toml")).toContain("step.asc");
  expect([editor.read(), editor.read("step.toml")]).toEqual([tall, expect.stringContaining("step.asc")]);

  await editor.button("Save as").click();
  await editor.enter("File name", "my");
  await expect(page.getByRole("alert")).toContainText("exists already");
  await editor.enter("File name", "steep");
  await expect(page.getByRole("heading", { name: "steep.toml" })).toBeVisible();
  expect([editor.read(), editor.read("steep.toml")]).toEqual([tall, editor.read("step.toml")]);
  expect(fs.readdirSync(editor.folder).filter((name) => name.startsWith("."))).toEqual([]);
});

test("an edit goes to the town or the ruin that the form shows", async ({ editor, page }) => {
  await editor.openText(COUNTRY);
  const towns = page.locator("g.town");
  await expect(towns).toHaveCount(14);
  const old = (await towns.first().getAttribute("aria-label"))!;
  const [x, y] = await middle(towns.first().locator(".dot"));
  await page.mouse.click(x, y);
  await editor.button("Town").click();
  await page.mouse.click(x + 12, y);
  await editor.enter("Name", "Newbury");
  for (const name of [old, "Newbury"]) await expect(editor.button(name)).toBeVisible();
  expect((await editor.save()).nodes.towns.edits).toEqual({
    town: { add: true, kind: "town", name: "Newbury", at: expect.any(Array) },
  });

  await expect(towns).toHaveCount(15);
  const [from, to] = [await middle(towns.last().locator(".dot")), await middle(editor.view())];
  await editor.stroke([from, to]);
  await expect(page.getByRole("heading", { name: "Ruin" })).toBeVisible();
  await page.getByRole("checkbox", { name: "Pin" }).check();
  await editor.enter("Name", "Black Keep");
  const [nowX, nowY] = await middle(editor.button("Black Keep").locator(".dot"));
  expect(Math.hypot(nowX - to[0], nowY - to[1])).toBeLessThan(3);
  await expect(towns).toHaveCount(15);
  const { nodes } = await editor.save();
  expect(Object.keys(nodes.towns.edits)).toEqual(["town"]);
  expect(Object.entries(nodes.sites.edits)).toEqual([
    [expect.stringMatching(/^ruin-\d+$/), { at: expect.any(Array), pin: true, name: "Black Keep" }],
  ]);
});

import fs from "node:fs";
import path from "node:path";
import { expect, HILLS, middle, test } from "./editor";

test("a broken recipe says where, and can be mended", async ({ editor, page }) => {
  const broken = HILLS.replace('"simplex"', '"simplex');
  await editor.openText(broken);
  await expect(page.getByRole("alert")).toContainText("Line 9");
  await editor.button("Show").click();
  await expect(page.getByLabel("Recipe")).toHaveValue(broken);
  await page.getByLabel("Recipe").fill(HILLS.replace("wavelength", "wavelenght"));
  await editor.showGraph();
  await expect(editor.card("hills")).toContainText("wavelenght");
  await expect(page.getByRole("alert")).toContainText("wavelength");
  await page.getByLabel("Recipe").fill(HILLS);
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect(editor.read()).toBe(broken);
});

test("a busy port is named", async ({ editor }) => {
  await editor.serve("hills");
  const { port } = new URL(editor.url);
  expect(() => editor.run("edit", "hills", "--port", port, "--no-open")).toThrow(
    new RegExp(`port ${port}: another program[^]*--port`),
  );
});

test("a killed server loses nothing, nor what is done while it is gone", async ({ editor, page }) => {
  await editor.openText(HILLS);
  await editor.select("hills");
  await editor.repaints(() => editor.enter("Amplitude", "250"));
  await editor.kill();
  await expect(page.getByRole("alert")).toContainText("has stopped");
  await editor.enter("Wavelength", "900");
  await editor.repaints(() => editor.serve("my.toml"));
  await expect(page.getByText("Recovered, not saved")).toBeVisible();
  expect((await editor.save()).nodes.hills).toEqual({ op: "simplex", wavelength: 900, amplitude: 250 });
});

test("strokes made without a server stay with their recipe, when another is opened", async ({
  editor,
  page,
}) => {
  editor.write("other.toml", HILLS);
  await editor.openText(HILLS);
  const [x, y] = await middle(editor.view());
  await editor.kill();
  await expect(page.getByRole("alert")).toContainText("has stopped");
  await editor.button("Ridge").click();
  const draw = (down: number) =>
    editor.stroke([
      [x - 80, y + down],
      [x + 80, y + down],
    ]);
  for (const down of [0, 30, 60]) await draw(down);
  await page.keyboard.press("Control+z");
  await expect(page.locator(".feature")).toHaveCount(2);
  await editor.serve("other.toml");
  await expect(page.getByText("Your changes to my.toml are kept")).toBeVisible();
  await editor.save("other.toml");
  expect(editor.read("other.toml")).toBe(HILLS);

  await test.step("and when the page is closed before the server is back", async () => {
    await editor.kill();
    await editor.serve("my.toml");
    await expect(page.locator(".feature")).toHaveCount(2);
    await editor.kill();
    await expect(page.getByRole("alert")).toContainText("has stopped");
    await editor.button("Ridge").click();
    await draw(90);
    await page.goto("about:blank");
    await editor.open("my.toml");
    await expect(page.locator(".feature")).toHaveCount(3);
  });
  const { nodes } = await editor.save();
  expect(Object.keys(nodes)).toEqual(["hills", "preview", "sketch"]);
  expect(Object.keys(nodes.sketch.features)).toEqual(["ridge", "ridge_2", "ridge_3"]);
});

test("a text editor's change appears, and a conflict keeps both sides", async ({ editor, page }) => {
  await editor.openText(HILLS);
  const seeded = (seed: number) => HILLS.replace("seed = 3", `seed = ${seed}`);
  await editor.repaints(async () => editor.write("my.toml", seeded(40)));
  await editor.repaints(() => editor.enter("Seed", "5"));
  editor.write("my.toml", seeded(600));
  await expect(page.getByRole("region", { name: "Changed in the editor" })).toContainText(
    /− seed = 40[^]*\+ seed = 5/,
  );
  await expect(page.getByRole("region", { name: "Changed on disk" })).toContainText(
    /− seed = 40[^]*\+ seed = 600/,
  );
  await editor.button("Keep the editor's").click();
  await expect(page.getByText("kept as my.conflict-1.toml")).toBeVisible();
  expect([editor.read(), editor.read("my.conflict-1.toml")]).toEqual([seeded(5), seeded(600)]);

  fs.renameSync(path.join(editor.folder, "my.toml"), path.join(editor.folder, "moved.toml"));
  await expect(page.getByText("File missing, not saved")).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("moved or deleted");
  expect((await editor.save()).seed).toBe(5);
});

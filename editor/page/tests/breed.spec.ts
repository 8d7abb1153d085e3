import fs from "node:fs";
import path from "node:path";
import { expect, test } from "./editor";

const EVOLVED = `format = 1
seed = 5
world.extent = 4000

[nodes.land]
op = "evolve_terrain"
generations = 0
resolution = 48

[nodes.preview]
op = "relief"
height = "land.height"

[outputs]
height = "land"
winner = "land.winner"
preview = "preview"
`;

test("lands are bred by eye, and the one that is kept becomes the same land as a formula", async ({
  editor,
  page,
}) => {
  await editor.openText(EVOLVED);
  await editor.select("land");
  await editor.button("Breed by eye").click();
  for (const land of ["Land 3", "Land 7"]) await editor.button(land).click();
  await editor.button("Breed").click();
  await expect(page.getByRole("dialog", { name: "round 2" })).toBeVisible();
  await editor.button("Land 5").click();
  await editor.button("Keep as a formula").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect((await editor.save()).nodes.land.op).toBe("expr");

  editor.write("picked.toml", EVOLVED.replace("generations", 'picks = ["3 7", "5"]\ngenerations'));
  const [kept, picked] = ["my", "picked"].map((name) => {
    editor.run("generate", `${name}.toml`, "--size", "100", "--out", name);
    return fs.readFileSync(path.join(editor.folder, name, "height.tif"));
  });
  expect(kept.equals(picked)).toBe(true);
});

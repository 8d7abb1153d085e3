import { expect, test } from "./editor";
import { cracks, culling } from "./sights";

const RIDGES = `format = 1
world = { extent = 16000, endless = true }
nodes.ridges = { op = "simplex", wavelength = 3000, amplitude = 160, octaves = 9 }
nodes.ground = { op = "expr", expr = "900 + ridges - 500 * cos(y / 400)" }
outputs.height = "ground"
`;

test("in a valley, culling saves triangles and changes no pixel, and there are no cracks @slow", async ({
  editor,
}) => {
  await editor.openText(RIDGES);
  await editor.flyTo("Walk,-300,0,0,0,60,-5");
  const [all, inView, unhidden] = await culling(editor);
  expect(inView).toBeLessThan(all / 2);
  expect(unhidden).toBeLessThan(0.75 * inView);
  const count = await cracks(editor);
  expect(count.cracks).toBe(0);
  expect(count.ground).toBeGreaterThan(100_000);
});

test("a planet is a globe", async ({ editor, page }) => {
  await editor.openText(
    `format = 1\nworld.planet = 1e6\nnodes.land = { op = "simplex", wavelength = 9e5, amplitude = 900, octaves = 2 }\noutputs.height = "land"\n`,
  );
  await page.getByRole("tab", { name: "3D" }).click();
  await expect(page.getByLabel("Globe")).toHaveAttribute("aria-busy", "false");
  const look = () => page.screenshot({ clip: { x: 400, y: 200, width: 100, height: 100 } });
  const before = await look();
  await editor.stroke([
    [400, 250],
    [600, 250],
  ]);
  expect((await look()).equals(before)).toBe(false);
});

test("a level is a plan and a solid, and is sized in tiles", async ({ editor, page }) => {
  await editor.open("dungeon");
  await expect(editor.view("Sheet").getByRole("button").first()).toBeVisible();
  await expect(page.getByLabel("Tiles", { exact: true })).toHaveValue(/64\D+48/);
  await page.getByRole("tab", { name: "3D" }).click();
  await expect(page.getByRole("status", { name: "Solid" })).toHaveAttribute("aria-busy", "false");
  await expect(editor.button("Whole")).toBeVisible();
});

test("plants and buildings stand in the 3D view", async ({ editor }) => {
  await editor.openText(`format = 1
world.extent = 300
nodes.lanes = { op = "streets", height = "20 + 0.02 * x", population = 200 }
nodes.houses = { op = "buildings", town = "lanes" }
nodes.woods = { op = "scatter", height = "lanes.height", town = "houses", spacing = 5, clearings = 0 }
outputs = { height = "lanes", plants = "woods" }
export.town = "houses"
`);
  await editor.flyTo("Fly,150,0,80,0,0,-25");
  editor.run("generate", "my.toml", "--size", "64");
  const listed = editor.read("out/plants.csv").trim().split("\n").length - 1;
  const copies = Number(await editor.view("3D view").getAttribute("data-copies"));
  expect(listed).toBeGreaterThan(100);
  expect(copies - listed).toBeGreaterThan(3);
  expect(copies - listed).toBeLessThan(10);
});

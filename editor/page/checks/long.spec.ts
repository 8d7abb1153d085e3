// Long runs on the presets. They print the figures of docs/measurements.md, and read memory from /proc.

import fs from "node:fs";
import { expect, test, type Editor } from "../tests/editor";
import { cracks, culling } from "../tests/sights";

function residentMiB(pid: number) {
  return Math.round(Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024);
}

/** A place on the bank of each of the highest rivers, looking downstream. */
function valleys(editor: Editor, preset: string, count: number) {
  editor.run("generate", preset, "--only", "rivers");
  const lines: number[][][] = JSON.parse(editor.read("out/rivers.geojson")).features.map(
    ({ geometry }) => geometry.coordinates,
  );
  const long = lines.filter((line) => line.length > 20).sort((a, b) => b[0][2] - a[0][2]);
  return long.slice(0, count).map((line) => {
    const [[x, y], [nextX, nextY]] = [line[line.length >> 1], line.at(-1)!];
    return `Walk,${x},${y},0,0,${(Math.atan2(nextX - x, nextY - y) * 180) / Math.PI},0`;
  });
}

for (const preset of ["island", "mountains", "endless"])
  test(`culling and cracks in the valleys of ${preset}`, async ({ editor }) => {
    await editor.open(preset);
    for (const place of valleys(editor, preset, 3)) {
      await editor.flyTo(place);
      const [all, inView, unhidden] = await culling(editor);
      console.log(`${place}: ${all} triangles, ${inView} in view, ${unhidden} not hidden`);
      expect(inView).toBeLessThan(all / 2);
      expect.soft(unhidden).toBeLessThan(0.75 * inView);
      expect((await cracks(editor)).cracks).toBe(0);
    }
  });

test("a long flight keeps triangles and memory bounded", async ({ editor, page, browser }) => {
  const browserMiB = async () => {
    const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
    return processInfo.reduce((sum, { id }) => sum + residentMiB(id), 0);
  };
  const view = editor.view("3D view");
  const east = async () => Number((await view.getAttribute("data-place"))!.split(",")[1]);
  await editor.open("endless");
  await editor.flyTo("Fly,0,20000,1500,0,90,0");
  const stops = [];
  // It waits at each stop for all the detail, which a flight would outrun.
  for (let km = 10; km <= 200; km += 10) {
    await page.keyboard.down("Shift");
    await page.keyboard.down("w");
    await expect.poll(east, { timeout: 120_000, intervals: [100] }).toBeGreaterThan(1000 * km);
    await page.keyboard.up("w");
    await page.keyboard.up("Shift");
    await editor.settled("3D view");
    const [triangles, tiles] = await Promise.all(
      ["triangles", "tiles"].map(async (name) => Number(await view.getAttribute(`data-${name}`))),
    );
    stops.push({
      km,
      triangles,
      tiles,
      browser: await browserMiB(),
      server: residentMiB(editor.server!.pid!),
      ...(await cracks(editor)),
    });
  }
  console.table(stops);
  const most = (key: "triangles" | "browser" | "server" | "cracks", from: number, to: number) =>
    Math.max(...stops.slice(from, to).map((stop) => stop[key]));
  expect(most("cracks", 0, 20)).toBe(0);
  expect(most("triangles", 0, 20)).toBeLessThan(200_000);
  for (const key of ["browser", "server"] as const)
    expect(most(key, 15, 20)).toBeLessThan(1.2 * most(key, 0, 15));
});

// How long `island` takes to answer. It prints the figures of docs/measurements.md, so give it a release build.

import { expect, middle, test } from "../tests/editor";

const ROUNDS = 7;
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

test("the first picture after a change, against `generate --size 256`", async ({ editor, page }) => {
  await editor.open("island");
  await editor.settled();
  await page.evaluate(() => {
    const [map, times] = [document.querySelector("[data-stamp]")!, { start: 0, waits: [], blocks: [0] }];
    Object.assign(window, { times });
    for (const type of ["change", "pointerup"])
      addEventListener(type, () => (times.start = performance.now()), true);
    new MutationObserver(() =>
      requestAnimationFrame(() => times.waits.push(performance.now() - times.start)),
    ).observe(map, { attributeFilter: ["data-stamp"] });
    new PerformanceObserver((list) =>
      times.blocks.push(...list.getEntries().map(({ duration }) => duration)),
    ).observe({ type: "longtask" });
  });
  const [x, y] = await middle(editor.view());
  const control = (label: string) => (round: number) => editor.enter(label, (0.31 + round / 20).toFixed(2));
  const stroke = async (round: number) => {
    await editor.button("Ridge").click();
    await editor.stroke([
      [x - 30, y - 90 + 30 * round],
      [x + 30, y - 80 + 30 * round],
    ]);
  };
  for (const [name, act, share] of [
    ["mountains", control("Mountains"), 1],
    ["rivers", control("Rivers"), 1],
    ["stroke", stroke, 0.5],
  ] as const) {
    const commands = [];
    for (let round = 0; round < ROUNDS; round++) {
      await editor.repaints(() => act(round));
      await editor.save("island.toml");
      await editor.settled();
      await expect(page.locator("canvas.stale")).toHaveCount(0);
      const start = performance.now();
      editor.run("generate", "island.toml", "--size", "256", "--out", `${name}${round}`);
      commands.push(performance.now() - start);
    }
    const { waits, blocks } = await page.evaluate(() => ({
      waits: window.times.waits.splice(0),
      blocks: window.times.blocks.splice(1),
    }));
    expect(waits).toHaveLength(ROUNDS);
    const [wait, command] = [median(waits), median(commands)];
    console.log(
      `${name}: ${wait.toFixed(0)} ms against ${command.toFixed(0)} ms; tasks over 50 ms: [${blocks}]`,
    );
    expect.soft(wait).toBeLessThanOrEqual(share * command);
  }
});

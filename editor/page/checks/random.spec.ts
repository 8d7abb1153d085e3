// A user who does anything at all.

import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { COUNTRY, expect, test } from "../tests/editor";

const ACTIONS = Number(process.env.LANDWRIGHT_ACTIONS ?? 2000);
/** So often, it must find its way back to a world that builds. */
const ROUND = 50;
const KEYS = [
  "Escape",
  "Enter",
  "Delete",
  "Backspace",
  "Control+z",
  "Control+y",
  "Control+g",
  "Control+d",
  "Control+s",
  "f",
  "+",
  "-",
  "/",
  "Tab",
];
const TEXTS = ["", "0", "1", "0.4", "-3", "12,000", "1e9", "nan", "hills", "2 *", "Ærø <b>", "[1, 2]", '"'];
/** These leave the recipe, or start long work. */
const AVOIDED = /^(Battle map|Render this view|Choose a file)$/;

test("random actions give no page error and no dead end, and can all be undone", async ({ editor, page }) => {
  const generator = xoroshiro128plus(Number(process.env.LANDWRIGHT_SEED ?? 1));
  const below = (count: number) => uniformInt(generator, 0, count - 1);
  const pick = <Item>(items: Item[]) => items[below(items.length)];
  const anywhere = () => [below(980), 80 + below(640)];
  const dialog = page.locator("dialog[open]");

  /** The middle of one of the matching elements that a click would reach. */
  const find = async (selector: string) => {
    const found = await page.locator(selector).evaluateAll((elements) =>
      elements.flatMap((element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        const at = [x + width / 2, y + height / 2];
        const name = (element.ariaLabel ?? element.textContent).trim();
        return element.contains(document.elementFromPoint(at[0], at[1])) ? [{ at, name }] : [];
      }),
    );
    const usable = found.filter(({ name }) => !AVOIDED.test(name));
    return usable.length ? pick(usable).at : null;
  };
  const click = async (selector: string) => {
    const at = await find(selector);
    if (at) await page.mouse.click(at[0], at[1], { clickCount: below(8) ? 1 : 2 });
    return at;
  };
  const acts = [
    () => click("header button:enabled, nav button"),
    () => click("main button:enabled"),
    () => click("main button:enabled"),
    () => click("aside button, aside [type=range], aside [type=checkbox]"),
    () => click("g.town, g.feature, rect, [data-node] b"),
    () => editor.stroke(Array.from({ length: 1 + below(3) }, anywhere)),
    () => page.mouse.wheel(0, below(600) - 300),
    () => page.keyboard.press(pick(KEYS)),
    async () => {
      if (!(await click("aside input:not([type]), aside textarea"))) return;
      await page.keyboard.press("Control+a");
      await page.keyboard.insertText(pick(TEXTS));
      await page.keyboard.press("Enter");
    },
    async () => {
      if (!(await click("select"))) return;
      for (const key of [pick(["ArrowDown", "ArrowUp"]), "Enter"]) await page.keyboard.press(key);
    },
  ];
  const undo = async () => {
    await editor.button("Undo").click({ force: true });
    await page.waitForTimeout(30);
  };

  await editor.openText(COUNTRY);
  await editor.settled();
  for (let done = 1; done <= ACTIONS; done++) {
    await ((await dialog.count()) ? page.keyboard.press("Escape") : pick(acts)());
    if (done % ROUND) continue;
    await expect(async () => {
      await page.keyboard.press("Escape");
      await page.getByRole("tab", { name: "Map" }).click({ timeout: 1000 });
      for (const name of ["Dismiss", "World"])
        if (await editor.button(name).count()) await editor.button(name).first().click({ timeout: 1000 });
      if (await page.locator(".banners [role=alert]").count()) await undo();
      await expect(page.locator(".banners [role=alert]")).toHaveCount(0, { timeout: 50 });
      await expect(editor.button("Export")).toBeEnabled({ timeout: 50 });
    }).toPass({ timeout: 90_000, intervals: [50] });
  }
  let steps = 0;
  for (; await editor.button("Undo").isEnabled(); steps++) await undo();
  console.log(`${ACTIONS} actions left ${steps} steps to undo`);
  await editor.save();
  expect(editor.read()).toBe(COUNTRY);
});

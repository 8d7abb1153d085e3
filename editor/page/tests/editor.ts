// The real program in a folder of its own, and the acts that tests share.

import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parse } from "smol-toml";

export const PROGRAM = path.resolve(
  import.meta.dirname,
  "../../..",
  process.env.LANDWRIGHT_BIN ?? "target/debug/landwright",
);

export const HILLS = `# Low hills.
format = 1
seed = 3   # lucky

[world]
extent = 4000

[nodes.hills]  # the first
op = "simplex"
wavelength = 1500
amplitude = 1e2   # metres

[nodes.preview]
op = "relief"
height = "hills"

[outputs]
height = "hills"
preview = "preview"
`;

export const COUNTRY = `format = 1
world.extent = 60000

[nodes]
hills = { op = "simplex", wavelength = 30000, amplitude = 300, octaves = 5 }
land = { op = "rivers", height = "hills + 400", resolution = 64 }
towns = { op = "settlements", height = "land", rivers = "land", count = 12, capitals = 2, towns = 3, resolution = 96 }
realms = { op = "realms", atlas = "towns" }
sites = { op = "sites", atlas = "realms", ruins = 2, caves = 0 }
names = { op = "names", atlas = "sites" }

[outputs]
height = "land"
settlements = "names"
sites = "names"
`;

/** An elevation file, whose northern half is at 700 m and the rest at 200 m. */
export const STEP = [
  ...["ncols 64", "nrows 64", "xllcorner 500000", "yllcorner 4000000", "cellsize 30"],
  ...Array.from({ length: 64 }, (_, row) =>
    Array(64)
      .fill(row < 32 ? 700 : 200)
      .join(" "),
  ),
].join("\n");

function files(folder: string) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return new Map(
    names
      .filter((name) => fs.statSync(path.join(folder, name)).isFile())
      .map((name) => [name, fs.readFileSync(path.join(folder, name))]),
  );
}

export class Editor {
  readonly folder: string;
  server?: ChildProcess;
  url = "";

  constructor(
    readonly page: Page,
    readonly home: string,
    readonly stateHome: string,
  ) {
    this.folder = path.join(home, "work");
    fs.mkdirSync(this.folder, { recursive: true });
  }

  async serve(...args: string[]) {
    const port = this.url ? new URL(this.url).port : "0";
    this.server = spawn(PROGRAM, ["edit", ...args, "--port", port, "--no-open"], {
      cwd: this.folder,
      env: { ...process.env, XDG_STATE_HOME: this.stateHome },
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.url = /http\S+/.exec(String(await once(this.server.stdout!, "data")))![0];
  }

  async open(...args: string[]) {
    await this.serve(...args);
    await this.page.goto(this.url);
  }

  async openText(text: string) {
    this.write("my.toml", text);
    await this.open("my.toml");
  }

  async kill() {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
  }

  run(...args: string[]) {
    return execFileSync(PROGRAM, args, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  /** Expects `generate` to write just the bytes that a folder holds. */
  expectBuilds(folder: string, ...args: string[]) {
    this.run("generate", ...args, "--out", `cli-${folder}`);
    const [ours, theirs] = [folder, `cli-${folder}`].map((name) => files(path.join(this.folder, name)));
    expect([...ours.keys()]).toEqual([...theirs.keys()]);
    const differing = [...ours].filter(([name, bytes]) => !bytes.equals(theirs.get(name)!));
    expect(differing.map(([name]) => name)).toEqual([]);
  }

  /** The value of a layer under a point of the window. */
  async reading(layer: string, [x, y]: number[]) {
    await this.page.mouse.move(0, 0);
    await this.page.mouse.move(x, y);
    const readout = this.page.getByTestId("readout");
    await expect(readout).toHaveAttribute("aria-busy", "false");
    const [, number] = new RegExp(`${layer}\\s+([-−\\d,.]+)`).exec(await readout.innerText())!;
    return Number(number.replaceAll(",", "").replace("−", "-"));
  }

  read(name = "my.toml") {
    return fs.readFileSync(path.join(this.folder, name), "utf8");
  }

  write(name: string, text: string) {
    fs.writeFileSync(path.join(this.folder, name), text);
  }

  button(name: string) {
    return this.page.getByRole("button", { name, exact: true });
  }

  view(name = "Map") {
    return this.page.getByRole("application", { name });
  }

  async settled(name = "Map") {
    await this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    await expect(this.view(name)).toHaveAttribute("aria-busy", "false", { timeout: 200_000 });
  }

  /** Does something, and waits for the map to show its result. */
  async repaints(act: () => Promise<unknown>) {
    await expect(this.view()).not.toHaveAttribute("data-stamp", "");
    const stamp = (await this.view().getAttribute("data-stamp"))!;
    await act();
    await expect(this.view()).not.toHaveAttribute("data-stamp", stamp);
  }

  card(node: string) {
    return this.page.locator(`[data-node="${node}"]`);
  }

  async showGraph() {
    if ((await this.button("Graph").getAttribute("aria-pressed")) === "false")
      await this.button("Graph").click();
    await this.button("Show the whole graph").click();
  }

  async select(node: string) {
    await this.showGraph();
    await this.card(node).locator("b").click();
  }

  async enter(label: string, text: string) {
    await this.page.getByLabel(label, { exact: true }).fill(text);
    await this.page.keyboard.press("Enter");
  }

  async stroke(points: number[][]) {
    const { mouse } = this.page;
    await mouse.move(points[0][0], points[0][1]);
    await mouse.down();
    for (const [x, y] of points.slice(1)) await mouse.move(x, y, { steps: 4 });
    await mouse.up();
  }

  async drop(name: string, text: string, others: Record<string, string> = {}) {
    const dataTransfer = await this.page.evaluateHandle(
      (files) => {
        const transfer = new DataTransfer();
        for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
        return transfer;
      },
      { [name]: text, ...others },
    );
    await this.page.dispatchEvent("body", "drop", { dataTransfer });
  }

  /** From a card's first output, to the input that a menu then offers. */
  async wire(from: string, to: string, input: string) {
    await this.showGraph();
    await this.card(from).locator(".source").first().hover();
    await this.page.mouse.down();
    await this.page.mouse.move(...((await middle(this.card(to).locator("b"))) as [number, number]), {
      steps: 4,
    });
    await this.page.mouse.up();
    await this.choose(input);
  }

  async choose(name: string) {
    await this.page.locator("[role=option]").getByText(name, { exact: true }).click();
  }

  /** Returns the file's tables. */
  async save(name = "my.toml") {
    await this.page.keyboard.press("Control+s");
    await expect(this.page.getByText("Saved", { exact: true })).toBeVisible();
    return JSON.parse(JSON.stringify(parse(this.read(name))));
  }

  /** `place` is as in the address bar. */
  async flyTo(place: string) {
    await this.page.evaluate((place) => (location.hash = place), place);
    await this.page.getByRole("tab", { name: "3D" }).click();
    await this.settled("3D view");
  }

  /** The 3D view's pixels, without what floats over them. */
  async picture() {
    return this.view("3D view").screenshot({ style: ".float { visibility: hidden }" });
  }
}

export async function middle(locator: Locator) {
  await locator.waitFor();
  const { x, y, width, height } = (await locator.boundingBox())!;
  return [x + width / 2, y + height / 2];
}

export const test = base.extend<{ editor: Editor }>({
  editor: async ({ page }, use) => {
    const root = fs.mkdtempSync(path.join(os.tmpdir(), "landwright-"));
    const editor = new Editor(page, path.join(root, "home"), path.join(root, "state"));
    const faults: unknown[] = [];
    page.on("pageerror", (fault) => faults.push(fault));
    page.on(
      "console",
      (message) => /THREE|Content Security/.test(message.text()) && faults.push(message.text()),
    );
    page.on(
      "request",
      (request) =>
        /^http/.test(request.url()) &&
        !request.url().startsWith(new URL("/", editor.url).href) &&
        faults.push(request.url()),
    );
    await use(editor);
    await editor.kill();
    fs.rmSync(root, { recursive: true });
    expect(faults).toEqual([]);
  },
});

export { expect };

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { Editor, expect, HILLS, PROGRAM, test } from "./editor";

const UPGRADE = {
  Connection: "Upgrade",
  Upgrade: "websocket",
  "Sec-WebSocket-Version": "13",
  "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
};

/** It always goes to the test's own server, whatever the headers say. Only a relative path gets the token. */
function status(url: string, method: string, path: string, headers: Record<string, string> = {}) {
  return new Promise((resolve, reject) => {
    const request = http.request(url, {
      method,
      path: path.replace(/^(?!\/)/, new URL(url).pathname),
      headers,
      agent: false,
    });
    const answer = (reply: http.IncomingMessage) => {
      resolve(reply.statusCode);
      reply.socket.destroy();
    };
    request.on("response", answer).on("upgrade", answer).on("error", reject).end();
  });
}

test("a foreign Host or Origin is refused", async ({ editor }) => {
  await editor.serve("hills");
  const { origin, port } = new URL(editor.url);
  const foreign = [
    { Host: `other.test:${port}` },
    { Host: `127.0.0.1.other.test:${port}` },
    { Origin: "http://other.test" },
    { Origin: "null" },
    { Origin: `${origin}0` },
  ];
  for (const [method, route, own, wanted] of [
    ["GET", "", {}, 200],
    ["GET", "socket", UPGRADE, 101],
    ["PUT", "files/a.txt", {}, 200],
  ] as const) {
    for (const headers of foreign)
      expect(await status(editor.url, method, route, { ...own, ...headers })).toBe(403);
    expect(await status(editor.url, method, route, { ...own, Origin: origin })).toBe(wanted);
  }
});

test("nothing answers without the token, and a bookmark finds its own editor again", async ({
  editor,
  page,
  context,
}) => {
  await editor.openText(HILLS);
  const other = new Editor(await context.newPage(), editor.home, editor.stateHome);
  try {
    await other.open("other.toml");
    const { origin, pathname } = new URL(editor.url);
    expect(pathname).toMatch(/^\/[0-9a-f]{32}\/$/);
    for (const start of ["/", "//", `${pathname.slice(0, -2)}/`, new URL(other.url).pathname])
      for (const [method, route, headers] of [
        ["GET", "", {}],
        ["GET", "licences.txt", {}],
        ["GET", "socket", UPGRADE],
        ["PUT", "files/a.txt", {}],
      ] as const)
        expect(await status(editor.url, method, start + route, headers)).toBe(403);
    expect(fs.readdirSync(editor.folder)).toEqual(["my.toml"]);

    const bookmark = page.url();
    await editor.kill();
    await editor.serve("my.toml");
    for (const address of [bookmark, `${origin}/#place`]) {
      await page.goto(address);
      await expect(page.getByRole("heading", { name: "my.toml" })).toBeVisible();
    }
    expect(page.url()).toBe(`${bookmark}#place`);
    await other.page.goto(new URL(other.url).origin);
    await expect(other.page).toHaveTitle(/other.toml/);
    expect(await context.cookies()).toEqual([]);

    await page.evaluate(() => localStorage.clear());
    await page.goto(origin);
    await expect(page.getByRole("heading")).toContainText("lacks its token");
  } finally {
    await other.kill();
  }
});

test("the browser is started on a private file, so that no list of processes shows the token", async ({
  editor,
  page,
}) => {
  test.skip(process.platform !== "linux");
  const [opener, record] = ["xdg-open", "arguments"].map((name) => path.join(editor.home, name));
  fs.writeFileSync(opener, `#!/bin/sh\nprintf %s "$*" > "$HOME/arguments"\n`, { mode: 0o755 });
  fs.writeFileSync(record, "");
  const env = { HOME: editor.home, PATH: editor.home };
  editor.server = spawn(PROGRAM, ["edit", "--port", "0"], { cwd: editor.folder, env });
  editor.url = /http\S+/.exec(String(await once(editor.server.stdout!, "data")))![0];
  await expect.poll(() => fs.readFileSync(record, "utf8")).toMatch(/^\/.*landwright-editor-\d+\.html$/);
  const launcher = fs.readFileSync(record, "utf8");
  expect(fs.statSync(launcher).mode & 0o077).toBe(0);
  await page.goto(pathToFileURL(launcher).href, { waitUntil: "commit" });
  await expect(page).toHaveURL(editor.url);
  await expect(editor.button("Island")).toBeVisible();
});

test("nothing outside the folder is read or written", async ({ editor, page }) => {
  fs.writeFileSync(path.join(editor.home, "other.toml"), HILLS);
  await editor.openText(`${HILLS}\n[nodes.other]\nop = "recipe"\npath = "../other.toml"\n`);
  await editor.showGraph();
  await expect(editor.card("other")).toContainText("keeps within the recipe's folder");
  await editor.button("Export").click();
  await editor.button("Save and export").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("keeps within");
  await page.getByLabel("Folder").fill("../out");
  await editor.button("Save and export").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Cannot export to ../out");
  expect(await status(editor.url, "PUT", "files/..%2Fa.txt")).toBe(400);
  expect(await status(editor.url, "GET", "../other.toml")).toBe(404);
  expect(fs.readdirSync(editor.home, { recursive: true }).sort()).toEqual([
    "other.toml",
    "work",
    "work/my.toml",
  ]);
});

test("requests past the limits are refused", async ({ editor, page }) => {
  await editor.openText(HILLS);
  expect(await status(editor.url, "PUT", "files/a.tif", { "Content-Length": String(2 ** 30 + 1) })).toBe(413);
  const answers = await page.evaluate(async () => {
    const ask = (call: object) =>
      new Promise((resolve) => {
        const socket = new WebSocket(`ws://${location.host}${location.pathname}socket`);
        socket.onopen = () => socket.send(JSON.stringify({ id: 1, ...call }));
        socket.onclose = () => resolve("closed");
        socket.onmessage = async ({ data }) => {
          const text = await data.slice(4).text();
          if (text.startsWith('{"id"')) resolve(JSON.parse(text).fault?.message);
        };
      });
    const typed = (bytes: number) => ({ call: "change", changes: [{ do: "text", text: "#".repeat(bytes) }] });
    const window = { size: 4096, x: 0, y: 0, width: 1025, height: 1 };
    return [
      await ask({ call: "picture", stamp: "", window }),
      await ask(typed(5 << 20)),
      await ask(typed(17 << 20)),
    ];
  });
  expect(answers).toEqual([expect.stringContaining("limits"), expect.stringContaining("4 MiB"), "closed"]);
  await expect(editor.button("Undo")).toBeDisabled();
});

test("HTML in names and comments stays text", async ({ editor, page }) => {
  const html = "<img class=stray src=x><b class=stray>&amp;";
  const atlas = editor.run("new", "atlas").replace(/^#.*/, `# ${html}`);
  await editor.openText(
    `${atlas}\n[nodes.towns.edits]\nnew = { add = true, kind = "capital", name = "${html}", at = [120000, 120000] }\n`,
  );
  await expect(page.locator("aside")).toContainText(html);
  await expect(editor.button(html)).toContainText(html);
  await page.getByLabel("Layer").selectOption("map");
  await expect(editor.view("Sheet")).toContainText(html);
  await expect(page.locator(".stray")).toHaveCount(0);
  editor.write("my.toml", `${HILLS}\n[nodes."${html}"]\nop = "${html}"\n`);
  await expect(page.getByRole("alert")).toContainText(html);
  await expect(page.locator(".stray")).toHaveCount(0);
});

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Piscina } from "piscina";
import { botTask, think } from "../../bots/bot.ts";
import { localMatch } from "../../rules/local-match.ts";
import { Machine } from "../../rules/machine.ts";
import { threadEntry } from "../../server/package.ts";
import { versionOf, editionOf } from "../../rules/contract.ts";
import * as builtIn from "../../games/index.ts";
import { loadCatalog } from "../../server/loader/catalog.ts";
import { shareGame } from "../../server/loader/threads.ts";
import { buildSite, useBrowser } from "../support/browser.ts";
import { startedMatch } from "../support/sdk.ts";
import { runCli, testServer, type TestServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";

const CONNECT_FOUR = fileURLToPath(new URL("../../examples/connect-four/game.ts", import.meta.url));

/** In a folder with no package.json and no node_modules. Returns the first file's path. */
function write(files: Record<string, string>) {
  const folder = tempFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return join(folder, Object.keys(files)[0]);
}

/** Each move adds `step`, and 6 wins. */
const counting = (version: number, step: number, more = "") => `
  import { defineGame, schema, t, turnRules } from "roomwright";
  import { z } from "zod";
  export const v${version} = defineGame({
    name: "counting",
    rules: turnRules({
      version: ${version},
      seats: 1,
      move: z.literal("add"),
      setup: () => ({ total: 0 }),
      shared: (world: { total: number }) => world,
      moves: () => ["add"],
      play: (world) => void (world.total += ${step}),
      next: ({ total }) => (total >= 6 ? { winners: [0] } : { wait: [0] }),
    }),
    schema: { shared: schema({ total: t.uint8() }) },
    ${more}
  });`;

describe("a game file", function () {
  this.timeout(300_000);

  const FAULTS: [string, Record<string, string>, RegExp][] = [
    [
      "does not compile",
      { "game.ts": "\nexport const = 1;" },
      /it does not compile\.\n[^]*game\.ts:2:14/,
    ],
    [
      "exports no game",
      { "game.ts": "export const rules = {};" },
      /it exports no game \(it exports rules\)/,
    ],
    ["lacks an import", { "game.ts": 'import "./deck.ts";' }, /Could not resolve .*deck\.ts/],
    [
      "throws",
      { "game.ts": 'throw new Error("no deck");' },
      /it throws when loaded\.\nError: no deck\n.*game\.ts:1/,
    ],
    [
      "has a view that does not compile",
      {
        "game.ts": counting(1, 1, 'view: () => import("./view.ts")'),
        "view.ts": "export default {",
      },
      /it does not compile for browsers\.\n[^]*view\.ts:1/,
    ],
  ];
  for (const [what, files, cause] of FAULTS) {
    it(`that ${what} is refused with its name and the cause`, async () => {
      const file = write(files);
      await assert.rejects(loadCatalog([file], { drawn: true }), (error: Error) => {
        assert.equal(error.name, "Refusal");
        assert.ok(error.message.startsWith(`${file}: `), error.message);
        assert.match(error.message, cause);
        return true;
      });
    });
  }

  it("that is missing stops the command with one line", async () => {
    const run = await runCli(["serve", "--game", "nowhere.ts"], {}, tempFolder());
    assert.deepEqual(
      [run.code, run.stderr],
      [1, "roomwright: nowhere.ts: there is no such file.\n"],
    );
  });

  it("may not take a built-in game's name", async () => {
    const file = write({ "game.ts": counting(1, 1).replace('"counting"', '"wolf"') });
    await assert.rejects(
      loadCatalog([file, builtIn.wolf]),
      /named "wolf", in .*game\.ts and in Roomwright/,
    );
  });

  it("is loaded again by a bot's thread", async () => {
    const { game } = (await loadCatalog([CONNECT_FOUR])).get("connect-four")!;
    const { header, entries } = localMatch(game).journal;
    const machine = new Machine(game.rules, header);
    machine.replay(entries);
    const task = botTask(game, machine, 0, "easy");
    const thread = new URL("../../server/bots/thread.ts", import.meta.url);
    const pool = new Piscina({ ...threadEntry(thread.href), maxThreads: 1 });
    const move = await pool
      .run({ ...shareGame(game), task, until: Infinity })
      .finally(() => pool.destroy());
    assert.deepEqual(move, think(game, task));
  });

  it("has on its card the players that it declares, or else those of its default options", async () => {
    const silent = { ...builtIn.oneleft, players: undefined };
    const catalog = await loadCatalog([builtIn.tictactoe, silent]);
    assert.deepEqual(catalog.get("tictactoe")!.info.players, { min: 1, max: 8 });
    assert.deepEqual(catalog.get("oneleft")!.info.players, { min: 2, max: 2 });
  });

  it("of Connect Four has about fifty lines", () => {
    assert.ok(readFileSync(CONNECT_FOUR, "utf8").trimEnd().split("\n").length <= 55);
  });

  it("that is built in keeps every earlier version", () => {
    for (const game of Object.values(builtIn)) {
      for (let version = 1; version <= versionOf(game.rules); version++) {
        assert.ok(editionOf<any>(game, version), `${game.name} lacks version ${version}`);
      }
    }
  });

  describe("in a browser", () => {
    const browser = useBrowser();
    let server: TestServer | undefined;
    let site: string;
    before(async () => void (site = await buildSite()));
    afterEach(() => server?.stop());

    it("is drawn by its own view and styles", async () => {
      server = await testServer({ games: [CONNECT_FOUR], site });
      const page = await browser.newPage();
      await page.goto(`${server.url}/play/connect-four?level=easy`);
      await page.getByRole("button", { name: "Column 4", disabled: false }).click();
      await page.locator(".connect-four span", { hasText: "●" }).waitFor();
      assert.equal(
        await page.locator(".connect-four").evaluate((e) => getComputedStyle(e).display),
        "grid",
      );
    });

    it("finishes and replays a match by its earlier rules, and without them shows the result", async () => {
      const data = tempFolder();
      const first = write({ "v1.ts": counting(1, 2) });
      const listing = `export * from "./v1.ts"; import { v1 } from "./v1.ts"; ${counting(2, 1, "earlier: [v1]")}`;
      const second = write({ "game.ts": listing, "v1.ts": counting(1, 2) });
      const third = write({ "game.ts": counting(2, 1) });
      async function serve(file: string) {
        await server?.stop();
        const limits = { setAsideMs: 100 };
        return (server = await testServer({ games: [file], data, site, limits })).url;
      }

      let url = await serve(first);
      const page = await browser.newPage();
      await page.goto(`${url}/play/counting`);
      await page.getByRole("button", { name: "add" }).click();
      await page.locator(".generic-view dd", { hasText: "2" }).waitFor();
      const id = page.url().split("/").at(-1)!;
      const stored = await page.evaluate(() => localStorage.getItem("roomwright.identity")!);
      await page.addInitScript(
        (guest) => localStorage.setItem("roomwright.identity", guest),
        stored,
      );
      const forsaken = await startedMatch(url, "counting", 1);

      url = await serve(second);
      await page.goto(`${url}/m/${id}`);
      await page.getByRole("button", { name: "add" }).click();
      await page.locator(".generic-view dd", { hasText: "4" }).waitFor();
      // A second click so soon, in the same place, would be taken for a double one.
      await page.getByRole("button", { name: "add" }).press("Enter");
      await page.getByText("You win").first().waitFor();
      await page.goto(`${url}/m/${id}?replay`);
      await page.getByRole("slider").press("End");
      await page.locator(".generic-view dd", { hasText: "6" }).waitFor();
      const [fresh] = (await startedMatch(url, "counting", 1)).rooms;
      await fresh.request("move", { move: "add" });
      await until(() => fresh.state.shared.total === 1);

      url = await serve(third);
      await until(
        async () => (await (await fetch(`${url}/api/matches/${forsaken.id}`)).json()).outcome,
      );
      await page.goto(`${url}/m/${forsaken.id}`);
      await page.getByText("No server could run the match any more").waitFor();
      await page.goto(`${url}/m/${id}`);
      await page.getByRole("heading", { name: "wins" }).waitFor();
      await page.getByRole("link", { name: "Download" }).waitFor();
      const replay = await (await fetch(`${url}/api/matches/${id}/replay`)).text();
      assert.equal(JSON.parse(replay.split("\n")[0]).version, 1);
    });
  });
});

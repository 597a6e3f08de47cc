import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { matchMaker } from "@colyseus/core";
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
import { adding, writeFiles as write } from "../support/game-files.ts";
import { runCli, testServer, type TestServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";

const CONNECT_FOUR = fileURLToPath(new URL("../../examples/connect-four/game.ts", import.meta.url));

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
        "game.ts": adding(1, { game: 'view: () => import("./view.ts")' }),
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
    const file = write({ "game.ts": adding(1).replace('"adding"', '"wolf"') });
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
    const thread = import.meta.resolve("../../server/bots/thread.ts");
    const pool = new Piscina({ ...threadEntry(thread), maxThreads: 1 });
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

    it("with private rules is played and replayed by a page that never gets them", async () => {
      const above = 'const ANSWER = "harpsichord";';
      const file = write({ "game.ts": adding("ANSWER.length - 8", { above }) });
      server = await testServer({ games: [file], site });
      const page = await browser.newPage();
      const fetched: Promise<string>[] = [];
      page.on("response", (response) => fetched.push(response.text().catch(() => "")));
      await page.goto(`${server.url}/play/adding`);
      await page.getByRole("button", { name: "add" }).click();
      await page.locator(".generic-view dd", { hasText: "3" }).waitFor();
      await page.getByRole("button", { name: "add" }).press("Enter");
      await page.getByText("You win").first().waitFor();
      await page.goto(`${page.url()}?replay&t=0`);
      await page.locator(".generic-view dd", { hasText: "0" }).waitFor();
      await page.getByLabel("Seen by").selectOption("0");
      await page.getByRole("button", { name: "Play", exact: true }).click();
      await page.locator(".generic-view dd", { hasText: "6" }).waitFor();
      assert.equal(await page.getByRole("button", { name: "Check this" }).count(), 0);
      assert.doesNotMatch((await Promise.all(fetched)).join(), /harpsichord/);
    });

    it("plays on across deploys, each match with the rules and the view of its own build", async () => {
      const drawing = (word: string) => `import { h } from "roomwright/client";
        export default { mount(element, match) {
          const button = element.appendChild(h("button", { onclick: () => match.move("add") }));
          const draw = () => (button.textContent = "${word} " + match.view.shared.total);
          draw();
          return { destroy: match.onChange(draw) };
        } };`;
      const game = 'publicRules: true, view: () => import("./view.ts")';
      const [old, next] = [2, 1].map((step) =>
        write({ "game.ts": adding(step, { game }), "view.ts": drawing(`By ${step}:`) }),
      );
      const data = tempFolder();
      server = await testServer({ games: [old], data, site });
      const { url, port } = server;
      const page = await browser.newPage();
      const button = (name: string) => page.getByRole("button", { name });
      await page.goto(`${url}/play/adding`);
      await button("By 2: 0").click();
      await button("By 2: 2").waitFor();
      const id = page.url().split("/").at(-1)!;

      await server.stop();
      server = await testServer({ games: [next], data, site, port });
      await until(() => matchMaker.getLocalRoomById(id)?.clients.length, 60_000);
      await button("By 2: 2").press("Enter");
      await button("By 2: 4").press("Space");
      await page.getByText("You win").first().waitFor();

      // The page still has the list of games from before the deploy.
      await page.evaluate(() => {
        document.body
          .appendChild(Object.assign(document.createElement("a"), { href: "play/adding" }))
          .click();
      });
      await button("By 1: 0").press("Enter");
      await button("By 1: 1").waitFor();

      await page.goto(`${url}/m/${id}?replay`);
      await page.getByRole("slider").press("End");
      await button("By 2: 6").waitFor();

      await page.route("**/games/view-*.js", (route) =>
        route.fulfill({ contentType: "text/javascript", body: "export {" }),
      );
      await page.reload();
      await page.getByRole("slider").press("End");
      await page.locator(".generic-view dd", { hasText: "6" }).waitFor();

      // Without even its rules, the server plays it.
      await page.route("**/games/games-*.js", (route) => route.abort());
      await page.reload();
      await page.getByRole("slider").press("End");
      await page.locator(".generic-view dd", { hasText: "6" }).waitFor();
    });
  });
});

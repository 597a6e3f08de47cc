import assert from "node:assert/strict";
import { nuggets } from "../../../../games/nuggets/game.ts";
import { localMatch } from "../../../../rules/testing.ts";
import { mapFile, spawnNuggets, useClassicClients } from "../terminal/classic-client.ts";
import { lingering } from "../../../client/site/site.ts";
import { buildSite, PHONE, useBrowser } from "../../../support/browser.ts";
import { testServer, type TestServer } from "../../../support/server.ts";
import { until } from "../../../support/until.ts";

const CORRIDOR = `${".".repeat(40)}\n`;
const TWO_CELLS = "+--+ +--+\r\n|..| |..|\r\n|..| +--+\r\n+--+\r\n";
const NOTE_MS = 2500;
const SMALL = { viewport: { width: 800, height: 480 } };

const dungeonOf = (page) => page.getByRole("img", { name: /^The dungeon\. You are at/ });
const columnOf = async (page) =>
  Number(/column (\d+)/.exec(await dungeonOf(page).getAttribute("aria-label"))![1]);

/** The first seed whose match of two in the corridor suits the test. */
function seedWhere(suits: (world) => boolean) {
  return Array.from({ length: 500 }, (_, index) => String(index)).find((seed) =>
    suits(localMatch(nuggets, { options: { mapText: CORRIDOR }, seats: 2, seed }).world),
  )!;
}

describe("Nuggets in a browser", () => {
  const browser = useBrowser();
  const classic = useClassicClients();
  let server: TestServer;
  let site: string;

  before(async function () {
    this.timeout(180_000);
    site = await buildSite();
    server = await testServer({ games: [nuggets], site });
  });
  after(() => server?.stop());

  it("plays to the scoreboard against a UDP client", async () => {
    const seed = seedWhere(({ players: [a, b], piles }) => {
      return a.at < b.at && piles.some(({ at }) => at < a.at) && piles.some(({ at }) => at > b.at);
    });
    const host = await spawnNuggets(mapFile(CORRIDOR), seed, "--site", site);
    const terminal = await classic(host.udpPort, "PLAY terminal");
    await terminal.skipTo("DISPLAY");
    const page = await browser.newPage(SMALL);
    await page.goto(`${host.url}/m/${host.match}`);
    await page.getByText("Player B has 0 nuggets (250 nuggets unclaimed).").waitFor();
    await until(async () => terminal.display.indexOf("B") + 1 === (await columnOf(page)));

    await page.keyboard.press("Shift+ArrowRight");
    const [, unclaimed] = /^GOLD 0 0 (\d+)$/.exec(await terminal.skipTo("GOLD"))!;
    assert.ok(Number(unclaimed) < 250);
    await until(() => terminal.display.endsWith("B\n"));
    terminal.send("KEY H");
    terminal.send("KEY L");

    const scoreboard = await terminal.skipTo("QUIT");
    const rows = /^QUIT GAME OVER:\nA +(\d+) terminal\nB +(\d+) (.+)\n$/.exec(scoreboard)!;
    const [, a, b, name] = rows;
    assert.equal(Number(a) + Number(b), 250);
    await page.getByText(`Player B has ${b} nuggets (0 nuggets unclaimed).`).waitFor();
    const shown = page.getByRole("list", { name: "Scores" }).getByRole("listitem");
    assert.deepEqual((await shown.allTextContents()).sort(), [`Aterminal${a}`, `B${name}${b}`]);
    assert.equal(await host.exited, 0);
    assert.ok(host.stdout.endsWith(scoreboard.slice("QUIT ".length)));
  });

  it("steps before the server answers, and walks and sprints by touch", async () => {
    const seed = seedWhere(({ players: [{ at }], piles }) => {
      return at > 8 && at < 30 && piles.some((pile) => pile.at < at - 1);
    });
    const plan = { options: { mapText: CORRIDOR }, seed, start: true };
    const page = await browser.newPage(PHONE);
    await page.addInitScript(lingering(NOTE_MS));
    await page.goto(`${server.url}/m/${await server.openMatch("nuggets", plan)}`);
    const start = await columnOf(page);

    // Nothing can arrive from the server within one task.
    const labels = await dungeonOf(page).evaluate((canvas) =>
      Array.from("hlhlhlhlhlhlh", (key) => {
        for (const type of ["keydown", "keyup"]) {
          dispatchEvent(new KeyboardEvent(type, { key, code: `Key${key.toUpperCase()}` }));
        }
        return canvas.ariaLabel!;
      }),
    );
    assert.match(labels[0], new RegExp(`column ${start - 1}\\.`));
    // With twelve keys unanswered the link counts as stalled, and the thirteenth is not taken.
    assert.match(labels[12], new RegExp(`column ${start}\\.`));
    await page.keyboard.press("x");
    await page.getByText("unknown keystroke").waitFor();

    const pad = (await page.locator(".nuggets-pad").boundingBox())!;
    await page.mouse.move(pad.x + pad.width - 10, pad.y + pad.height / 2);
    await page.mouse.down();
    await until(async () => (await columnOf(page)) > start + 1);
    await page.mouse.up();

    await page.mouse.move(100, 300);
    await page.mouse.down();
    await page.mouse.move(200, 305);
    await page.mouse.up();
    await until(async () => (await columnOf(page)) === 40);
  });

  it("keeps a place for the map's picture, so that nothing moves when it comes", async () => {
    const page = await browser.newPage(SMALL);
    await page.clock.install({ time: 0 });
    // The clock runs until it is paused, and cannot be paused in its past.
    await page.clock.pauseAt(3_600_000);
    await page.goto(`${server.url}/g/nuggets`);
    const before = await page.locator(".starts").boundingBox();
    assert.equal(await page.locator(".preview > *").count(), 0);
    await page.clock.resume();
    await page.locator(".preview > *").first().waitFor();
    assert.deepEqual(await page.locator(".starts").boundingBox(), before);
  });

  it("previews a pasted or uploaded map, or says what is wrong with it, and plays on it", async () => {
    const page = await browser.newPage(SMALL);
    await page.goto(`${server.url}/g/nuggets`);
    await page.locator("summary", { hasText: "Your own map" }).click();
    await page.getByRole("textbox", { name: "Your own map" }).fill("...\n.\t.");
    await page.getByText("Line 2, column 2 of the map: a tab is not a map character").waitFor();

    const buffer = Buffer.from(`\ufeff${TWO_CELLS}`, "utf16le");
    const file = { name: "cellar.txt", mimeType: "text/plain", buffer };
    await page.getByLabel("Upload: Your own map").setInputFiles(file);
    await page.getByText("4 rows, 9 columns, up to 2 players.").waitFor();
    await page.getByText("Line 2, column 7 of the map: this part is cut off").waitFor();
    assert.equal(await page.getByRole("img", { name: "The map" }).getAttribute("width"), "9");

    await page.getByRole("button", { name: "Play now" }).click();
    await page.locator('.nuggets-zoom canvas[width="9"]').waitFor({ state: "attached" });
    assert.equal(await page.locator(".nuggets-zoom bdi").textContent(), "The host’s map");
  });
});

import assert from "node:assert/strict";
import { EXTENT, spotOf } from "../../games/oneleft/view/layout.ts";
import { squareAt } from "../../games/oneleft/rules/board.ts";
import { cellAt, pointOf } from "../../games/tictactoe/rules/cube.ts";
import { NO_PICTURES } from "../client/site/site.ts";
import { buildSite, DESKTOP, PHONE, useBrowser } from "../support/browser.ts";
import { spawnServer } from "../support/server.ts";

/** Small, since a software renderer pays for each pixel. */
const WINDOW = { ...DESKTOP, viewport: { width: 960, height: 600 } };
const STILL = { reducedMotion: "reduce" };

/** The shortest game of One Left, which the second player wins. */
const SIX_JUMPS = ["d2 d4", "d5 d3", "b4 d4", "e4 c4", "g4 e4", "d7 d5"].map((jump) =>
  jump.split(" "),
);

const shows = (page, text) => page.locator(".turn-bar", { hasText: text }).waitFor();
const button = (page, name) => page.getByRole("button", { name, exact: true });
const square = (page, cell) => page.locator(`[data-cell="${cell}"]`);
const cursorOf = async (page) => Number(await page.locator(".cursor").getAttribute("data-cell"));

/** The page drops its messages after a few seconds, so they are kept as they appear. */
function keepMessages() {
  window.told = [];
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      if (!target.matches?.("#announcements[aria-live], .toasts[role=status]")) continue;
      for (const { textContent } of addedNodes) window.told.push(textContent);
    }
  }).observe(document, { childList: true, subtree: true });
}

function told(page, text) {
  return page.waitForFunction((part) => window.told.some((line) => line.includes(part)), text, {
    polling: 20,
  });
}

async function press(page, keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function markByKeys(page, cell) {
  await shows(page, "Your turn");
  const [from, to] = [pointOf(4, await cursorOf(page)), pointOf(4, cell)];
  for (const [axis, down, up] of ["xad", "ysw", "zqe"]) {
    const by = to[axis] - from[axis];
    await press(page, (by < 0 ? down : up).repeat(Math.abs(by)));
  }
  await page.keyboard.press("Enter");
  await square(page, cell).locator("i").waitFor();
}

async function markByMouse(page, cell) {
  await shows(page, "Your turn");
  await square(page, cell).click();
  await square(page, cell).locator("i").waitFor();
}

async function pixelOf(page, hole) {
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  const spot = spotOf(squareAt({ x: "abcdefg".indexOf(hole[0]), y: hole[1] - 1 }));
  const scale = Math.min(width, height) / EXTENT;
  return [x + width / 2 + spot.x * scale, y + height / 2 + spot.y * scale];
}

describe("the board games in Chromium", function () {
  this.timeout(300_000);
  const browser = useBrowser();
  let server;
  before(async () => {
    server = await spawnServer({ flags: ["--no-rate-limits", "--site", await buildSite()] });
  });
  after(() => server?.stop());

  /** What the two games draw is looked at in the site's tests of WebGL. */
  async function newPage(device) {
    const page = await browser.newPage(device);
    await page.addInitScript(NO_PICTURES);
    await page.addInitScript(keepMessages);
    return page;
  }

  const mounted = (page) => page.locator(".game-view[data-mounted]").waitFor();

  /** One person creates a match and sends the link to the other. */
  async function meet(game, turnSeconds, guestDevice = WINDOW) {
    const pages = [await newPage(WINDOW), await newPage({ ...guestDevice, ...STILL })];
    const [host, guest] = pages;
    await host.goto(`${server.url}/g/${game}`);
    await host.getByLabel("Seconds per turn").fill(String(turnSeconds));
    await button(host, "Invite friends").click();
    await guest.goto(await host.getByLabel("Invitation link").inputValue());
    await Promise.all(pages.map(mounted));
    return pages;
  }

  async function say(speaker, listener, text) {
    await speaker.getByLabel("Say something").focus();
    await speaker.keyboard.type(text);
    await press(speaker, ["Enter", "Escape"]);
    await listener.getByRole("log").getByText(text).waitFor();
  }

  async function killAndRestart(pages) {
    const banners = pages.map((page) => page.getByText("The connection is lost"));
    const loadedAt = () =>
      Promise.all(pages.map((page) => page.evaluate("performance.timeOrigin")));
    const before = await loadedAt();
    await server.stop("SIGKILL");
    await Promise.all(banners.map((banner) => banner.waitFor()));
    server = await server.again();
    await Promise.all(banners.map((banner) => banner.waitFor({ state: "hidden" })));
    assert.deepEqual(await loadedAt(), before, "a page was loaded again");
  }

  /** The other player moves first in it. */
  async function rematch(host, guest) {
    const ended = host.url();
    await button(host, "Rematch").click();
    await button(guest, "Accept the rematch").press("Enter");
    await shows(guest, "Your turn");
    await shows(host, "to move");
    await Promise.all([host, guest].map(mounted));
    assert.equal(host.url(), guest.url());
    assert.notEqual(host.url(), ended);
  }

  it("plays the cube to a line by mouse and keyboard, through a kill of the server", async () => {
    const [host, guest] = await meet("tictactoe", 600);
    assert.match(await host.getByRole("timer").first().textContent(), /^(10:00|9:\d\d)$/);

    await host.locator("canvas").click();
    await told(host, "You marked");
    const first = await cursorOf(host);
    const { x, y, z } = pointOf(4, first);
    await told(guest, `marked column ${x + 1}, row ${y + 1}, layer ${z + 1}.`);

    await press(guest, "aaaassssqqqq");
    assert.equal(await cursorOf(guest), 0);
    await told(guest, "Edge. Empty: column 1, row 1, layer 1.");
    await say(guest, host, "we dew <b>é🎲");
    assert.equal(await cursorOf(guest), 0, "typing moved the cursor");
    await markByKeys(guest, first);
    await told(guest, "That cell is taken");

    const [left, middle, right] = [0, 1, 2, 3].filter((at) => at !== x);
    // The last two may come quickly, and on neighbours they would be taken for a double click.
    const row = [middle, left, right].map((at) => cellAt(4, { x: at, y, z }));
    for (const [index, cell] of row.entries()) {
      await markByKeys(guest, [0, 63, 12][index]);
      if (index === 1) await killAndRestart([host, guest]);
      await markByMouse(host, cell);
    }
    await told(host, "You win");
    await told(guest, "and completed a line");
    await shows(guest, "wins");
    for (const page of [host, guest]) {
      assert.equal(await page.locator("[data-cell] i").count(), 7);
      assert.equal(await page.locator("[data-cell].won").count(), 4);
    }

    await rematch(host, guest);
    assert.equal(await guest.locator("[data-cell] i").count(), 0);
    await markByKeys(guest, 42);
    await told(host, "marked column 3, row 3, layer 3.");
  });

  it("plays One Left to the last jump by mouse and keyboard, through a kill of the server", async () => {
    const [host, guest] = await meet("oneleft", 600);
    const { mouse } = host;
    async function click([from, to]) {
      for (const hole of [from, to]) await mouse.click(...(await pixelOf(host, hole)));
    }
    async function drag([from, to]) {
      await mouse.move(...(await pixelOf(host, from)));
      await mouse.down();
      await mouse.move(...(await pixelOf(host, to)), { steps: 2 });
      await mouse.up();
    }
    const keys =
      (...sequence) =>
      () =>
        press(guest, sequence);
    const gestures = [
      click,
      keys("ArrowDown", "Enter", "ArrowUp", "Enter"),
      drag,
      keys("d", "s", " ", "a", " "),
      click,
      keys("s", "s", "s", "d", "Enter", "ArrowUp", "Enter"),
    ];

    await mouse.click(...(await pixelOf(host, "c1")));
    await told(host, "That peg has no jump.");
    await say(host, guest, "Viel Glück");
    for (const [index, jump] of SIX_JUMPS.entries()) {
      const [mover, other] = index % 2 === 0 ? [host, guest] : [guest, host];
      if (index === 3) await killAndRestart([host, guest]);
      await shows(mover, "Your turn");
      await gestures[index](jump);
      const news = `jumped from ${jump[0]} to ${jump[1]}. ${31 - index} pegs left.`;
      await told(mover, `You ${news}`);
      await told(other, news);
    }
    await told(guest, "Lifted d5: peg, jumps up to d3.");
    await told(guest, "You win");
    await shows(host, "By making the last jump");

    await rematch(host, guest);
    await press(guest, ["n", "Enter", "ArrowLeft", "Enter"]);
    await shows(host, "Your turn");
    await host.getByText("31 pegs", { exact: true }).waitFor();
  });

  it("takes a finger's mark at the second tap, and its jump at the second hole", async () => {
    const page = await newPage({ ...PHONE, ...STILL });
    await page.goto(`${server.url}/play/tictactoe`);
    await shows(page, "Your turn");
    await square(page, 5).tap();
    await button(page, "Place").waitFor();
    assert.equal(await page.locator("[data-cell] i").count(), 0);
    await square(page, 5).tap();
    await told(page, "You marked column 2, row 2, layer 1.");
    await page.locator("[data-cell] i").nth(1).waitFor();

    await page.goto(`${server.url}/play/oneleft`);
    await mounted(page);
    for (const hole of SIX_JUMPS[0]) await page.touchscreen.tap(...(await pixelOf(page, hole)));
    await told(page, "30 pegs left.");
  });

  it("ends the match of a player whose clock runs out", async () => {
    const [host, guest] = await meet("oneleft", 2);
    await shows(guest, "You win");
    await shows(host, "Time ran out");
  });
});

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { bigTop } from "../../../examples/big-top/game.ts";
import { blackjack, nuggets, oneleft, tictactoe, wolf } from "../../../games/index.ts";
import { seatsOf } from "../../../match/arena.ts";
import type { Driver } from "../../../match/driver.ts";
import { localMatch } from "../../../rules/testing.ts";
import { roomOf, take as takeStep } from "../../support/rooms.ts";
import type { SdkGuest } from "../../support/sdk.ts";
import { until } from "../../support/until.ts";
import { layoutFaults } from "./layout-faults.ts";
import {
  beforeEachTick,
  button,
  cubeMatch,
  drawn,
  lingering,
  patient,
  sees,
  swallow,
  TOAST_MS,
  useSite,
  withoutBots,
} from "./site.ts";

const SIZES = [
  [320, 568],
  [375, 553],
  [667, 330],
  [740, 304],
  [834, 1112],
  [1280, 800],
];
/** Set SCREENSHOTS to a folder to keep a picture of each scene at each size. */
const FOLDER = process.env.SCREENSHOTS;
const LONG_NAME = "W".repeat(50);
/** What must be in sight although it is no control. */
const ESSENTIAL = [
  ".turn-bar > p, .toasts p",
  ".bj-card:last-child canvas, .bj-hand .bj-score, .bj-status:not(:empty)",
  ".nuggets-score, .nuggets-status, .nuggets-pad",
  ".wolf-tally, .wolf-vitals, .wolf-epitaph, .wolf-minimap, .wolf-knob",
  ".werewolf :is(.claim, .news:not(:empty), .task:not(:empty)), .blobs :is(.shop, ol), .scarabs :is(.score, .teams)",
  ".hearts-table .plate, .liars-dice h2, .call",
  ".waggle :is(.plate, .news, .hand > b, .offer, .picks > *)",
  ".big-top :is(.plate, .pile, .pile > span, .prompt > p, .hand > .card)",
].join();
/** The least height of a game's picture. */
const PICTURE_PX = 130;
const PICTURES = ".bj-felt:has(> *), .nuggets-dungeon, .wolf-root, .cube-main, .peg-game";
const BUILT_IN = /^(cube|oneleft|blackjack|nuggets|wolf)-/;
const EXAMPLES = [
  "werewolf",
  "hearts",
  "connect-four",
  "liars-dice",
  "rookery",
  "blobs",
  "scarabs",
  "waggle",
  "big-top",
].map((name) => new URL(`../../../examples/${name}/game.ts`, import.meta.url));

interface Staging {
  bots?: number;
  seed?: string;
  /** Runs before the page loads, which a real-time match does not wait for. */
  prepare?: (driver: Driver) => unknown;
}

describe("every screen size", function () {
  this.timeout(300_000);
  const site = useSite(
    { games: [...[tictactoe, oneleft, blackjack].map(patient), nuggets, wolf, ...EXAMPLES] },
    { webgl: FOLDER ? "drawn" : "blank" },
  );
  const faults: string[] = [];
  const assertSound = () => assert.deepEqual(faults.splice(0), []);

  async function open(path: string, guest?: SdkGuest) {
    const page = await site.newPage(guest, {
      hasTouch: true,
      deviceScaleFactor: FOLDER ? 1 : 0.25,
    });
    // The compiler of the tests wraps each function in this, `layoutFaults` too. It does so
    // again, under the next name, once a test in this process has loaded a game file.
    await page.addInitScript("window.__name = window.__name2 = window.__name3 = (named) => named");
    await page.goto(path);
    return page;
  }

  /** A started match whose first seat is a page. Every name is as long as a name can be. */
  async function play(
    game: string,
    seats: number,
    options = {},
    { bots = 0, seed, prepare }: Staging = {},
  ) {
    const guests = await Promise.all(Array.from({ length: seats }, () => site.guest(LONG_NAME)));
    const rooms = [await guests[0].create(game, { options, seed })];
    const id = rooms[0].roomId;
    for (const guest of guests.slice(1)) rooms.push(await guest.joinById(id));
    for (let bot = 0; bot < bots; bot++) await rooms[0].request("addBot", { level: "easy" });
    if (seats + bots < rooms[0].state.maxSeats && rooms[0].state.phase === "lobby")
      await rooms[0].request("start");
    const { driver } = roomOf(id);
    await prepare?.(driver);
    const page = await open(`/m/${id}`, guests[0]);
    await drawn(page);
    const take = async (step) => assert.equal(await takeStep(driver, step), undefined);
    return { page, rooms, driver, take };
  }

  async function visit(page: Page, scene: string, sizes = SIZES) {
    for (const [width, height] of sizes) {
      await page.setViewportSize({ width, height });
      let found: string[] = [];
      // A view may need a few frames to fit itself to the window, or to load its large picture.
      const isSound = async () => {
        await page.evaluate(() => new Promise(requestAnimationFrame));
        const heights = await page
          .locator(PICTURES)
          .evaluateAll((all) => all.map((one) => one.clientHeight));
        found = await page.evaluate(layoutFaults, ESSENTIAL);
        const isShort = BUILT_IN.test(scene) && !(heights[0] >= PICTURE_PX);
        if (isShort) found.push(`the picture is ${heights[0]} px high`);
        return found.length === 0;
      };
      await until(isSound, FOLDER ? 1500 : 10_000).catch(() => {});
      faults.push(...found.map((fault) => `${scene} at ${width}×${height}: ${fault}`));
      if (FOLDER) await page.screenshot({ path: `${FOLDER}/${scene}-${width}.png` });
    }
  }

  async function visitTheEnd(page: Page, game: string) {
    const replay = page.getByRole("link", { name: "Replay" });
    await replay.waitFor();
    await visit(page, `${game}-result`);
    await replay.click();
    await button(page, "Go to the end").click();
    await button(page, "Step back").click();
    await drawn(page);
    await visit(page, `${game}-replay`);
    assertSound();
  }

  it("has room for 3D tic-tac-toe, and for a long word in the chat", async () => {
    const { page, rooms, take } = await play("tictactoe", 2);
    await visit(page, "cube-play");
    // Large enough for a finger, whether one layer fits or all.
    for (const [height, count] of [
      [553, 16],
      [844, 64],
    ]) {
      await page.setViewportSize({ width: 390, height });
      const cells = page.locator("[data-cell]:visible");
      await until(async () => (await cells.count()) === count);
      assert.ok((await cells.first().boundingBox())!.width >= 30);
    }

    await page.evaluate(lingering(TOAST_MS));
    await page.setViewportSize({ width: 320, height: 568 });
    await rooms[1].request("chat", { text: "W".repeat(200) });
    await page.locator(".toasts p").waitFor();
    faults.push(...(await page.evaluate(layoutFaults, ESSENTIAL)));
    for (let turn = 0; turn < 7; turn++) {
      await take({ type: "move", seat: turn % 2, move: { x: turn >> 1, y: turn % 2, z: 0 } });
    }
    await visitTheEnd(page, "cube");
  });

  it("has room for One Left", async () => {
    const { page, take } = await play("oneleft", 2);
    await visit(page, "oneleft-play");
    await take({ type: "leave", seat: 0, reason: "resigned" });
    await visitTheEnd(page, "oneleft");
  });

  it("has room for Blackjack with six players", async () => {
    const options = { rules: "casino", rounds: 1 } as const;
    const seed = Array.from({ length: 200 }, (_, index) => String(index)).find((seed) => {
      const match = localMatch(blackjack, { options, seed, seats: 6 });
      for (let seat = 0; seat < 6; seat++) match.move(seat, { action: "bet", amount: 50 });
      return match.moves(0).some(({ action }) => action === "split");
    });
    const { page, driver, take } = await play("blackjack", 6, options, { seed });
    const move = (seat, action, amount?) => take({ type: "move", seat, move: { action, amount } });
    await visit(page, "blackjack-betting", [...SIZES, [960, 600]]);
    for (let seat = 0; seat < 6; seat++) await move(seat, "bet", 50);
    await page.locator(".bj-split[aria-disabled=false]").waitFor();
    await visit(page, "blackjack-play");
    while (driver.match.machine.state.wait)
      await move(driver.match.machine.state.wait.seats[0], "stand");
    await visitTheEnd(page, "blackjack");
  });

  it("has room for Nuggets", async () => {
    const { page, take } = await play("nuggets", 6);
    await visit(page, "nuggets-play");
    for (let seat = 5; seat >= 0; seat--) await take({ type: "leave", seat, reason: "resigned" });
    await visitTheEnd(page, "nuggets");
  });

  it("has room for Wolf, and for the page's banner above it", async () => {
    const { page, rooms, take } = await play(
      "wolf",
      3,
      { practice: true, enemies: 1 },
      { bots: 1 },
    );
    await page.waitForSelector(".wolf-playing");
    await visit(page, "wolf-play");
    for (let seat = 2; seat >= 0; seat--) await take({ type: "leave", seat, reason: "resigned" });
    await sees(page, "Only bots are still playing");
    await visit(page, "wolf-banner");
    await button(page, "End the match").dblclick();
    await until(() => rooms[1].state.phase === "over");
    assert.equal(await page.locator(".toasts p").count(), 0);
    await visitTheEnd(page, "wolf");
  });

  it("has room for the largest cube", async () => {
    const { page } = await play("tictactoe", 2, { size: 8 });
    await visit(page, "cube-largest");
    await page.setViewportSize({ width: 320, height: 568 });
    await button(page, "Enlarge").tap();
    assert.ok((await page.locator(".cube-scene").boundingBox())!.height >= 300);
    await visit(page, "cube-enlarged", [SIZES[0]]);
    assertSound();
  });

  it("has room for a village of ten, with its claims and a toast", async () => {
    const { page, rooms, take } = await play("werewolf", 10, { night: 120, talk: 600 });
    await take({ type: "timeout" });
    for (const seat of [1, 2, 3]) {
      await take({ type: "move", seat, move: { type: "claim", target: seat + 6, wolf: seat > 1 } });
    }
    await page.locator(".people > button").last().tap();
    await button(page, "Accuse").waitFor();
    await page.evaluate(lingering(TOAST_MS));
    await page.setViewportSize({ width: 320, height: 568 });
    await rooms[1].request("chat", { text: "W".repeat(200) });
    await page.locator(".toasts p").waitFor();
    await visit(page, "werewolf-day");
    assert.equal(await page.locator(".claim").count(), 3);
    assertSound();
  });

  it("has room for Waggle's meadow, its offers, its trade panel and a hand to spill", async () => {
    const { page, driver, take } = await play("waggle", 4, {}, { seed: "1" });
    await visit(page, "waggle-founding");
    const world = () => driver.match.machine.state.world as any;
    const passUntil = async (isReached) => {
      while (!isReached(world())) await take({ type: "timeout" });
    };
    const isRich = (hand) => hand.filter((count) => count > 1).length > 2;
    await passUntil(
      ({ seat, dice, hands }) => seat === 0 && dice[0] + dice[1] !== 7 && isRich(hands[0]),
    );
    const { hands } = world();
    for (const seat of [1, 2, 3]) {
      const given = hands[seat].findIndex((count) => count > 0);
      const wanted = hands[0].findIndex((count, flower) => count > 1 && flower !== given);
      const answer = [0, 0, 0, 0].with(given, -1).with(wanted, 2);
      await take({ type: "move", seat, move: { action: "offer", answer } });
    }
    await page.locator(".offer").nth(2).waitFor();
    await visit(page, "waggle-offers");
    await button(page, "Trade").tap();
    await visit(page, "waggle-trade");
    await passUntil(
      ({ dice, hands }) => dice[0] + dice[1] === 7 && hands[0].reduce((a, b) => a + b) > 11,
    );
    await page.locator(".picks").waitFor();
    await visit(page, "waggle-spill");
    assertSound();
  });

  it("has room for Big Top's market, a full hand and a question", async () => {
    const settings = { seats: 4, seed: "circus" };
    const { page, take } = await play("big-top", settings.seats, {}, settings);
    await visit(page, "big-top-play");
    const twin = localMatch(bigTop, settings);
    const WISHES = ["Elephant", "Maestro", "Florin"];
    for (const title of ["Discard 3 cards", "Choose"]) {
      while (twin.view(0).question?.title !== title) {
        const [seat] = twin.awaited;
        const moves: any[] = twin.moves(seat);
        const wishes = seat === 0 ? (title === "Choose" ? WISHES.slice(1) : WISHES) : [];
        const move =
          moves.find(({ action }) => action === "play") ??
          wishes.flatMap((wish) => moves.filter(({ answer }) => answer === wish))[0] ??
          moves[0];
        twin.move(seat, move);
        await take({ type: "move", seat, move });
      }
      await page.locator(".prompt").getByText(title).waitFor();
      await visit(page, `big-top-${title.split(" ")[0].toLowerCase()}`);
    }
    assertSound();
  });

  for (const [game, seats] of [
    ["hearts", 4],
    ["connect-four", 2],
    ["liars-dice", 4],
    ["rookery", 4],
  ] as const) {
    it(`has room for the example ${game}`, async () => {
      const { page } = await play(game, seats);
      await visit(page, `${game}-play`);
      assertSound();
    });
  }

  it("has room for the example blobs, and for the board after a life", async () => {
    const { page, driver, take } = await play("blobs", 7, {}, { prepare: withoutBots });
    await page.locator(".blobs .shop").waitFor();
    await visit(page, "blobs-play");
    // Five lives end first, to fill the board. The bots had the seats between the people's.
    const [me, hunter, ...others] = seatsOf(driver.match, "people");
    for (const seat of others) await take({ type: "leave", seat, reason: "resigned" });
    swallow(driver, hunter, me);
    await page.locator(".next-life tr[aria-current=true]").waitFor();
    await visit(page, "blobs-out");
    await page.setViewportSize({ width: 740, height: 304 });
    assert.ok(
      await page.locator(".next-life").evaluate((box) => box.scrollHeight <= box.clientHeight),
    );
    assertSound();
  });

  it("has room for the example scarabs", async () => {
    const prepare = (driver) => beforeEachTick(driver, (world) => (world.pause = 300));
    const { page } = await play("scarabs", 4, {}, { prepare });
    await page.locator(".teams").waitFor();
    assert.equal(await page.locator(".countdown").count(), 0);
    await visit(page, "scarabs-play");
    assertSound();
  });

  it("has room for the front page, and for a form with all its parts open", async () => {
    const guests = [await site.guest(LONG_NAME), await site.guest(LONG_NAME)];
    await cubeMatch(guests, 0, { options: { clock: "14 days" } });
    const page = await open("/", guests[0]);
    await sees(page, "Your turn");
    await visit(page, "front", [SIZES[0]]);
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.click("[data-game=tictactoe] .cover");
    await page.getByText("Table name, privacy and seed").click();
    await visit(page, "form", [SIZES.at(-1)!, SIZES[0]]);
    assertSound();
  });

  it("gives an option's long hint the width of its form", async () => {
    const page = await open("/g/tictactoe");
    for (const [width, height] of SIZES) {
      await page.setViewportSize({ width, height });
      const hint = await page.getByText("A bank is your time").boundingBox();
      const fields = await page.locator(".fields").first().boundingBox();
      assert.equal(Math.round(hint!.width), Math.round(fields!.width));
    }
  });
});
